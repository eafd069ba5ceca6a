"""Hypothesis strategies that specs share.

Hypothesis chooses and shrinks sizes, flags and one seed an example; NumPy fills the arrays from
that seed. Arrays drawn entry by entry are many times slower, and often nearly zero.
"""

from contextvars import ContextVar

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

from partition_lab.engine.calls import Array

Shape = int | tuple[int, ...]

SALT = ContextVar("salt", default=0)
"""Mixed into every seed, since Hypothesis begins every run with the same simplest examples."""

generators = st.shared(
    st.integers(0, 2**16).map(lambda seed: np.random.default_rng([SALT.get(), seed])), key="rng"
)
# Shrinks to whole numbers, which a student can follow by hand.
_decimals = st.shared(st.sampled_from([0, 1, 2, 2]), key="decimals")


@st.composite
def reals(draw: st.DrawFn, shape: Shape, sd: float = 1.5) -> Array:
    """Normal numbers with few digits, and never zero, which would hide a missing term."""
    values = draw(generators).normal(0, sd, shape)
    step = 10.0 ** -draw(_decimals)
    return np.asarray(np.round(np.sign(values) * np.ceil(np.abs(values) / step) * step, 2))


@st.composite
def bits(draw: st.DrawFn, shape: Shape) -> Array:
    return np.asarray(draw(generators).random(shape) < 0.6, float)


def sizes(*largest: int, least: int = 1) -> st.SearchStrategy[tuple[int, ...]]:
    return st.tuples(*(st.integers(least, most) for most in largest))


@st.composite
def rbms(draw: st.DrawFn, most: int = 5, sd: float = 1.5) -> tuple[Array, Array, Array]:
    n, m = draw(sizes(most, most))
    return draw(reals((n, m), sd)), draw(reals(n, sd)), draw(reals(m, sd))


@st.composite
def rbms_with_data(draw: st.DrawFn, most: int = 5, sd: float = 1.5) -> tuple[Array, ...]:
    """(v, W, b, c)."""
    W, b, c = draw(rbms(most, sd))
    return draw(bits((draw(st.integers(1, 6)), len(b)))), W, b, c


@st.composite
def boltzmann_machines(draw: st.DrawFn, most: int = 5, sd: float = 1.5) -> tuple[Array, Array]:
    n = draw(st.integers(2, most))
    upper = np.triu(draw(reals((n, n), sd)), 1)
    return upper + upper.T, draw(reals(n, sd))


def normal(rng: np.random.Generator, shape: Shape, sd: float = 1.5) -> Array:
    """Numbers for a hard case, short enough to print."""
    return np.asarray(np.round(rng.normal(0, sd, shape), 2))


def nudged(rng: np.random.Generator, values: ArrayLike, sd: float) -> Array:
    """Numbers that were chosen for a hard case, moved a little so that each suite has its own."""
    return np.round(np.add(values, normal(rng, np.shape(values), sd)), 2)


def distinct_rows(rng: np.random.Generator, rows: int, units: int) -> Array:
    """Binary rows for a hard case: all different, and none all off or all on."""
    numbers = rng.choice(np.arange(1, 2**units - 1), rows, replace=False)
    return np.asarray(numbers[:, None] >> np.arange(units) & 1, float)
