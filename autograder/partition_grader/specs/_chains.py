"""The exact laws of an RBM's Gibbs chains, and the cases that test a sampler hardest."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.laws import difference, mean_of
from partition_grader.strategies import bits, distinct_rows, normal, rbms
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check
from partition_lab.engine.probes import Value

GRADIENT = ("dW", "db", "dc")
Start = tuple[Rows, Array, Array, Array]


@dataclass(frozen=True)
class HardModel:
    """An RBM and its start rows, found by hill climbing on the exact gap to the nearest mistake."""

    W: list[list[float]]
    b: list[float]
    c: list[float]
    v: list[list[int]]
    rows: int

    def __call__(self, rng: np.random.Generator) -> Start:
        """(v, W, b, c), with the units shuffled and the numbers nudged."""
        i, j = rng.permutation(len(self.b)), rng.permutation(len(self.c))
        W, b, c = np.array(self.W)[i][:, j], np.array(self.b)[i], np.array(self.c)[j]
        W, b, c = (np.round(x + normal(rng, x.shape, 0.03), 2) for x in (W, b, c))
        v = rng.permutation(np.array(self.v, float))[:, i]
        return Rows(v, self.rows // len(v)), W, b, c


# fmt: off
HARD = {  # by the number of steps
    1: HardModel([[-0.4, -1, 0.2], [-3.8, -5.3, 5.2], [0.2, -0.2, 0.1], [1.4, 1.1, -0.9]],
                 [0.1, 0.1, 1.9, -0.6], [1.5, 2.3, -2.4],
                 [[1, 1, 0, 1], [0, 1, 1, 1], [0, 1, 0, 1]], 24_000),
    2: HardModel([[-5.8, 1.9, 1.4], [5.8, 1.1, 0.6], [-6, -1, -0.8], [-0.2, 6, -6]],
                 [0.5, -3.4, 3.1, 2.6], [7.3, -3.2, 1.7],
                 [[1, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 0]], 12_000),
    3: HardModel([[3.6, -1.8, 1.5, -5.2], [5.7, -3.9, -6, -0.2], [-3.8, -6, 2.8, 4.5]],
                 [-0.4, 1.6, 3.3], [-0.6, 8.7, 1.9, 7.5],
                 [[1, 1, 0], [0, 1, 0], [0, 1, 1]], 9_000),
    4: HardModel([[5.8, -1.5, 0.1], [6, 5.5, 0.6], [-3.4, 1.8, -6], [-2.5, -1.8, -5.6]],
                 [-3, -8.2, 5.3, 5.5], [-4.1, -2.1, 2.7],
                 [[1, 0, 0, 0], [1, 1, 0, 0], [0, 1, 0, 0]], 9_000),
}
# fmt: on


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
    dW, db, dc = phase(point_law(v), len(v), W, c)
    return [dW, mean_of(db.probe, db.expected, len(v), db.expected, db.expected), dc]


def gradient_law(v: Rows, law: Array, chains: int, W: Array, c: Array) -> list[Check]:
    """The positive phase from v, minus the negative phase from chains that end in `law`."""
    phases = zip(GRADIENT, data_phase(v, W, c), phase(law, chains, W, c), strict=True)
    return [difference(Value(part, chains), plus, minus) for part, plus, minus in phases]
