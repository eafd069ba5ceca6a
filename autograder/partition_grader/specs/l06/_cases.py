"""Data and chains for the exercises that take both."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from partition_grader.chains import soft_start, starts
from partition_grader.chains.hard import HardModel, ladder
from partition_grader.spec import Args, HardCase
from partition_grader.strategies import bits
from partition_lab.engine.calls import Rows


def with_data(start: HardCase, ratio: float, *rest: float) -> HardCase:
    """(v, chains, W, b, c, *rest), with `ratio` data rows a chain, far from the chains' rows."""

    def case(rng: Generator) -> Args:
        chains, *model = start(rng)
        rows = 1 - chains.distinct
        rows[0] = 1  # so that every unit is on in some row
        return Rows(rows, max(round(ratio * chains.times), 1)), chains, *model, *rest

    return case


def fewer(model: HardModel, rows: int) -> HardModel:
    return replace(model, rows=rows)


def soft(*rest: float) -> HardCase:
    return with_data(soft_start, 1, *rest)


def certain(n: int, data: list[int], chains: list[int], *rest: float) -> HardCase:
    """(v, chains, W, b, c, *rest) on a ladder, whose rows have so many units lit."""

    def case(rng: Generator) -> Args:
        rows, *model = ladder(rng, n, data + chains, shuffled=False)
        return *np.split(rows, [len(data)]), *model, *rest

    return case


@st.composite
def drawn(draw: st.DrawFn, equal: bool, most: int = 3) -> Args:
    """(v, chains, W, b, c, k), with as many data rows as chains or with any number."""
    chains, W, b, c = draw(starts())
    rows = len(chains.distinct) if equal else draw(st.integers(1, 4))
    times = chains.times if equal else draw(st.sampled_from([300, 1]))
    return Rows(draw(bits((rows, len(b)))), times), chains, W, b, c, draw(st.integers(1, most))
