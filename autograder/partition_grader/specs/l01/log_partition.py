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
    ],
)
