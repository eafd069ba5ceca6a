import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.specs.l02._words import law_of, model, models, tall_model
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table
from partition_grader.strategies import generators
from partition_lab.engine.calls import Array, Rows
from partition_reference import log_partition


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


VALUES = Inputs(examples(), hard=[aimed([4, 0, 4, 1], 5, 3, 2), aimed([2, 0, 1], 3, 3, 3)])


@steps
def next_word_log_p(contexts: Array, targets: Array, E: Array, biases: Array, chunk: int) -> Array:
    dot, bias = (contexts * E[targets]).sum(1), biases[targets]
    own, log_z = dot + bias, ref.vocabulary_log_z(contexts, E, biases, chunk)
    return own - log_z


# fmt: off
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
    mistakes=table(next_word_log_p, [
        FLIPPED_SIGN,
        ("targets counted from 1", "targets", lambda targets: targets - 1,
         "You score the word before each target. Which number does the first word have?"),
        ("row numbers for targets", "targets", lambda targets: np.arange(len(targets)),
         "Row i scores word i, whatever `targets` holds. Which word came next in that row?"),
        ("rows mixed", "dot",
         [lambda dot: dot.sum(), lambda contexts, E, targets: contexts @ E[targets].T,
          lambda contexts, E, targets: contexts @ E[targets].sum(0)],
         "Each row's result takes in the other rows' targets. Which one belongs to it?"),
        ("bias missing", "bias", ZERO,
         "The target's bias is in your Z but not in its own score. What makes up a log-score?"),
        ("scales mixed", "own", np.exp,
         "One of your two terms is on the log scale and the other is not. "
         "Which does `vocabulary_log_z` return, and which is the target's?"),
        ("scales mixed", "log_z", [np.exp, np.log]),
        ("not normalised", "log_z", ZERO,
         "These are log-scores. What turns a score into a probability?"),
        ("log Z added", "log_z", NEGATED,
         "A larger Z raises your result. Should strong rivals make the target likelier?"),
        ("Z over the targets", "log_z", lambda contexts, E, targets, biases:
         log_partition(contexts @ E[targets].T + biases[targets]),
         "Your Z covers only the words in `targets`. Which words could have come next?"),
        ("over budget", "log_z", lambda contexts, E, biases: log_partition(contexts @ E.T + biases),
         "The values are right, but too much is held at once. "
         "Do you score every word in one go, either for Z or to pick out the targets?"),
        ("one chunk in Z", "log_z",
         lambda contexts, E, chunk, biases: log_partition(contexts @ E[:chunk].T + biases[:chunk]),
         "Your Z covers only the first `chunk` words. Which words could have come next?"),
        ("logs divided", "result", lambda own, log_z: own / log_z,
         "You divide one log by another. What becomes of a ratio when you take its log?"),
        ("no log", "result", np.exp,
         "These are probabilities. On which scale does the exercise ask for them?"),
        ("one number", "result", lambda right: right.mean(),
         "You return one number for the whole batch. How many does the exercise ask for?"),
        ("all biases missing", "biases", ZERO,
         "Your result does not depend on `biases`. What makes up a word's log-score?"),
    ]),
)
