import numpy as np

import partition_reference as ref
from partition_grader.laws import exactly
from partition_grader.spec import Exercise, Mistake
from partition_grader.specs.l01._scores import ASPECTS, EPSILONS, rounding, top
from partition_lab.engine.calls import Array


def shares(e: Array, axis: int | None = -1, epsilon: float = 0.0) -> Array:
    return np.asarray(e / (e.sum(axis, keepdims=True) + epsilon))


def log_z(x: Array) -> Array:
    return np.asarray(ref.log_partition(x))[..., None]


SPEC = Exercise(
    oracle=ref.softmax,
    returns="p",
    law=lambda x: [exactly("p", ref.softmax(x), rtol=rounding(x), atol=1e-15)],
    aspects=ASPECTS,
    nudges=(
        "You can already find log Z safely. How are log p, a log-score and log Z related?",
        "To line one number a row up with that row's entries, give it a last axis of length 1.",
    ),
    mistakes=[
        Mistake(
            "no shift",
            lambda x: shares(np.exp(x)),
            "Ordinary scores work, but exp overflows or underflows on large ones. "
            "What can you do to a whole row of log-scores without changing p?",
        ),
        Mistake(
            "one shift for all rows",
            lambda x: shares(np.exp(x - x.max())),
            "A row far below the others turns to NaN. Does each row get a shift of its own?",
        ),
        Mistake(
            "wrong axis",
            lambda x: shares(np.exp(x - x.max(0)), axis=0),
            "Your columns sum to 1. Along which axis do the outcomes lie?",
        ),
        Mistake(
            "no axis",
            lambda x: shares(np.exp(x - x.max()), axis=None),
            "The whole array sums to 1. How many distributions does it hold?",
        ),
        Mistake(
            "no exp",
            shares,
            "You normalise the log-scores as they are. What turns a log-score into a score?",
        ),
        *(
            Mistake(
                "added epsilon",
                lambda x, epsilon=epsilon: shares(np.exp(x - top(x)), epsilon=epsilon),
                "Your rows sum to slightly less than 1. After the shift, can the sum ever be zero?",
            )
            for epsilon in EPSILONS
        ),
        *(
            Mistake(
                "not lined up",
                function,
                "One row works, but with several, each row's number does not line up with that "
                "row. What shape must it have?",
            )
            for function in (
                lambda x: np.exp(x - ref.log_partition(x)),
                lambda x: np.exp(x - top(x)) / np.exp(x - top(x)).sum(-1),
                lambda x: shares(np.exp(x - x.max(-1))),
            )
        ),
        Mistake(
            "rows pooled",
            lambda x: shares(np.exp(x - top(x)), axis=None),
            "The whole array sums to 1. How many distributions does it hold?",
        ),
        Mistake(
            "log p",
            lambda x: x - log_z(x),
            "These are log-probabilities. Which step is left?",
        ),
        *(
            Mistake(
                "divided by log Z",
                function,
                "You divide by log Z. What does a division by Z become among logs?",
            )
            for function in (
                lambda x: np.exp(x) / log_z(x),
                lambda x: np.exp(x - top(x)) / log_z(x),
                lambda x: x / log_z(x),
                lambda x: np.exp(x / log_z(x)),
            )
        ),
        *(
            Mistake(
                "shift on one side",
                function,
                "The proportions are right, but a row does not sum to 1. Are the top and the "
                "bottom of your fraction shifted alike?",
            )
            for function in (
                lambda x: np.exp(x - top(x)) / np.exp(log_z(x)),
                lambda x: np.exp(x) / np.exp(x - top(x)).sum(-1, keepdims=True),
            )
        ),
        Mistake(
            "not normalised",
            lambda x: np.exp(x - top(x)),
            "Your likeliest outcome always gets 1. What should a row add up to?",
        ),
        Mistake(
            "energies",
            lambda x: ref.softmax(-x),
            "The lowest log-score comes out likeliest. Are these log-scores or energies?",
        ),
        Mistake(
            "clipped",
            lambda x: shares(np.exp(np.clip(x, -700, 700))),
            "Log-scores of great size all come out alike, as if clipped. What can you do to a"
            " whole row without changing p?",
        ),
        Mistake(
            "summed down the columns",
            lambda x: shares(np.exp(x - top(x)), axis=0),
            "Your columns sum to 1. Along which axis do the outcomes lie?",
        ),
    ],
)
