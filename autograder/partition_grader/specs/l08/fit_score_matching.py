import numpy as np

import partition_reference as ref
from partition_grader.spec import Exercise
from partition_grader.specs.l08._fits import SOLVE_ROWS, aspects, solve
from partition_grader.steps import table, times
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array


def fit_score_matching(slopes: Array, curvatures: Array, ridge: float) -> Array:
    return solve(slopes, -curvatures, ridge)


# fmt: off
SPEC = Exercise(
    oracle=ref.fit_score_matching,
    returns="theta",
    aspects=aspects(lambda slopes, rng: (slopes, normal(rng, slopes.shape))),
    nudges=(
        "Put the model's score and its derivative into your J. "
        "Which term is quadratic in theta, and gives A? Which is linear, and gives g?",
        "With one feature the loss is a parabola in theta. "
        "Where is its lowest point, and what takes the place of the division when A is a matrix?",
        "A sums over rows and axes alike, so `slopes.reshape(-1, m)` makes it one matrix product. "
        "Take care over what you then divide by.",
    ),
    mistakes=table(fit_score_matching, [
        *SOLVE_ROWS,
        ("stray half", "A", [times(0.5), times(2)],
         "With no ridge, your theta is off by a factor of 2. "
         "What becomes of the half when you differentiate a square?"),
        ("stray half", "r", [times(0.5), times(2)]),
        ("squared curvatures", "curvatures", np.square,
         "Your theta is the same if the curvatures change sign. Are they squared in g?"),
        ("slopes for curvatures", "curvatures", lambda slopes: slopes,
         "Your theta does not depend on `curvatures`. Which derivatives make up g?"),
    ]),
)
