from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l02._words import chunked, law_of, model, models, tall_model
from partition_lab.engine.calls import Array

one_chunk = models().map(lambda m: (*m, len(m[2])))
several_chunks = st.builds(lambda m, chunk: (*m, chunk), models(least_words=4), st.integers(1, 3))


def far_apart(rng: np.random.Generator) -> Args:
    """One context far above zero and one far below."""
    contexts, embeddings, biases = model(2, 5, 3)(rng)
    contexts[:, 0], embeddings[:, 0] = [50, -50], 100
    return contexts, embeddings, biases, 2


def one_high_word(rng: np.random.Generator) -> Args:
    """The largest score is in neither the first chunk nor the last."""
    contexts, embeddings, biases = model(2, 7, 3)(rng)
    return contexts, embeddings, biases + 5000 * (np.arange(7) == 4), 3


def joined(join: Callable[[Array], Array]) -> Callable[..., Array]:
    """An answer that finds each chunk's log Z, as (rows, chunks), and then joins them."""

    def answer(x: Array, e: Array, b: Array, chunk: int) -> Array:
        parts = (slice(i, i + chunk) for i in range(0, len(b), chunk))
        return join(np.column_stack([ref.vocabulary_log_z(x, e[s], b[s], chunk) for s in parts]))

    return answer


def keeping(words: Callable[[Array, int], Array]) -> Callable[..., Array]:
    """An answer that sums over `words(all the words' numbers, chunk)`."""

    def answer(x: Array, e: Array, b: Array, chunk: int) -> Array:
        kept = words(np.arange(len(b)), chunk)
        return ref.vocabulary_log_z(x, e[kept], b[kept], chunk)

    return answer


def starting(name: str, starts: Callable[[Array, Array, int], range], hint: str) -> list[Mistake]:
    """A loop over `starts(contexts, embeddings, chunk)`, with a running total or with a list.

    The two differ when the loop is empty.
    """

    def parts(x: Array, e: Array, b: Array, chunk: int) -> list[Array]:
        scores = x @ e.T + b
        return [np.logaddexp.reduce(scores[:, i : i + chunk], 1) for i in starts(x, e, chunk)]

    def running(x: Array, *rest: Any) -> Any:
        return reduce(np.logaddexp, parts(x, *rest), np.full(len(x), -np.inf))

    return [
        Mistake(name, running, hint),
        Mistake(name, lambda *args: np.logaddexp.reduce(parts(*args)), hint),
    ]


