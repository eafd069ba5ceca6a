import numpy as np

import partition_reference as ref
from partition_grader.laws import exactly
from partition_grader.spec import Exercise, Mistake
from partition_grader.specs.l01._scores import ASPECTS, EPSILONS, rounding, top
from partition_lab.engine.calls import Array


def log_sum(x: Array, epsilon: float = 0.0) -> Array:
    return np.asarray(np.log(np.exp(x).sum(-1) + epsilon))


SPEC = Exercise(
    oracle=ref.log_partition,
    returns="log_z",
    law=lambda x: [exactly("log_z", ref.log_partition(x), rtol=0, atol=rounding(x))],
    aspects=ASPECTS,
    nudges=(
        "Get the plain formula to pass first. Then ask which shift leaves no exponent above zero.",
        "Each row needs its own shift. `keepdims=True` lines it up for subtracting, "
        "but the result must not keep that axis.",
    ),
    mistakes=[
        Mistake(
            "no shift",
            log_sum,
            "Ordinary scores work, but exp overflows or underflows on large ones. "
            "What can you take out of the sum before you exponentiate?",
        ),
        Mistake(
            "one shift for all rows",
            lambda x: x.max() + log_sum(x - x.max()),
            "A row far below the others comes out as -inf. Does each row get a shift of its own?",
        ),
        Mistake(
            "shift not undone",
            lambda x: log_sum(x - top(x)),
            "This is log Z of the shifted scores. What did the shift do to Z?",
        ),
        Mistake(
            "wrong axis",
            lambda x: ref.log_partition(np.moveaxis(x, 0, -1)),
            "You sum over the first axis. Along which one do the outcomes lie?",
        ),
        Mistake(
            "no axis",
            lambda x: ref.log_partition(x.ravel()),
            "You return one number for the whole array. How many distributions does it hold?",
        ),
        Mistake(
            "no log",
            lambda x: np.exp(x).sum(-1),
            "This is Z itself. What does the exercise ask for?",
        ),
        *(
            Mistake(
                "added epsilon",
                lambda x, epsilon=epsilon: x.max(-1) + log_sum(x - top(x), epsilon),
                "Your log Z is slightly too high. After the shift, can the sum ever be zero?",
            )
            for epsilon in EPSILONS
        ),
        *(
            Mistake(
                "shift not lined up",
                function,
                "One row works, but with more axes the shifts do not line up with their rows. "
                "What shape must they have for the subtraction?",
            )
            for function in (
                lambda x: x.max(-1) + log_sum(x - x.max(-1)),
                lambda x: x.max(-1) + log_sum(x - (x.max(-1)[:, None] if x.ndim > 1 else x.max())),
            )
        ),
        *(
            Mistake(
                "axis kept",
                function,
                "Your result has an axis too many. An axis of length 1 helps with subtracting the"
                " shift, but should it be there when you add the shift back?",
            )
            for function in (
                lambda x: top(x) + log_sum(x - top(x)),
                lambda x: ref.log_partition(x)[..., None],
            )
        ),
        Mistake(
            "rows pooled",
            lambda x: x.max(-1) + log_sum((x - top(x)).ravel()),
            "Each row has its own shift, but all share one sum. Over which axis should it run?",
        ),
        Mistake(
            "no log after the shift",
            lambda x: x.max(-1) + np.exp(x - top(x)).sum(-1),
            "You add the shift, which is a log, to a plain sum. What has to happen to the sum"
            " first?",
        ),
        *(
            Mistake(
                "sum of logs",
                function,
                "You add up logs, which multiplies the scores. Which comes first, the sum or the "
                "log?",
            )
            for function in (
                lambda x: x.sum(-1),
                lambda x: x.max(-1) + (x - top(x)).sum(-1),
            )
        ),
        Mistake(
            "shift undone backwards",
            lambda x: log_sum(x - top(x)) - x.max(-1),
            "The shift is taken off twice. If the terms were made smaller, which way must you"
            " correct?",
        ),
        Mistake(
            "shift never made",
            lambda x: x.max(-1) + log_sum(x),
            "Your log Z is off by the largest log-score. You add it back, but was it taken out?",
        ),
        Mistake(
            "mean for sum",
            lambda x: ref.log_partition(x) - np.log(x.shape[-1]),
            "This is the log of the mean score. What is Z for n scores of 1?",
        ),
        *(
            Mistake(
                "another shift",
                function,
                "Your shift does not keep the sum in range for every row. Which one makes the "
                "largest term exactly 1?",
            )
            for function in (
                lambda x: x.min(-1) + log_sum(x - x.min(-1, keepdims=True)),
                lambda x: x.mean(-1) + log_sum(x - x.mean(-1, keepdims=True)),
                lambda x: np.abs(x).max(-1) + log_sum(x - top(np.abs(x))),
            )
        ),
        Mistake(
            "the largest alone",
            lambda x: x.max(-1),
            "This is the largest log-score. What do the other outcomes add to Z?",
        ),
    ],
)
