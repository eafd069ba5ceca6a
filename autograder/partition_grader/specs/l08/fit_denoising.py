import numpy as np

import partition_reference as ref
from partition_grader.spec import Args, Exercise
from partition_grader.specs.l08._fits import SOLVE_ROWS, aspects, solve
from partition_grader.steps import steps, table
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array


def around(slopes: Array, rng: np.random.Generator) -> Args:
    x, sigma = normal(rng, slopes.shape[:2]), float(rng.choice([0.2, 0.3, 0.4, 0.6]))
    return x, np.round(x + normal(rng, x.shape, sigma), 2), slopes, sigma


@steps
def fit_denoising(x: Array, x_noisy: Array, slopes: Array, sigma: float, ridge: float) -> Array:
    arrow, variance = x - x_noisy, sigma**2
    return solve(slopes, slopes * (arrow / variance)[:, :, None], ridge)


# fmt: off
SPEC = Exercise(
    oracle=ref.fit_denoising,
    returns="theta",
    aspects=aspects(around),
    nudges=(
        "This is least squares: each row and axis gives one equation, slopes . theta = target.",
        "The matrix is the A of the last exercise. "
        "Which term of the expanded square is linear in theta, and so takes the place of g?",
    ),
    mistakes=table(fit_denoising, [
        *SOLVE_ROWS,
        ("loss times sigma squared", "ridge", lambda ridge, sigma: ridge / sigma**2,
         "With no ridge you are right, but your penalty's strength depends on sigma. "
         "Have you scaled the loss and not the penalty?"),
        ("clean point as the target", "arrow", [lambda x: x, lambda x, sigma: x * sigma**2],
         "Your model predicts the clean point itself. Is a score a place, or an arrow?"),
        ("noise as the target", "arrow",
         [lambda arrow, sigma: -arrow * sigma, lambda arrow, sigma: -arrow * sigma**2],
         "Your model predicts the noise that was added. "
         "Which way does the target point, and what is it divided by?"),
        ("targets of every axis", "arrow", lambda arrow: arrow.sum(1, keepdims=True),
         "The slope along one axis meets the targets of all the axes. "
         "Do you multiply before you sum over the axes?"),
        ("wrong power of sigma", "variance", [lambda sigma: sigma, 1, lambda sigma: sigma**-2],
         "Your theta is off by a power of sigma. What is the target divided by?"),
    ]),
)
