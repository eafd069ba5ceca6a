"""The law of `train_sml`, in the cases where it is known although the updates are dependent."""

import numpy as np

from partition_grader.bounds import interval
from partition_grader.chains import (
    GRADIENT,
    after,
    gradient_law,
    point_law,
    sml_law,
    widened,
)
from partition_grader.laws import binary_samples
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check
from partition_lab.engine.probes import Link, Value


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
