from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs.l02._words import law_of, model, models, tall_model
from partition_grader.strategies import generators
from partition_lab.engine.calls import Array, Rows


@st.composite
def examples(draw: st.DrawFn) -> Args:
    contexts, embeddings, biases = draw(models(least_words=2))
    targets = draw(generators).integers(len(biases), size=len(contexts))
    return contexts, targets, embeddings, biases, draw(st.integers(1, 9))


def aimed(targets: list[int], words: int, d: int, chunk: int) -> HardCase:
    def case(rng: np.random.Generator) -> Args:
        contexts, embeddings, biases = model(len(targets), words, d)(rng)
        return contexts, np.array(targets), embeddings, biases, chunk

    return case


def tall(rng: np.random.Generator) -> Args:
    contexts, *rest = tall_model(rng)
    return contexts, Rows(rng.integers(3000, size=4), contexts.times), *rest


def from_parts(combine: Callable[[Array, Array, Array], Array]) -> Callable[..., Array]:
    """An answer made of the targets' dot products, their biases and log Z."""

    def answer(x: Array, t: Array, e: Array, b: Array, chunk: int) -> Array:
        return combine((x * e[t]).sum(1), b[t], ref.vocabulary_log_z(x, e, b, chunk))

    return answer


VALUES = Inputs(examples(), hard=[aimed([4, 0, 4, 1], 5, 3, 2), aimed([2, 0, 1], 3, 3, 3)])

SPEC = Exercise(
    oracle=ref.next_word_log_p,
    returns="log_p",
    law=law_of(ref.next_word_log_p, "log_p"),
    aspects=[Aspect("values", 2, VALUES), Aspect("memory budget", 0.5, Inputs(hard=[tall]))],
    nudges=(
        "You have log Z already. How many log-scores does each row need beside it?",
        "`embeddings[targets]` has the shape of `contexts`. Pair row i with row i only: "
        "that is an entrywise product and a sum, and no matrix product.",
    ),
    mistakes=[
        Mistake("flipped sign", from_parts(lambda dot, b, log_z: log_z - dot - b)),
        Mistake(
            "over budget",
            lambda x, t, e, b, chunk: np.log(ref.softmax(x @ e.T + b))[np.arange(len(t)), t],
            "The values are right, but too much is held at once. "
            "Do you score every word in one go, either for Z or to pick out the targets?",
        ),
        Mistake(
            "not normalised",
            from_parts(lambda dot, b, log_z: dot + b),
            "These are log-scores. What turns a score into a probability?",
        ),
        Mistake(
            "bias missing",
            from_parts(lambda dot, b, log_z: dot - log_z),
            "The target's bias is in your Z but not in its own score. What makes up a log-score?",
        ),
        Mistake(
            "no log",
            from_parts(lambda dot, b, log_z: np.exp(dot + b - log_z)),
            "These are probabilities. On which scale does the exercise ask for them?",
        ),
        Mistake(
            "logs divided",
            from_parts(lambda dot, b, log_z: (dot + b) / log_z),
            "You divide one log by another. What becomes of a ratio when you take its log?",
        ),
        Mistake(
            "log Z added",
            from_parts(lambda dot, b, log_z: dot + b + log_z),
            "A larger Z raises your result. Should strong rivals make the target likelier?",
        ),
        *(
            Mistake(
                "scales mixed",
                from_parts(combine),
                "One of your two terms is on the log scale and the other is not. "
                "Which does `vocabulary_log_z` return, and which is the target's?",
            )
            for combine in (
                lambda dot, b, log_z: dot + b - np.exp(log_z),
                lambda dot, b, log_z: np.exp(dot + b) - log_z,
                lambda dot, b, log_z: dot + b - np.log(log_z),
            )
        ),
        *(
            Mistake(
                "rows mixed",
                answer,
                "Each row's result takes in the other rows' targets. Which one belongs to it?",
            )
            for answer in (
                lambda x, t, e, b, n: (x * e[t]).sum() + b[t] - ref.vocabulary_log_z(x, e, b, n),
                lambda x, t, e, b, n: x @ e[t].T + b[t] - ref.vocabulary_log_z(x, e, b, n),
                lambda x, t, e, b, n: (x @ e[t].T).sum(1) + b[t] - ref.vocabulary_log_z(x, e, b, n),
            )
        ),
        Mistake(
            "Z over the targets",
            lambda x, t, e, b, chunk: ref.next_word_log_p(x, np.arange(len(t)), e[t], b[t], chunk),
            "Your Z covers only the words in `targets`. Which words could have come next?",
        ),
        Mistake(
            "one number",
            lambda *args: ref.next_word_log_p(*args).mean(),
            "You return one number for the whole batch. How many does the exercise ask for?",
        ),
        Mistake(
            "targets counted from 1",
            lambda x, t, e, b, chunk: ref.next_word_log_p(x, (t - 1) % len(b), e, b, chunk),
            "You score the word before each target. Which number does the first word have?",
        ),
        Mistake(
            "row numbers for targets",
            lambda x, t, e, b, chunk: ref.next_word_log_p(x, np.arange(len(t)), e, b, chunk),
            "Row i scores word i, whatever `targets` holds. Which word came next in that row?",
        ),
    ],
)
