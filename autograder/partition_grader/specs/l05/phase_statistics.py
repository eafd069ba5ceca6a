from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.strategies import distinct_rows, normal, rbms_with_data


def sized(rows: int, n: int, m: int) -> HardCase:
    def case(rng: Generator) -> Args:
        return distinct_rows(rng, rows, n), normal(rng, (n, m)), normal(rng, m)

    return case


INPUTS = Inputs(
    rbms_with_data().map(lambda model: (model[0], model[1], model[3])),
    hard=[sized(5, 4, 3), sized(3, 3, 3), sized(1, 2, 5), sized(2, 8, 1)],
)

SPEC = Exercise(
    oracle=ref.phase_statistics,
    returns=("mean_vh", "mean_v", "mean_h"),
    aspects=[
        Aspect("pairs", 1, INPUTS, only=["mean_vh"]),
        Aspect("single units", 0.5, INPUTS, only=["mean_v", "mean_h"]),
    ],
    nudges=(
        "Start from p(h | v) for every row. Each row then gives a (visible, hidden) table.",
        "A matrix product can sum those tables over the rows. What turns the sum into a mean?",
    ),
)
