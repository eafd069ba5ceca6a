"""Building blocks for a spec's `law`: the checks that a correct result must pass."""

import numpy as np
from numpy.typing import ArrayLike

from partition_grader.bounds import hoeffding, interval
from partition_grader.laws.from_oracle import Sampled
from partition_grader.laws.views import ROUGH, SPREAD, centre_of
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check
from partition_lab.engine.probes import (
    Agreement,
    Link,
    PeakMemory,
    Probe,
    SharesBelow,
    StateShares,
    Strays,
    Ties,
    UnitShares,
    Value,
)
from partition_reference import all_states

__all__ = [
    "Check",
    "Rows",
    "Sampled",
    "INDEPENDENCE",
    "ROUGH",
    "SPREAD",
    "centre_of",
    "exactly",
    "mean_of",
    "difference",
    "memory_within",
    "binary_samples",
    "Agreement",
    "Link",
    "SharesBelow",
    "StateShares",
    "Strays",
    "Ties",
    "UnitShares",
    "Value",
]

INDEPENDENCE = "independence"
"""The topic of the checks that rows do not depend on each other."""


def exactly(part: str, value: ArrayLike, rtol: ArrayLike = 1e-6, atol: ArrayLike = 1e-6) -> Check:
    value = np.asarray(value, float)
    slack = np.where(np.isfinite(value), np.add(atol, np.multiply(rtol, np.abs(value))), 0)
    return Check(Value(part), value, np.asarray(value - slack), np.asarray(value + slack))


def mean_of(
    probe: Probe,
    mean: ArrayLike,
    n: int,
    low: ArrayLike = 0.0,
    high: ArrayLike = 1.0,
    variance: ArrayLike | None = None,
    label: str = "",
) -> Check:
    """The probe reads an average of n independent draws in [low, high]."""
    bounds = interval(mean, n, low, high, variance)
    noise = float(np.max(np.subtract(high, low))) * hoeffding(n)
    return Check(probe, np.asarray(mean, float), *bounds, noise, label)


def difference(probe: Probe, plus: Check, minus: Check, label: str = "") -> Check:
    """The probe reads one checked quantity minus another, which need not be independent."""
    mean, low, high = plus.expected - minus.expected, plus.low - minus.high, plus.high - minus.low
    noise = float(np.hypot(plus.noise, minus.noise))
    return Check(probe, np.asarray(mean), np.asarray(low), np.asarray(high), noise, label)


def memory_within(limit: float) -> Check:
    return Check(PeakMemory(), np.asarray(0.0), np.asarray(-np.inf), np.asarray(float(limit)))


def binary_samples(
    part: str, law: Array, times: int, values: tuple[float, float] = (0.0, 1.0)
) -> list[Check]:
    """Row i of the part is an independent draw from `law[i % len(law)]`, a law over all states."""
    groups, units = len(law), law.shape[1].bit_length() - 1
    zero = np.asarray(0.0)
    checks = [
        Check(Strays(part, values), zero, zero - 1e-12, zero + 1e-12),
        mean_of(UnitShares(part, groups), law @ all_states(units), times),
    ]
    if times < 100:
        return checks
    checks.append(mean_of(StateShares(part, groups, units), law, times))
    same = np.mean(np.sum(law**2, axis=1))
    for lag in (1, times // 2):
        pairs = times // (2 * lag) * lag * groups
        checks.append(mean_of(Agreement(part, lag * groups), same, pairs, label=INDEPENDENCE))
    if groups % 2 == 0:  # neighbours, which start from different rows
        alike = np.mean(np.sum(law[0::2] * law[1::2], axis=1))
        checks.append(mean_of(Agreement(part, 1), alike, groups * times // 2, label=INDEPENDENCE))
    return checks
