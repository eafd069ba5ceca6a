import numpy as np

import partition_reference as ref
from partition_grader.laws import exactly
from partition_grader.spec import Exercise
from partition_grader.specs.l01._scores import ASPECTS, EPSILONS, rounding
from partition_grader.steps import NEGATED, ZERO, steps, table
from partition_lab.engine.calls import Array


@steps
def softmax(x: Array) -> Array:
    shift = x.max(-1, keepdims=True)
    scores = np.exp(x - shift)
    total = scores.sum(-1, keepdims=True)
    return scores / total


def log_z(x: Array) -> Array:
    return np.asarray(ref.log_partition(x))[..., None]


# fmt: off
SPEC = Exercise(
    oracle=ref.softmax,
    returns="p",
    law=lambda x: [exactly("p", ref.softmax(x), rtol=rounding(x), atol=1e-15)],
    aspects=ASPECTS,
    nudges=(
        "You can already find log Z safely. How are log p, a log-score and log Z related?",
        "To line one number a row up with that row's entries, give it a last axis of length 1.",
    ),
    mistakes=table(softmax, [
        ("energies", "x", NEGATED,
         "The lowest log-score comes out likeliest. Are these log-scores or energies?"),
        ("clipped", "x", lambda x: np.clip(x, -700, 700),
         "Log-scores of great size all come out alike, as if clipped. "
         "What can you do to a whole row without changing p?"),
        ("no shift", "shift", ZERO,
         "Ordinary scores work, but exp overflows or underflows on large ones. "
         "What can you do to a whole row of log-scores without changing p?"),
        ("one shift for all rows", "shift", lambda x: x.max(),
         "A row far below the others turns to NaN. Does each row get a shift of its own?"),
        ("no exp", "scores", lambda x: x,
         "You normalise the log-scores as they are. What turns a log-score into a score?"),
        ("not normalised", "total", 1,
         "Your likeliest outcome always gets 1. What should a row add up to?"),
        ("added epsilon", "total",
         [lambda total, epsilon=epsilon: total + epsilon for epsilon in EPSILONS],
         "Your rows sum to slightly less than 1. After the shift, can the sum ever be zero?"),
        ("no axis", "total", lambda scores: scores.sum(),
         "The whole array sums to 1. How many distributions does it hold?"),
        ("no axis", "result", lambda x: ref.softmax(x.ravel()).reshape(x.shape)),
        ("wrong axis", "total", lambda scores: scores.sum(0),
         "Your columns sum to 1. Along which axis do the outcomes lie?"),
        ("wrong axis", "result", lambda x: ref.softmax(x.T).T),
        ("second axis", "result",
         lambda x, right: ref.softmax(x.swapaxes(1, 2)).swapaxes(1, 2) if x.ndim > 2 else right,
         "You work along axis 1. Is that the last axis of an array that has three?"),
        ("not lined up", "shift", lambda x: x.max(-1),
         "One row works, but with several, each row's number does not line up with that row. "
         "What shape must it have?"),
        ("another shift", "shift",
         [lambda x: x.min(-1, keepdims=True), lambda x: x.mean(-1, keepdims=True), NEGATED],
         "Your shift does not keep exp in range for every row. "
         "Which one makes the largest term 1?"),
        ("not lined up", "total", lambda scores: scores.sum(-1)),
        ("not lined up", "result", lambda x: np.exp(x - ref.log_partition(x))),
        ("shift on one side", "total",
         [lambda x: np.exp(log_z(x)), lambda total, shift: total * np.exp(-shift)],
         "The proportions are right, but a row does not sum to 1. "
         "Are the top and the bottom of your fraction shifted alike?"),
        ("divided by log Z", "total", lambda x: log_z(x),
         "You divide by log Z. What does a division by Z become among logs?"),
        ("divided by the mean", "total", lambda total, x: total / x.shape[-1],
         "Your rows average to 1. What should each add up to?"),
        ("divided by log Z", "result",
         [lambda x: np.exp(x) / log_z(x), lambda x: x / log_z(x), lambda x: np.exp(x / log_z(x))]),
        ("log p", "result", lambda x: x - log_z(x),
         "These are log-probabilities. Which step is left?"),
    ]),
)
