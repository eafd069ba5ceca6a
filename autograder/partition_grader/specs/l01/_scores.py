"""Log-scores of each kind that `log_partition` and `softmax` promise to handle."""

import numpy as np
from hypothesis import strategies as st

from partition_grader.spec import Aspect, Inputs
from partition_grader.strategies import generators, normal, reals
from partition_lab.engine.calls import Array

EPSILONS = (1e-8, 1e-9, 1e-10, 1e-12)

rows = st.integers(1, 8).flatmap(reals)
batches = st.lists(st.integers(1, 4), min_size=2, max_size=3).map(tuple).flatmap(reals)


@st.composite
def large(draw: st.DrawFn) -> Array:
    x = draw(rows)
    return x + draw(st.sampled_from([1000.0, -1000.0, 9990.0, -9990.0]))


@st.composite
def masked(draw: st.DrawFn) -> Array:
    x = draw(reals(draw(st.integers(2, 8))))
    x[draw(generators).permutation(len(x))[: draw(st.integers(1, len(x) - 1))]] = -np.inf
    return x


def _spread(rng: np.random.Generator) -> tuple[Array]:
    """The largest score is neither first nor last, and is far from the mean and the median."""
    return (normal(rng, 7) + np.array([-9990, -9990, 0, 9990, 9990, -9990, -9990]),)


def _far_apart(rng: np.random.Generator) -> tuple[Array]:
    return (normal(rng, (3, 4)) + np.array([[9990], [0], [-9990]]),)


def _masked_batch(rng: np.random.Generator) -> tuple[Array]:
    return (np.where(np.tri(3, 4, dtype=bool), -np.inf, normal(rng, (3, 4))),)


ASPECTS = [
    Aspect("one row", 1.5, Inputs(st.tuples(rows), hard=[lambda rng: (normal(rng, 3, 0.8),)])),
    Aspect(
        "last axis",
        1,
        Inputs(
            st.tuples(batches),
            examples=4,
            hard=[lambda rng: (normal(rng, (3, 3)),), lambda rng: (normal(rng, (2, 3, 4)),)],
        ),
    ),
    Aspect(
        "large scores",
        0.5,
        Inputs(
            st.tuples(large()),
            examples=2,
            hard=[_spread, lambda rng: (normal(rng, 3) - 9990,), _far_apart],
        ),
    ),
    Aspect("-inf entries", 0.5, Inputs(st.tuples(masked()), examples=2, hard=[_masked_batch])),
]


def rounding(x: Array) -> float:
    """A hundred roundings at the size of the scores: room for any method, and none for a fudge."""
    return float(2e-14 * (2 + np.abs(x[np.isfinite(x)]).max()))
