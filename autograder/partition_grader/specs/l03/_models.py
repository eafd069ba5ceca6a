"""Models to test on. A plain loop over both layers of an RBM lists at most 1,024 states."""

from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st

from partition_grader.chains import GRADIENT
from partition_grader.spec import Args, Aspect, HardCase, Inputs
from partition_grader.strategies import distinct_rows, normal, rbms, rbms_with_data, reals
from partition_lab.engine.calls import Array


@st.composite
def log_linear_models(draw: st.DrawFn) -> Args:
    """(theta, features)."""
    states, d = draw(st.integers(2, 6)), draw(st.integers(1, 4))
    return draw(reals(d, 0.7)), draw(reals((states, d), 1))


def log_linear(states: int, d: int) -> HardCase:
    return lambda rng: (normal(rng, d, 0.7), normal(rng, (states, d), 1))


def rbm(visible: int, hidden: int) -> HardCase:
    """(W, b, c), mild enough that every state has a share of Z that shows."""
    shapes = (visible, hidden), visible, hidden
    return lambda rng: tuple(normal(rng, shape, 0.8) for shape in shapes)


def repeating_rows(rng: np.random.Generator, rows: int, units: int) -> Array:
    """Rows of which the last repeats the first, as data and samples do."""
    v = distinct_rows(rng, rows - 1, units)
    return np.vstack([v, v[:1]])


def with_data(rows: int, model: HardCase) -> HardCase:
    def case(rng: np.random.Generator) -> Args:
        W, b, c = model(rng)
        v = repeating_rows(rng, rows, len(b)) if rows > 1 else np.ones((1, len(b)))
        return v, W, b, c

    return case


def large_weights(rng: np.random.Generator) -> Args:
    """Every visible unit drives one hidden unit far on and another far off."""
    W, b, c = rbm(3, 4)(rng)
    return W + [1000, -1000, 0, 0], b, c


def large_biases(rng: np.random.Generator) -> Args:
    W, b, c = rbm(3, 2)(rng)
    return W, b + [1000, 0, -1000], c


MODELS = Inputs(rbms(most=4), 4, [rbm(3, 2), rbm(3, 3), rbm(1, 1), rbm(2, 5), rbm(8, 2)])
LARGE = Inputs(hard=[large_weights, large_biases])
WITH_DATA = Inputs(
    rbms_with_data(most=4),
    examples=5,
    hard=[
        with_data(4, rbm(3, 2)),
        with_data(3, rbm(3, 3)),
        with_data(1, rbm(2, 4)),
        with_data(5, rbm(7, 3)),
    ],
)


def by_part(inputs: Inputs, points: Sequence[float]) -> list[Aspect]:
    return [Aspect(p, n, inputs, only=[p]) for p, n in zip(GRADIENT, points, strict=True)]
