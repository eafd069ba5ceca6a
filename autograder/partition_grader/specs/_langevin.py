"""What the Langevin samplers share: a step in named parts, its slips, and how a law is sampled."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from partition_grader.cases.derived import from_solution
from partition_grader.laws import Rows, Sampled
from partition_grader.spec import Args, Exercise, Mistake
from partition_grader.steps import NEGATED, ZERO, Row, steps, times
from partition_lab.engine.calls import Array

Field = Callable[..., Array]
CALLS, TIMES = 600, 8
"""Few enough that an answer which loops over the rows takes only seconds."""


def gaussian(rng: Generator, d: int, log_height: float = 1.0) -> tuple[Array, Field, Field]:
    """(mean, log_p_tilde, grad_log_p). The functions also take a single row, or a tensor."""
    mean = rng.uniform(-2, 2, d).round(1)
    variance = rng.permutation(np.linspace(0.25, 0.4, d) + rng.uniform(0, 0.04, d)).round(2)
    return (
        mean,
        lambda x: log_height - ((np.asarray(x) - mean) ** 2 / (2 * variance)).sum(axis=-1),
        lambda x: (mean - np.asarray(x)) / variance,
    )


def around(mean: Array, distances: Sequence[float], rng: Generator) -> Array:
    """A row for each distance: about so far from the mean along every axis."""
    shape = len(distances), len(mean)
    sides = rng.choice([-1, 1], shape) * rng.uniform(0.8, 1.2, shape)
    return np.asarray(mean + np.array(distances)[:, None] * sides).round(1)


def sampler(
    oracle: Callable[..., Array],
    case: Callable[[int, Generator], Args],
    nudges: Sequence[str],
    mistakes: Sequence[Mistake],
) -> Exercise:
    """`case` takes d, and its first argument holds independent chains.

    The case with d = 2 is the one to read. The tall ones are wide too, which makes them sharper
    at no cost to a loop over rows.
    """

    def tall(rng: Generator) -> Args:
        x, *others = case(5, rng)
        return Rows(x, TIMES), *others

    law = Sampled(CALLS)
    return from_solution(oracle, "x_new", partial(case, 2), law, None, mistakes, nudges, tall)


@steps
def move(at: Array, gradient: Array, asked: float, rng: Generator) -> Any:
    size, z = asked, rng.standard_normal(at.shape)
    drift, spread = size * gradient, (2 * size) ** 0.5
    return at + drift + spread * z


# fmt: off
MOVE_ROWS: list[Row] = [
    ("downhill", "drift", NEGATED,
     "Your chains drift away from where p is high. Is `grad_log_p` the slope of the energy, or of "
     "minus the energy?"),
    ("half the drift", "drift", times(0.5),
     "Your noise is right, but your chains drift half as far as they should. Have you mixed two "
     "conventions for the step size?"),
    ("noise too small by root 2", "spread", lambda size: size**0.5,
     "Your drift is right, but your noise has half the variance that it should. What is under the "
     "root?"),
    ("half the step size", "size", times(0.5),
     "That is a Langevin step of half the size, as some papers define it. Which convention does "
     "the text use?"),
    ("variance for spread", "spread", lambda size: 2 * size,
     "Your noise is scaled by its variance. What must a standard normal be multiplied by?"),
    ("noise shared by rows", "z", lambda z: z[:1],
     "All your chains get the same noise. What shape should the draw have?"),
    ("noise shared by coordinates", "z", lambda z: z[:, :1],
     "All the coordinates of a row get the same noise. What shape should the draw have?"),
    ("uniform noise", "z", lambda z, rng: rng.random(z.shape),
     "Your noise is never negative. Which distribution does `rng.random` draw from?"),
    ("no noise", "z", ZERO,
     "Your chains climb, and nothing shakes them. What keeps them from all ending on a peak?"),
]
