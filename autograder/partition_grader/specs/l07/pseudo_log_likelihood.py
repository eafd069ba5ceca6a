import numpy as np

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.specs._machines import symmetric
from partition_grader.specs.l07._conditionals import case, field_mistakes, mostly_on, problems
from partition_grader.specs.l07._wrong_totals import MISTAKES, built_on
from partition_grader.strategies import normal


def surprised(rng: np.random.Generator) -> Args:
    """Units with inputs near 15 take their unlikely values. A plain log(1 - p) is good enough."""
    W = symmetric(np.round([7, -7, 1] + normal(rng, 3, 0.1), 2), 3)
    return np.array([[0.0, 1, 0], [1, 0, 1]]), W, np.round([8, 0, -8] + normal(rng, 3, 0.1), 2)


ONE = Inputs(problems(1, 1), 3, [case(1, 2), mostly_on, case(1, 8)])
MANY = Inputs(problems(2, 6), 4, [case(2, 3), case(4, 4), case(7, 3), case(5, 8)])

SPEC = Exercise(
    oracle=ref.pseudo_log_likelihood,
    returns="value",
    aspects=[
        Aspect("one row", 1.5, ONE),
        Aspect("mean over rows", 1.5, MANY),
        Aspect("unlikely values", 0.5, Inputs(hard=[surprised])),
    ],
    nudges=(
        "One matrix product gives the input of every unit in every row. Why does a unit's own "
        "value do no harm there?",
        "Make a table of the same shape as `x` that holds the probability of the value that each "
        "unit really has. Take its log, and only then sum and average.",
    ),
    mistakes=[*MISTAKES, *field_mistakes(built_on)],
)
