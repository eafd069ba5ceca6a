"""The exact laws of an RBM's Gibbs chains, and of the gradients that are read off them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.bounds import hoeffding
from partition_grader.chains.hard import HARD as HARD
from partition_grader.chains.hard import Start
from partition_grader.laws import binary_samples, difference, exactly, mean_of
from partition_grader.strategies import bits, distinct_rows, normal, rbms
from partition_lab.engine.calls import Array, Returns, Rows
from partition_lab.engine.cases import Check
from partition_lab.engine.probes import Link, Value
from partition_lab.engine.results import unpack

GRADIENT = ("dW", "db", "dc")
LINK = "link"
"""The topic of the checks that a gradient comes from the chains that were returned with it."""
Law = Callable[..., Sequence[Check]]


@st.composite
def starts(draw: st.DrawFn) -> Start:
    """(v, W, b, c) of any small size, with a few rows or with enough to show a gross error."""
    W, b, c = draw(rbms(most=4, sd=3.0))
    v = draw(bits((draw(st.integers(1, 3)), len(b))))
    return Rows(v, draw(st.sampled_from([1000, 1])) // len(v) or 1), W, b, c


def soft_start(rng: np.random.Generator) -> Start:
    """A few rows with weak weights, so that every unit is close to a fair coin."""
    W, b, c = (normal(rng, shape, 0.3) for shape in ((4, 3), (4,), (3,)))
    return Rows(distinct_rows(rng, 4, 4), 4), W, b, c


def point_law(v: Rows) -> Array:
    """For each distinct row, the law that puts all its mass on that row."""
    return np.eye(2 ** v.distinct.shape[1])[ref.state_index(v.distinct)]


def after(law: Array, W: Array, b: Array, c: Array, k: int) -> Array:
    return np.asarray(law @ np.linalg.matrix_power(ref.gibbs_transition(W, b, c), k))


def statistics(W: Array, c: Array) -> tuple[Array, Array, Array]:
    """The means of v h, v and h given each visible state: one row a state."""
    v = ref.all_states(len(W))
    h = ref.hidden_probabilities(v, W, c)
    return v[:, :, None] * h[:, None, :], v, h


def phase(law: Array, rows: int, W: Array, c: Array) -> list[Check]:
    """The statistics averaged over rows whose visible states follow `law`, one row of it a group.

    With hidden samples each term is a coin. Hidden means keep its mean and vary less.
    """
    means = (np.tensordot(law, table, 1) for table in statistics(W, c))
    return [
        mean_of(Value(part), m.mean(0), rows, variance=(m * (1 - m)).mean(0))
        for part, m in zip(GRADIENT, means, strict=True)
    ]


def data_phase(v: Rows, W: Array, c: Array) -> list[Check]:
    """The positive phase, in which only hidden samples vary. The rows may hold means too."""
    x, n = v.distinct, len(v)
    h = ref.hidden_probabilities(x, W, c)
    vh, spread = x[:, :, None] * h[:, None, :], h * (1 - h)
    return [
        mean_of(Value("dW"), vh.mean(0), n, variance=(x**2).T @ spread / len(x)),
        mean_of(Value("db"), x.mean(0), n, x.mean(0), x.mean(0)),
        mean_of(Value("dc"), h.mean(0), n, variance=spread.mean(0)),
    ]


def gradient_law(v: Rows, law: Array, chains: int, W: Array, c: Array) -> list[Check]:
    """The positive phase from v, minus the negative phase from chains that end in `law`."""
    phases = zip(GRADIENT, data_phase(v, W, c), phase(law, chains, W, c), strict=True)
    return [difference(Value(part, chains), plus, minus) for part, plus, minus in phases]


def widened(check: Check, slack: float) -> Check:
    return replace(check, low=check.low - slack, high=check.high + slack)


def link_law(v: Rows, law: Array, chains: int, W: Array, c: Array, part: str) -> list[Check]:
    """The gradient plus the statistics of the returned chains, which leaves the positive phase.

    Besides, each chain leaves a hidden mean minus its sample: centred, and absent from db.
    """
    tables, checks = statistics(W, c), []
    for name, table, plus in zip(GRADIENT, tables, data_phase(v, W, c), strict=True):
        probe, reach = Link(name, part, table), float(name != "db")
        variance = np.tensordot(law, table * (1 - table), 1).mean(0)
        rest = mean_of(probe, np.zeros_like(variance), chains, -reach, reach, variance)
        # A wrong answer's reading is random even where the right one is exact.
        noise = float(np.hypot(hoeffding(len(v)), hoeffding(chains)))
        checks.append(replace(widened(difference(probe, plus, rest, LINK), 1e-5), noise=noise))
    return checks


def sml_law(
    v: Rows, chains: Rows, W: Array, b: Array, c: Array, k: int, part: str = "new_chains"
) -> list[Check]:
    law = after(point_law(chains), W, b, c, k)
    return [
        *binary_samples(part, law, chains.times),
        *gradient_law(v, law, len(chains), W, c),
        *link_law(v, law, len(chains), W, c, part),
    ]


def or_certain(oracle: Callable[..., Any], returns: Returns, law: Law) -> Law:
    """`law`, except on the cases of `hard.ladder`, in which every draw is certain.

    Those have plain arrays for rows, and one right result.
    """

    def checks(*args: Any) -> Sequence[Check]:
        if isinstance(args[0], Rows):
            return law(*args)
        parts = unpack(oracle(*args, np.random.default_rng(0)), returns)
        return [exactly(name, value, rtol=1e-5, atol=1e-4) for name, value in parts.items()]

    return checks
