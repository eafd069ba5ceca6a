"""The cases that test an RBM's sampler hardest."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from partition_grader.strategies import distinct_rows, normal, nudged
from partition_lab.engine.calls import Array, Rows
from partition_reference import all_states

Start = tuple[Rows, Array, Array, Array]
MARGIN = 40
"""A draw whose input is this far from zero goes the unlikely way once in e^40 times."""


@dataclass(frozen=True)
class HardModel:
    """An RBM and its start rows, found by hill climbing on the exact gap to the nearest mistake."""

    W: list[list[float]]
    b: list[float]
    c: list[float]
    v: list[list[int]]
    rows: int

    def __call__(self, rng: Generator) -> Start:
        """(v, W, b, c), with the units shuffled and the numbers nudged."""
        i, j = rng.permutation(len(self.b)), rng.permutation(len(self.c))
        W, b, c = np.array(self.W)[i][:, j], np.array(self.b)[i], np.array(self.c)[j]
        W, b, c = (nudged(rng, x, 0.02) for x in (W, b, c))
        v = rng.permutation(np.array(self.v, float))[:, i]
        return Rows(v, self.rows // len(v)), W, b, c


# fmt: off
HARD = {  # by the number of steps: they show one step more or less, and a change of temperature
    1: HardModel([[0, 0.1, 0], [5.5, -6.8, -8.5], [-0.2, -0.1, 0.1], [0.1, -8.9, -0.5]],
                 [-2, -1.5, -2.6, 1.3], [-3.2, 4.4, 6.4], [[1, 1, 0, 0], [0, 1, 0, 1]], 24_000),
    2: HardModel([[-0.7, 7.9, -6.6, 7.9], [-0.3, -8.3, -0.1, 0], [9, -2.6, 0, 0]],
                 [4, 2.6, -6.8], [-2.2, -2.8, 2.4, -2.3], [[0, 0, 1], [0, 1, 1]], 12_000),
    3: HardModel([[0.2, -11.8, -0.5], [-11.8, 2.2, 12], [0.3, -12, -0.3], [6.6, 1.4, -0.1]],
                 [9.6, -7.3, 9.7, 1.7], [2.7, 4.2, -9.4], [[0, 1, 0, 0], [0, 1, 0, 1]], 7_000),
    4: HardModel([[0, -12, -9.9, 0], [8.8, -3.1, 7.8, 9.4], [0.2, 3.1, 7.7, 0.1]],
                 [2.2, -4.1, -2.4], [-2.5, 4.6, -2.9, -2.6], [[1, 0, 0], [1, 0, 1]], 6_500),
}
# One step in which every weight and bias matters, and so does the joint law of each layer.
DENSE = HardModel([[-2.5, 4.1, 3.4], [3.8, -6, 6], [4.2, 5.8, -6], [6, -5.6, -6]],
                  [-1.7, -2.1, -2.4, -0.7], [-6, -2.5, 2.1],
                  [[1, 0, 1, 1], [0, 1, 1, 0], [1, 0, 0, 1]], 9_000)

# The same for chains that start uniformly at random, where v is only the data.
HARD_UNIFORM = {
    1: HardModel([[-0.3, -0.4, -0.4], [7.1, 7.1, 7], [0.1, 0.2, 0.4], [-0.5, -0.5, -0.6]],
                 [-2, -4.1, -1.8, -3.3], [-9, -9, -9], [[1, 0, 1, 1], [1, 1, 0, 1]], 24_000),
    2: HardModel([[0, 0.3, -0.1, -0.1], [-0.3, -12, 0.4, -0.4], [-7.4, 5.2, 11.8, -7.6]],
                 [-2.1, 0.9, 12], [2.4, -2.3, -2.4, 2.5], [[1, 1, 0], [1, 0, 1]], 12_000),
    3: HardModel([[-6.8, -0.5, 0.6], [1, 12, -10.1], [1.7, -0.2, 0.2], [-12, 0, -0.1]],
                 [-8.3, 5.6, -3.1, 2.1], [0.2, -1.9, 2], [[0, 0, 0, 1], [0, 1, 0, 1]], 9_000),
    4: HardModel([[-1.4, -0.5, -5.3, -11.3], [-1.3, 12, 0.1, 0.3], [-7.3, -8.4, 0.8, -12]],
                 [4.7, -2.1, -8.1], [-7.1, -7.2, -3.6, 9.5], [[0, 0, 1], [1, 0, 0]], 8_000),
}
DENSE_UNIFORM = HardModel([[5.8, -6, 4.7], [6, -4.8, -4.7], [5.3, 4.8, -5.3], [-5.5, -4.6, -4.5]],
                          [-3.2, 3.3, -5.2, 3.1], [-6, 4.4, 4.7],
                          [[1, 1, 0, 0], [0, 0, 1, 1], [0, 1, 0, 0]], 18_000)
# fmt: on


def balanced(rng: Generator, n: int, m: int, rows: int = 1000) -> Start:
    """A random model of a given shape, in which no unit is stuck on or off."""
    W = normal(rng, (n, m), 2.5)
    b, c = (np.round(normal(rng, len(x), 0.5) - x / 2, 2) for x in (W.sum(1), W.sum(0)))
    return Rows(distinct_rows(rng, 2, n), rows // 2), W, b, c


def square(rng: Generator) -> Start:
    """A model whose transpose fits every shape, and turns the states the other way round.

    Some inputs lie between 0 and 1, where they could be taken for probabilities.
    """
    v, W, b, c = balanced(rng, 3, 3, 7000)
    W = np.round(W / 40 + 5 * np.roll(np.eye(3), 1, axis=1), 2)
    return v, W, np.round(b / 40 - 2, 2), np.round(c / 40 - 4.5, 2)


def check_certain(W: Array, b: Array, c: Array) -> None:
    """Make sure that every conditional of the model is within e^-MARGIN of 0 or 1."""
    inputs = all_states(len(b)) @ W + c, all_states(len(c)) @ W.T + b
    if min(np.abs(x).min() for x in inputs) < MARGIN:
        raise ValueError("a case that should be certain leaves a draw to chance")


def ladder(
    rng: Generator, n: int, lit: list[int], source: bool = False, shuffled: bool = True
) -> tuple[Array, Array, Array, Array]:
    """(v, W, b, c) with certain draws. The units form a path, along which "on" spreads.

    Row r has its first `lit[r]` units on, and gains one a step, so its state counts the steps.
    With a `source`, the first unit is always on, so that n steps turn any row all on.
    """
    W = 90 * (np.eye(n, n - 1) + np.eye(n, n - 1, -1))
    b, c = np.full(n, -45.0), np.full(n - 1, -45.0)
    b[0] += 90 * source
    v = 1.0 * (np.arange(n) < np.array(rng.permutation(lit) if shuffled else lit)[:, None])
    i, j = rng.permutation(n), rng.permutation(n - 1)
    W, b, c = (np.round(x + rng.uniform(-0.3, 0.3, x.shape), 1) for x in (W[i][:, j], b[i], c[j]))
    check_certain(W, b, c)
    return v[:, i], W, b, c
