import numpy as np

import partition_reference as ref
from partition_grader.spec import Args, Exercise, Mistake
from partition_grader.specs.l08._fits import aspects, solve_mistakes
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array

fit = ref.fit_denoising


def around(slopes: Array, rng: np.random.Generator) -> Args:
    x, sigma = normal(rng, slopes.shape[:2]), float(rng.choice([0.2, 0.3, 0.4, 0.6]))
    return x, np.round(x + normal(rng, x.shape, sigma), 2), slopes, sigma


def terms(x: Array, y: Array, slopes: Array, sigma: float) -> tuple[Array, Array]:
    return slopes, slopes * (x - y)[:, :, None] / sigma**2


SPEC = Exercise(
    oracle=fit,
    returns="theta",
    aspects=aspects(around),
    nudges=(
        "This is least squares: each row and axis gives one equation, slopes . theta = target.",
        "The matrix is the A of the last exercise. Which term of the expanded square is linear "
        "in theta, and so takes the place of g?",
    ),
    mistakes=[
        *solve_mistakes(terms),
        *(
            Mistake(
                "wrong power of sigma",
                lambda x, y, G, sigma, ridge, n=n: fit(x, y, G, sigma, ridge) * sigma**n,
                "Your theta is off by a power of sigma. What is the target divided by?",
            )
            for n in (1, 2, 4)
        ),
        Mistake(
            "loss times sigma squared",
            lambda x, y, G, sigma, ridge: fit(x, y, G, sigma, ridge / sigma**2),
            "With no ridge you are right, but your penalty's strength depends on sigma. "
            "Have you scaled the loss and not the penalty?",
        ),
        *(
            Mistake(
                "clean point as the target",
                lambda x, y, G, sigma, ridge, n=n: fit(x, 0 * y, G, sigma**n, ridge),
                "Your model predicts the clean point itself. Is a score a place, or an arrow?",
            )
            for n in (0, 1)
        ),
        *(
            Mistake(
                "noise as the target",
                lambda x, y, G, sigma, ridge, n=n: fit(y, x, G, sigma, ridge) * sigma**n,
                "Your model predicts the noise that was added. Which way does the target point, "
                "and what is it divided by?",
            )
            for n in (1, 2)
        ),
        Mistake(
            "targets of every axis",
            lambda x, y, G, sigma, ridge: fit(
                y + (x - y).sum(1, keepdims=True), y, G, sigma, ridge
            ),
            "The slope along one axis meets the targets of all the axes. "
            "Do you multiply before you sum over the axes?",
        ),
    ],
)