TAIL = "Words go missing when `chunk` does not divide their number. Where do the last go?"
AXIS = "Your loop's range follows another size than the number of words. Which axis counts them?"
WRONG_LOOPS = [
    *starting("last chunk dropped", lambda x, e, n: range(0, len(e) // n * n, n), TAIL),
    *starting("last chunk dropped", lambda x, e, n: range(0, max(1, len(e) // n) * n, n), TAIL),
    *starting(
        "last word dropped",
        lambda x, e, n: range(0, len(e) - 1, n),
        "The last word is lost when it has a chunk to itself. Where does `range` stop?",
    ),
    *starting("loop over another axis", lambda x, e, n: range(0, len(x), n), AXIS),
    *starting("loop over another axis", lambda x, e, n: range(0, e.shape[1], n), AXIS),
    *(
        mistake
        for starts in (lambda x, e, n: range(len(e)), lambda x, e, n: range(-(-len(e) // n)))
        for mistake in starting(
            "steps of one word",
            starts,
            "Each of your chunks starts one word after the last. How far apart should they be?",
        )
    ),
]


def shift_moved(x: Array, e: Array, b: Array, chunk: int) -> Array:
    top, total = np.full(len(x), -np.inf), np.zeros(len(x))
    for i in range(0, len(b), chunk):
        scores = x @ e[i : i + chunk].T + b[i : i + chunk]
        top = np.maximum(top, scores.max(1))
        total += np.exp(scores - top[:, None]).sum(1)
    return np.asarray(top + np.log(total))


SPEC = Exercise(
    oracle=ref.vocabulary_log_z,
    returns="log_z",
    law=law_of(ref.vocabulary_log_z, "log_z"),
    aspects=[
        Aspect("one chunk", 1, Inputs(one_chunk, 3, [chunked(model(2, 4, 3), 4)])),
        Aspect(
            "any chunk size",
            1.5,
            Inputs(
                several_chunks,
                examples=3,
                hard=[
                    chunked(model(2, 7, 4), 3),
                    chunked(model(4, 4, 4), 2),
                    chunked(model(1, 3, 1), 1),
                    chunked(model(3, 5, 2), 9),
                ],
            ),
        ),
        Aspect("large scores", 0.5, Inputs(hard=[far_apart, one_high_word])),
        # Last, so that whatever an answer imports or caches on its first call is not counted.
        Aspect("memory budget", 1.5, Inputs(hard=[tall_model])),
    ],
    nudges=(
        "Keep one running log Z for each context. What is it before any word has been counted?",
        "`range(0, words, chunk)` gives each chunk's start, and a slice may run past the end. "
        "Slice `embeddings` and `biases` before you score, and reduce the scores at once.",
    ),
    mistakes=[
        Mistake(
            "over budget",
            lambda x, e, b, chunk: ref.log_partition(x @ e.T + b),
            "The values are right, but too much is held at once. "
            "Does any array or list ever hold the scores of more than one chunk of words?",
        ),
        Mistake(
            "logs added",
            joined(lambda parts: parts.sum(1)),
            "You add the chunks' logs. What does adding logs do to the totals behind them?",
        ),
        *(
            Mistake(
                "chunks averaged",
                joined(join),
                "Your result is an average over the chunks. Should Z depend on how it is cut up?",
            )
            for join in (lambda p: p.mean(1), lambda p: ref.log_partition(p) - np.log(p.shape[1]))
        ),
        *(
            Mistake(
                "one chunk counted",
                joined(join),
                "Only one chunk counts. Does every pass of the loop add to what came before?",
            )
            for join in (lambda p: p[:, 0], lambda p: p[:, -1], lambda p: p.max(1))
        ),
        Mistake(
            "started at zero",
            joined(lambda parts: np.logaddexp(0, ref.log_partition(parts))),
            "Your Z is too large by exactly 1. What is the log of a sum with no terms yet?",
        ),
        *(
            Mistake(
                "started at a low number",
                lambda *args, start=start: np.logaddexp(start, ref.vocabulary_log_z(*args)),
                "Your log Z never falls below a fixed number. Is your total's starting value "
                "negligible beside every possible score?",
            )
            for start in (-100, -999, -1000)
        ),
        *WRONG_LOOPS,
        Mistake(
            "a word skipped in each chunk",
            keeping(lambda words, chunk: words[words % chunk != chunk - 1]),
            "The last word of each full chunk is left out. Does a slice include its end?",
        ),
        *(
            Mistake(
                "slice stands still",
                answer,
                "Every pass of your loop scores the same words. Does the slice follow the loop?",
            )
            for answer in (
                keeping(lambda words, chunk: np.tile(words, len(words[::chunk]))),
                keeping(lambda words, chunk: np.tile(words[:chunk], len(words[::chunk]))),
            )
        ),
        Mistake(
            "biases out of step",
            lambda x, e, b, chunk: ref.vocabulary_log_z(x, e, np.resize(b[:chunk], len(b)), chunk),
            "Later chunks use the first chunk's biases. Are both arrays sliced alike?",
        ),
        Mistake(
            "contexts pooled",
            joined(lambda parts: np.full(len(parts), ref.log_partition(parts.ravel()))),
            "All of your contexts share one total. Along which axis do you reduce?",
        ),
        Mistake(
            "added to -inf",
            joined(lambda parts: parts.sum(1) - np.inf),
            "Your result is always -inf. What does a plain + do to a total that starts there?",
        ),
        Mistake(
            "chunks overlap",
            keeping(lambda words, chunk: np.append(words, words[chunk::chunk])),
            "The word at each boundary is counted twice. Where does one slice end?",
        ),
        Mistake(
            "bias missing",
            lambda x, e, b, chunk: ref.vocabulary_log_z(x, e, 0 * b, chunk),
            "Your log Z does not depend on `biases`. What makes up a word's log-score?",
        ),
        Mistake(
            "no log",
            joined(lambda parts: np.exp(parts).sum(1)),
            "This is Z itself. What does the exercise ask for?",
        ),
        *(
            Mistake("no exp", answer, "You add up log-scores. What is Z a sum of?")
            for answer in (
                lambda x, e, b, chunk: np.log((x @ e.T + b).sum(1)),
                lambda x, e, b, chunk: ref.log_partition(
                    np.add.reduceat(x @ e.T + b, range(0, len(b), chunk), axis=1)
                ),
            )
        ),
        Mistake(
            "overflow",
            joined(lambda parts: np.log(np.exp(parts).sum(1))),
            "Large scores overflow or underflow. Can your totals stay on the log scale throughout?",
        ),
        Mistake(
            "total not rescaled",
            shift_moved,
            "Earlier chunks count for too much once a later one holds a larger score. "
            "When your shift changes, what must happen to the total so far?",
        ),
    ],
)
