"""The paths on which AIS is tested."""

from dataclasses import dataclass

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from partition_grader.spec import Args, Inputs
from partition_grader.specs.l10._ais_law import atoms
from partition_grader.strategies import normal, nudged, rbms, reals


@dataclass(frozen=True)
class HardPath:
    """An RBM and a base, found by hill climbing on the exact gap to the nearest mistake."""

    W: list[list[float]]
    b: list[float]
    c: list[float]
    b0: list[float]
    betas: list[float]
    n_runs: int

    def __call__(self, rng: np.random.Generator) -> Args:
        """The arguments, with the units shuffled and the numbers nudged."""
        i, j = rng.permutation(len(self.b)), rng.permutation(len(self.c))
        model = (
            np.array(self.W)[i][:, j],
            np.take(self.b, i),
            np.take(self.c, j),
            np.take(self.b0, i),
        )
        return *(nudged(rng, x, 0.03) for x in model), np.array(self.betas, float), self.n_runs


# fmt: off
ONE_LINK = HardPath([[1.5, -1], [-2, 0.5], [0.7, 1.2]],
                    [-1.5, 1, -0.6], [0.5, -1], [1.2, -1.4, 0.5], [0, 1], 4_000)
FAR_BASE = HardPath([[-1, 2, 0.5], [1.5, -2.5, 1]],
                    [2, -1], [-1, 0.5, 1.5], [-0.7, 2], [0, 1], 4_000)
SENSITIVE_MOVE = HardPath([[-0.2, 6.5], [8, -0.8], [7.9, 1.9]],
                          [-6.5, 0.1, -3], [-2.4, -2.8], [7.2, -7.1, -5.9], [0, 0.7, 1], 12_000)
LIGHT_TAIL = HardPath([[-2, 4.6, -8], [1.5, 3.2, 0.6]],  # so that log_z has a narrow interval
                      [2.5, -3.2], [-1.9, -4.6, -0.6], [-0.8, -0.4], [0, 0.2, 0.55, 1], 8_000)
LONG = HardPath([[-2.6, -7.5, -1.4], [-2.7, 7.4, -8], [-7.6, -4.2, 1.5]],
                [2.2, 5.1, -6.3], [1, -0.9, 1.6], [-2.8, -5.8, 1.2], [0, 0.15, 0.4, 0.7, 1], 4_000)
# fmt: on


def equal_weights(rng: np.random.Generator) -> Args:
    """Only the hidden biases change along this path, so every run's weight is known exactly."""
    b, c = normal(rng, 4), np.round(rng.uniform(1, 3, 2), 2)
    return np.zeros((4, 2)), b, c, b.copy(), np.array([0, 0.1, 0.3, 0.6, 1]), 3


def certain_start(rng: np.random.Generator) -> Args:
    """The base has one state, all but surely, so the estimate is known and is not the truth."""
    b0 = rng.permutation([40.0, -40.0, -40.0])
    return normal(rng, (3, 2), 0.3), normal(rng, 3, 0.5), normal(rng, 2), b0, np.array([0.0, 1]), 3


def one_flip(rng: np.random.Generator, bias: float, n_runs: int) -> Args:
    """A unit is off in the base and on after any move, so only runs that stay put are wrong."""
    b0, b = np.array([-bias, bias]), nudged(rng, [3 * bias + 4, bias + 3], 0.3)
    return normal(rng, (2, 3), 0.3), b, normal(rng, 3), b0, np.array([0, 0.5, 0.75, 1]), n_runs


def many_starts(rng: np.random.Generator) -> Args:
    """Independent runs seldom tie here, whatever else is wrong with them."""
    model = (normal(rng, shape, sd) for shape, sd in (((7, 2), 1), (7, 0.5), (2, 1), (7, 0.2)))
    return *model, np.array([0.0, 1]), 4_000


def soft(rng: np.random.Generator) -> Args:
    b0, betas = normal(rng, 4, 0.2), np.array([0, 0.5, 1])
    return normal(rng, (4, 3), 0.3), b0 + [0.1, 0.2, 0.4, 0.8], normal(rng, 3), b0, betas, 8


@st.composite
def cases(draw: st.DrawFn, *schedules: list[float]) -> Args:
    W, b, c = draw(rbms(most=3))
    betas = np.array(draw(st.sampled_from(schedules)), float)
    b0 = draw(reals(len(b)))
    # Whole numbers can make all weights equal by chance, and then no random mistake is recognised.
    assume(np.ptp(atoms(W, b, c, b0, betas)[0]) > 1e-6)
    return W, b, c, b0, betas, draw(st.sampled_from([1000, 1]))


# Every aspect has a case with a move, since without moves this is no annealing at all.
DIRECT = Inputs(
    cases([0, 1]), examples=3, hard=[ONE_LINK, FAR_BASE, lambda rng: one_flip(rng, 12.0, 2000)]
)
INDEPENDENT = Inputs(hard=[equal_weights, many_starts, lambda rng: one_flip(rng, 42.0, 3)])
ANNEALED = Inputs(
    cases([0, 0.5, 1], [0, 0.1, 0.4, 1]),
    examples=3,
    hard=[equal_weights, certain_start, SENSITIVE_MOVE, LIGHT_TAIL, LONG],
)
