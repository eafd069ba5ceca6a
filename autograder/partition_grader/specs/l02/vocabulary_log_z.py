from functools import reduce

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.specs._cases import followed_by
from partition_grader.specs.l02._words import law_of, model, models, tall_model
from partition_grader.steps import ZERO, steps, table
from partition_lab.engine.calls import Array
from partition_reference import log_partition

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


SIZES = [
    followed_by(model(2, 7, 4), 3),
    followed_by(model(4, 4, 4), 2),
    followed_by(model(1, 3, 1), 1),
    followed_by(model(3, 5, 2), 9),
]


@steps
def vocabulary_log_z(x: Array, E: Array, b: Array, chunk: int) -> Array:
    firsts, parts = range(0, len(b), chunk), []
    for i in firsts:
        words = slice(i, i + chunk)
        biases = b[words]
        scores = x @ E[words].T + biases
        part = np.logaddexp.reduce(scores, 1)
        parts.append(part)
    empty = np.full(len(x), -np.inf)
    log_z = reduce(np.logaddexp, parts, empty)
    return log_z


def shift_moved(x: Array, E: Array, b: Array, chunk: int) -> Array:
    top, total = np.full(len(x), -np.inf), np.zeros(len(x))
    for i in range(0, len(b), chunk):
        scores = x @ E[i : i + chunk].T + b[i : i + chunk]
        top = np.maximum(top, scores.max(1))
        total += np.exp(scores - top[:, None]).sum(1)
    return top + np.log(total)


# fmt: off
SPEC = Exercise(
    oracle=ref.vocabulary_log_z,
    returns="log_z",
    law=law_of(ref.vocabulary_log_z, "log_z"),
    aspects=[
        Aspect("one chunk", 1, Inputs(one_chunk, 3, [followed_by(model(2, 4, 3), 4)])),
        Aspect("any chunk size", 1.5, Inputs(several_chunks, 3, SIZES)),
        Aspect("large scores", 0.5, Inputs(hard=[far_apart, one_high_word])),
        # Last, so that whatever an answer imports or caches on its first call is not counted.
        Aspect("memory budget", 1.5, Inputs(hard=[tall_model])),
    ],
    nudges=(
        "How is Z made from the chunks' own totals? Now say the same of their logs. "
        "Is it a sum of logs?",
        "Keep one running log Z for each context. What is it before any word has been counted?",
        "`range(0, words, chunk)` gives each chunk's start, and a slice may run past the end. "
        "Slice `embeddings` and `biases` before you score, and reduce the scores at once.",
    ),
    mistakes=table(vocabulary_log_z, [
        ("over budget", "chunk", lambda b: len(b),
         "The values are right, but too much is held at once. "
         "Does any array or list ever hold the scores of more than one chunk of words?"),
        ("last chunk dropped", "firsts",
         [lambda firsts, b, chunk: firsts[: len(b) // chunk],
          lambda firsts, b, chunk: firsts[: max(1, len(b) // chunk)]],
         "Words go missing when `chunk` does not divide their number. Where do the last go?"),
        ("last chunk dropped", "result",
         lambda parts, b, chunk: np.logaddexp.reduce(parts[: len(b) // chunk])),
        ("last word dropped", "firsts", lambda b, chunk: range(0, len(b) - 1, chunk),
         "The last word is lost when it has a chunk to itself. Where does `range` stop?"),
        ("last word dropped", "result",
         lambda parts, b, chunk: np.logaddexp.reduce(parts[: len(range(0, len(b) - 1, chunk))])),
        ("loop over another axis", "firsts",
         [lambda x, chunk: range(0, len(x), chunk), lambda E, chunk: range(0, E.shape[1], chunk)],
         "Your loop's range follows another size than the number of words. "
         "Which axis counts them?"),
        ("steps of one word", "firsts",
         [lambda b: range(len(b)), lambda firsts: range(len(firsts))],
         "Each of your chunks starts one word after the last. How far apart should they be?"),
        ("one chunk counted", "firsts", [lambda firsts: firsts[:1], lambda firsts: firsts[-1:]],
         "Only one chunk counts. Does every pass of the loop add to what came before?"),
        ("one chunk counted", "log_z", lambda parts: np.max(parts, 0)),
        ("a word skipped in each chunk", "words", lambda i, chunk: slice(i, i + chunk - 1),
         "The last word of each full chunk is left out. Does a slice include its end?"),
        ("chunks overlap", "words", lambda i, chunk: slice(i, i + chunk + 1),
         "The word at each boundary is counted twice. Where does one slice end?"),
        ("slice stands still", "words", [slice(None), lambda chunk: slice(chunk)],
         "Every pass of your loop scores the same words. Does the slice follow the loop?"),
        ("bias missing", "biases", ZERO,
         "Your log Z does not depend on `biases`. What makes up a word's log-score?"),
        ("biases out of step", "biases", lambda b, biases: b[: len(biases)],
         "Later chunks use the first chunk's biases. Are both arrays sliced alike?"),
        ("contexts pooled", "part", lambda x, part: np.full(len(x), log_partition(part)),
         "All of your contexts share one total. Along which axis do you reduce?"),
        ("no exp", "part", lambda scores: scores.sum(1),
         "You add up log-scores. What is Z a sum of?"),
        ("no exp", "log_z", lambda x, E, b: np.log((x @ E.T + b).sum(1))),
        ("started at zero", "empty", 0.0,
         "Your Z is too large by exactly 1. What is the log of a sum with no terms yet?"),
        ("started at a low number", "empty", [-100.0, -999.0, -1000.0],
         "Your log Z never falls below a fixed number. "
         "Is your total's starting value negligible beside every possible score?"),
        ("logs added", "log_z", lambda parts: sum(parts),
         "You add the chunks' logs. What does adding logs do to the totals behind them?"),
        ("added to -inf", "log_z", lambda empty, parts: empty + sum(parts),
         "Your result is always -inf. What does a plain + do to a total that starts there?"),
        ("chunks averaged", "log_z",
         [lambda parts: np.mean(parts, 0), lambda log_z, parts: log_z - np.log(len(parts))],
         "Your result is an average over the chunks. Should Z depend on how it is cut up?"),
        ("overflow", "log_z", lambda parts: np.log(np.exp(parts).sum(0)),
         "Large scores overflow or underflow. Can your totals stay on the log scale throughout?"),
        ("total not rescaled", "log_z", shift_moved,
         "Earlier chunks count for too much once a later one holds a larger score. "
         "When your shift changes, what must happen to the total so far?"),
        ("no log", "result", np.exp,
         "This is Z itself. What does the exercise ask for?"),
    ]),
)
