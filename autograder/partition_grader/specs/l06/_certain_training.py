"""Training runs with a large rate in which every draw is certain, so that one result is right."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.chains.hard import check_certain
from partition_grader.spec import Args, HardCase
from partition_grader.specs.l06._cases import certain

UNIT = 45


@dataclass(frozen=True)
class Certain:
    """A run in which a stale W, b, c or phase changes the result, and no exp(-E) overflows.

    In units of UNIT, weights and updates are even and biases odd, so that no input is near zero,
    even on the path of a wrong answer.
    """

    data: list[list[int]]
    chains: list[list[int]]
    W: list[list[int]]
    b: list[int]
    c: list[int]
    k: int
    n_steps: int

    def __call__(self, rng: Generator) -> Args:
        i, j = rng.permutation(len(self.b)), rng.permutation(len(self.c))
        rows = (np.array(x, float)[:, i] for x in (self.data, self.chains))
        model = np.array(self.W)[i][:, j], np.array(self.b)[i], np.array(self.c)[j]
        nudged = (np.round(UNIT * x + rng.uniform(-0.5, 0.5, x.shape), 1) for x in model)
        return *rows, *nudged, self.k, 4.0 * UNIT, self.n_steps


def verified(case: HardCase) -> HardCase:
    """The same case, with the margin of every model along the way checked."""

    def checked(rng: Generator) -> Args:
        data, chains, W, b, c, k, rate, n_steps = args = case(rng)
        for _ in range(n_steps):
            check_certain(W, b, c)
            (W, b, c), chains = ref.train_sml(data, chains, W, b, c, k, rate, 1, rng)
        return args

    return checked


# fmt: off
_RUNS: list[HardCase] = [
    Certain([[0, 0, 1], [0, 1, 0]], [[0, 0, 0]],
            [[-2, 4], [2, -4], [-2, 4]], [1, -3, 3], [1, 3], k=1, n_steps=3),
    Certain([[0, 1, 1], [1, 0, 0]], [[0, 0, 1], [1, 1, 1]],
            [[4, 4], [0, 4], [-4, 2]], [3, -1, 1], [1, -3], k=2, n_steps=4),
    certain(8, [3, 8, 0], [1, 2], 1, 0.004, 30),  # long, and every update counts
    certain(8, [2, 5], [0, 1, 3], 5, 0.05, 2),
]
# fmt: on
CERTAIN = [verified(case) for case in _RUNS]
