from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.chains import GRADIENT, after, gradient_law, or_certain, point_law, soft_start
from partition_grader.chains.hard import DENSE, HARD, ladder
from partition_grader.spec import Exercise
from partition_grader.specs._phases import GRADIENT_ROWS, sml
from partition_grader.specs.l05._gradients import aspects
from partition_grader.steps import ZERO, table
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check

CERTAIN = [
    lambda rng: (*ladder(rng, 3, [1]), 1),
    lambda rng: (*ladder(rng, 4, [1, 2, 2, 4]), 2),
    lambda rng: (*ladder(rng, 8, [0, 1, 1, 2, 5]), 6),
]


def cd_gradient(v: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Any:
    return sml(v, v, W, b, c, k, rng)[0]


def law(v: Rows, W: Array, b: Array, c: Array, k: int) -> list[Check]:
    return gradient_law(v, after(point_law(v), W, b, c, k), len(v), W, c)


# fmt: off
SPEC = Exercise(
    oracle=ref.cd_gradient,
    returns=GRADIENT,
    law=or_certain(ref.cd_gradient, GRADIENT, law),
    replay=lambda rng: (*soft_start(rng), 1),
    aspects=aspects(HARD, DENSE, CERTAIN),
    nudges=(
        "Both phases are the same three averages. Over which rows is each taken?",
        "Run the chains from `v` for k steps. Then find p(h | v) afresh for the rows you reach.",
    ),
    mistakes=table(cd_gradient, [
        *GRADIENT_ROWS,
        ("start at one row", "start", lambda v: np.resize(v[0], v.shape),
         "All your chains start at the first data row. Has each row a chain of its own?"),
        ("wrong start", "start", [ZERO, lambda rng, v: rng.integers(0, 2, v.shape)],
         "Your chains start alike whatever the data are. Where does CD start them?"),
    ]),
)
