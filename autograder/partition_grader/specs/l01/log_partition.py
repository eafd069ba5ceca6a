import numpy as np

import partition_reference as ref
from partition_grader.laws import exactly
from partition_grader.spec import Exercise
from partition_grader.specs.l01._scores import ASPECTS, EPSILONS, rounding
from partition_grader.steps import NEGATED, ZERO, steps, table
from partition_lab.engine.calls import Array


@steps
def log_partition(x: Array) -> Array:
    shift = x.max(-1)
    column = np.asarray(shift)[..., None]
    terms = np.exp(x - column)
    total = terms.sum(-1)
    log_total, back = np.log(total), shift
    return back + log_total


# fmt: off
SPEC = Exercise(
    oracle=ref.log_partition,
    returns="log_z",
    law=lambda x: [exactly("log_z", ref.log_partition(x), rtol=0, atol=rounding(x))],
    aspects=ASPECTS,
    nudges=(
        "Get the plain formula to pass first. Then recall what adding one number to every "
        "log-score does to log Z. Can you undo that afterwards?",
        "So you may shift a row by anything, and put the shift back at the end. "
        "Which shift leaves no exponent above zero, and yet not all of them far below it?",
        "Each row needs its own shift. "
        "`keepdims=True` lines it up for subtracting, but the result must not keep that axis.",
    ),
    mistakes=table(log_partition, [
        ("wrong axis", "x", lambda x: np.moveaxis(x, 0, -1),
         "You sum over the first axis. Along which one do the outcomes lie?"),
        ("second axis", "x", lambda x: np.moveaxis(x, min(1, x.ndim - 1), -1),
         "You work along axis 1. Is that the last axis of an array that has three?"),
        ("no axis", "x", lambda x: x.ravel(),
         "You return one number for the whole array. How many distributions does it hold?"),
        ("no shift", "shift", ZERO,
         "Ordinary scores work, but exp overflows or underflows on large ones. "
         "What can you take out of the sum before you exponentiate?"),
        ("one shift for all rows", "shift", lambda x: x.max(),
         "A row far below the others comes out as -inf. Does each row get a shift of its own?"),
        ("another shift", "shift",
         [lambda x: x.min(-1), lambda x: x.mean(-1), lambda x: np.abs(x).max(-1)],
         "Your shift does not keep the sum in range for every row. "
         "Which one makes the largest term exactly 1?"),
        ("shift not lined up", "column",
         [lambda shift: shift, lambda shift, x: shift[:, None] if x.ndim > 1 else shift],
         "One row works, but with more axes the shifts do not line up with their rows. "
         "What shape must they have for the subtraction?"),
        ("shift never made", "column", ZERO,
         "Your log Z is off by the largest log-score. You add it back, but was it taken out?"),
        ("rows pooled", "total", lambda terms: terms.sum(),
         "Each row has its own shift, but all share one sum. Over which axis should it run?"),
        ("mean for sum", "total", lambda total, x: total / x.shape[-1],
         "This is the log of the mean score. What is Z for n scores of 1?"),
        ("added epsilon", "total",
         [lambda total, epsilon=epsilon: total + epsilon for epsilon in EPSILONS],
         "Your log Z is slightly too high. After the shift, can the sum ever be zero?"),
        ("no log after the shift", "log_total", lambda total: total,
         "You add the shift, which is a log, to a plain sum. What has to happen to the sum first?"),
        ("the largest alone", "log_total", ZERO,
         "This is the largest log-score. What do the other outcomes add to Z?"),
        ("sum of logs", "log_total",
         [lambda x, column: (x - column).sum(-1), lambda x, shift: x.sum(-1) - shift],
         "You add up logs, which multiplies the scores. Which comes first, the sum or the log?"),
        ("another base", "log_total", [lambda total: np.log2(total), lambda total: np.log10(total)],
         "Your log is to base 2 or 10. Which base undoes `np.exp`?"),
        ("shift not undone", "back", ZERO,
         "This is log Z of the shifted scores. What did the shift do to Z?"),
        ("shift undone backwards", "back", NEGATED,
         "The shift is taken off twice. "
         "If the terms were made smaller, which way must you correct?"),
        ("axis kept", "back", lambda column: column,
         "Your result has an axis too many. An axis of length 1 helps with subtracting the shift, "
         "but should it be there when you add the shift back?"),
        ("axis kept", "result", lambda right: np.asarray(right)[..., None]),
        ("no log", "result", np.exp,
         "This is Z itself. What does the exercise ask for?"),
        ("no exp", "terms", [lambda x, column: x - column, lambda x: x],
         "You take the log of a sum of log-scores. What is Z a sum of?"),
    ]),
)
