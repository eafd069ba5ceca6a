"""The cases of a Gibbs sweep, and its exact law.

Any order of updates passes the checks on DRAW and on EQUILIBRIUM, and every order but the right one
gives the same reading on ORDER. So even an order drawn afresh in each call gets its hint.
"""

from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.laws import binary_samples, mean_of
from partition_grader.spec import Args, HardCase
from partition_grader.specs._machines import machine, symmetric
from partition_grader.strategies import bits, boltzmann_machines, distinct_rows, nudged
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check
from partition_lab.engine.probes import SharesBelow, StateShares, UnitShares

PART, DRAW, EQUILIBRIUM, ORDER = "s_new", "draw", "equilibrium", "order"
PIN = 30.0  # a bias that keeps its unit as it is
DOMINOES = 8
EQUILIBRIUM_ROWS = 8  # only `at_equilibrium` lists so many


@dataclass(frozen=True)
class HardModel:
    """A machine and its start rows, found by hill climbing on the exact gap to the nearest mistake.

    Those were a 20% change of temperature, a skipped unit, a swapped pair and a second sweep.
    """

    upper: list[float]
    b: list[float]
    s: list[list[int]]
    rows: int

    def __call__(self, rng: np.random.Generator) -> Args:
        upper, b = (nudged(rng, x, 0.03) for x in (self.upper, self.b))
        s = rng.permutation(np.array(self.s, float))
        return Rows(s, self.rows // len(s)), symmetric(upper, len(b)), b


# fmt: off
HARD = [
    HardModel([-2, 0.6, 3.1], [-0.1, -2.1, -2.1], [[1, 1, 0], [0, 1, 1]], 1_900),
    HardModel([-5, -0.3, -0.7, -1.8, -0.2, 0.8], [3.1, 4, 4, 1.6],
              [[1, 0, 0, 1], [1, 1, 1, 0]], 12_000),
    HardModel([-2.3, 4.9, -1.4, 4.6, 2.1, -2.2, 4.7, -1.3, -2.6, -6], [-2.3, -0.2, -2.1, 8.6, -4.4],
              [[1, 0, 1, 1, 1], [0, 0, 0, 0, 1]], 16_000),
]
# fmt: on


@st.composite
def starts(draw: st.DrawFn) -> Args:
    """(s, W, b) of any small size, with a few rows or with enough to show a gross error."""
    W, b = draw(boltzmann_machines(most=4, sd=3.0))
    s = draw(bits((draw(st.integers(1, 3)), len(b))))
    return Rows(s, draw(st.sampled_from([900, 1])) // len(s) or 1), W, b


def square(rng: np.random.Generator) -> Args:
    """As many rows as units, and weak weights, so that every unit is close to a fair coin."""
    return Rows(distinct_rows(rng, 4, 4), 1), *machine(rng, 4, 0.1)


def one_pinned(rng: np.random.Generator) -> Args:
    """The smallest machine in which a unit has both a bias and a neighbour to listen to."""
    weight, bias = nudged(rng, [3, -1.5], 0.1)
    return Rows(np.array([[0.0, 1], [1, 1]]), 900), symmetric(weight, 2), np.array([bias, PIN])


def two_pinned(pinned: list[int], rows: int) -> HardCase:
    """Two of six units stay on. The others are joined only to them, so the order cannot matter."""

    def draw(rng: np.random.Generator) -> Args:
        loose, W, b = np.delete(np.arange(6), pinned), np.zeros((6, 6)), np.full(6, PIN)
        W[np.ix_(pinned, list(loose))] = nudged(rng, [[1, 2, -2.5, -1], [2, -0.5, 0.5, 2]], 0.03)
        b[loose] = [-1.4, -1.3, 1.6, -2.6]
        s = np.ones((2, 6))
        s[:, loose] = [[0, 1, 0, 1], [1, 0, 1, 0]]
        return Rows(s, rows // 2), W + W.T, b

    return draw


def at_equilibrium(*shares: int) -> HardCase:
    """Two units, and rows that hold each state in proportion to its probability."""

    def draw(rng: np.random.Generator) -> Args:
        counts = np.array(shares) + (np.array(shares) > 1) * rng.integers(0, 2, 4)
        a00, a01, a10, a11 = np.log(counts)
        W, b = symmetric(a11 + a00 - a01 - a10, 2), np.array([a10 - a00, a01 - a00])
        return Rows(np.repeat(ref.all_states(2), counts, axis=0), 400), W.round(2), b.round(2)

    return draw


def dominoes(rng: np.random.Generator) -> Args:
    """A unit turns on if a neighbour is on. Only index order carries that to the end."""
    push = float(rng.integers(11, 16))
    W = 2 * push * (np.eye(DOMINOES, k=1) + np.eye(DOMINOES, k=-1))
    return Rows(np.zeros((1, DOMINOES)), 1_700), W, np.append(push, np.full(DOMINOES - 1, -push))


def sweep_law(s: Rows, W: Array, b: Array) -> list[Check]:
    """The law of each row's sweep, under the topic of the kind of case that it is."""
    law = ref.boltzmann_sweep_transition(W, b)[ref.state_index(s.distinct)]
    checks = binary_samples(PART, law, s.times)
    if PIN in b:  # all rows have one law here, and pooling them shows a smaller error
        pooled = mean_of(UnitShares(PART, 1), [law.mean(0) @ ref.all_states(len(b))], len(s))
        return [replace(check, label=check.label or DRAW) for check in [*checks, pooled]]
    # Outside those cases rows agree more or less often under any wrong law, independent or not.
    checks = [replace(check, label="") for check in checks]
    if len(s.distinct) >= EQUILIBRIUM_ROWS:
        return [mean_of(StateShares(PART, 1, len(b)), [law.mean(0)], len(s), label=EQUILIBRIUM)]
    if len(b) == DOMINOES:
        last = np.eye(DOMINOES)[-1:]  # no entry is below 0, so only the last column is read
        off = last * (1 - law @ ref.all_states(DOMINOES))
        return [mean_of(SharesBelow(PART, last / 2), off, len(s), label=ORDER), *checks[:2]]
    if len(s) >= 2000:  # here a random order makes the units' shares jump, as shared noise would
        return [check for check in checks if not isinstance(check.probe, UnitShares)]
    return checks
