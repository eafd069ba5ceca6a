import numpy as np

import partition_reference as ref
from partition_grader.chains import (
    GRADIENT,
    after,
    gradient_law,
    or_certain,
    point_law,
    soft_start,
)
from partition_grader.chains.hard import DENSE, HARD, ladder
from partition_grader.spec import Exercise, Mistake
from partition_grader.specs.l05._gradients import aspects, mistakes, started

CERTAIN = [
    lambda rng: (*ladder(rng, 3, [1]), 1),
    lambda rng: (*ladder(rng, 4, [1, 2, 2, 4]), 2),
    lambda rng: (*ladder(rng, 8, [0, 1, 1, 2, 5]), 6),
]

SPEC = Exercise(
    oracle=ref.cd_gradient,
    returns=GRADIENT,
    law=or_certain(
        ref.cd_gradient,
        GRADIENT,
        lambda v, W, b, c, k: gradient_law(v, after(point_law(v), W, b, c, k), len(v), W, c),
    ),
    replay=lambda rng: (*soft_start(rng), 1),
    aspects=aspects(HARD, DENSE, CERTAIN),
    nudges=(
        "Both phases are the same three averages. Over which rows is each taken?",
        "Run the chains from `v` for k steps. Then find p(h | v) afresh for the rows you reach.",
    ),
    mistakes=[
        *mistakes(lambda v, rng: v),
        Mistake(
            "start at one row",
            started(lambda v, rng: np.resize(v[0], v.shape), ref.sml_gradient),
            "All your chains start at the first data row. Has each row a chain of its own?",
        ),
        *(
            Mistake(
                "wrong start",
                started(begin, ref.sml_gradient),
                "Your chains start alike whatever the data are. Where does CD start them?",
            )
            for begin in (
                lambda v, rng: rng.integers(0, 2, v.shape),
                lambda v, rng: np.zeros_like(v),
            )
        ),
    ],
)
