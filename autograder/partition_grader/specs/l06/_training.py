"""Training runs whose result is known: every draw is certain, or the parameters hardly move."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.bounds import interval
from partition_grader.chains import GRADIENT, after, gradient_law, point_law, sml_law, widened
from partition_grader.chains.hard import check_certain
from partition_grader.laws import binary_samples
from partition_grader.spec import Args, HardCase
from partition_grader.specs.l06._cases import certain
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check
from partition_lab.engine.probes import Link, Value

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
CERTAIN_RUNS = [verified(case) for case in _RUNS]


def training_law(
    data: Rows, chains: Rows, W: Array, b: Array, c: Array, k: int, rate: float, n_steps: int
) -> list[Check]:
    if n_steps == 1:
        checks = sml_law(data, chains, W, b, c, k, "chains")
    else:
        checks = _nearly_frozen(data, chains, W, b, c, k, rate, n_steps)
    starts = dict(zip(GRADIENT, (W, b, c), strict=True))
    return [
        _moved(check, starts[check.probe.part], rate * n_steps)
        if check.probe.part in starts
        else check
        for check in checks
    ]


def _nearly_frozen(
    data: Rows, chains: Rows, W: Array, b: Array, c: Array, k: int, rate: float, n_steps: int
) -> list[Check]:
    """Checks on the last chains and the mean gradient, for a rate so small that little moves.

    With frozen parameters the rows are independent, and each adds a mean over time in [0, 1].
    Couple the real run to that one. After t updates no parameter has moved by more than t * rate,
    and a sigmoid's slope is at most 1/4. So whatever the other rows do, a row's draws ever differ
    with a chance of at most `drift`, which also bounds the change in a hidden mean.
    """
    inputs = 2 * W.size + len(b) + len(c)  # terms in the inputs of one Gibbs step
    drift = rate * sum(range(n_steps)) * (k + 1) * inputs / 4
    strayed, strayed_data = (float(interval(drift, len(x))[1]) for x in (chains, data))
    laws = [after(point_law(chains), W, b, c, k * t) for t in range(1, n_steps + 1)]
    states = binary_samples("chains", laws[-1], chains.times)
    gradient = gradient_law(data, np.mean(laws, axis=0), len(chains), W, c)
    # Each share is a mean over at least half as many draws as a group has rows, less one.
    share = strayed * len(chains) / (chains.times // 2 - 1)
    return [
        *(widened(check, share) if check.random else check for check in states),
        *(widened(check, strayed + strayed_data + 2 * drift) for check in gradient),
    ]


def _moved(check: Check, start: Array, step: float) -> Check:
    """From a check on a gradient to one on `start + step * gradient`."""
    old, name = check.probe, check.probe.part.removeprefix("d")
    probe = Link(name, old.states, step * old.table) if isinstance(old, Link) else Value(name)
    expected, low, high = (start + step * x for x in (check.expected, check.low, check.high))
    rounding = 2e-7 * (1 + np.abs(start))  # as much as float32 loses
    return Check(probe, expected, low - rounding, high + rounding, step * check.noise, check.label)
