"""The log-odds of some rounds, as `nce_objective` and `nce_gradient` take them."""

from functools import partial

from hypothesis import strategies as st
from numpy.random import Generator

from partition_grader.spec import Args, Inputs
from partition_grader.strategies import normal, reals


@st.composite
def rounds(draw: st.DrawFn, least: int, most: int) -> Args:
    rows, k = draw(st.integers(1, 5)), draw(st.integers(least, most))
    return draw(reals(rows)), draw(reals((rows, k)))


def hard(rows: int, k: int, rng: Generator) -> Args:
    return normal(rng, rows), normal(rng, (rows, k))


ONE = Inputs(rounds(1, 1), 3, [partial(hard, 3, 1)])
SEVERAL = Inputs(rounds(2, 4), 4, [partial(hard, 4, 3), partial(hard, 3, 3)])
ANY = Inputs(rounds(1, 4), 6, [*ONE.hard, *SEVERAL.hard, partial(hard, 1, 4)])
