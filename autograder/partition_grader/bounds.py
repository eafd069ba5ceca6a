"""Concentration bounds: where the mean of independent draws lies, all but surely.

docs/judge.md derives the overall bound on failing a correct answer from these two constants.
"""

import numpy as np
from numpy.typing import ArrayLike

from partition_lab.engine.calls import Array

DELTA = 4e-14
"""The chance that a correct answer's mean falls outside one interval, counting both sides."""
MAX_COMPARISONS = 10_000
"""Random entries in one check, the search for a small example included. Each may use 2 DELTA."""

_LOG = float(np.log(2 / DELTA))
_ROUNDING = 1e-6


def interval(
    mean: ArrayLike,
    n: int,
    low: ArrayLike = 0.0,
    high: ArrayLike = 1.0,
    variance: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """Bounds on the average of n independent draws in [low, high], whose means average to `mean`.

    It is Chernoff's interval. Given the draws' average `variance`, each end is Bernstein's
    where that is tighter.
    """
    mean, low, high = np.asarray(mean, float), np.asarray(low, float), np.asarray(high, float)
    span = high - low
    p = np.clip((mean - low) / np.where(span > 0, span, 1), 0, 1)
    below, above = span * _chernoff(np.stack([1 - p, p]), n)
    if variance is not None:
        reach = span * _LOG / (3 * n)
        bernstein = reach + np.sqrt(reach**2 + 2 * np.maximum(variance, 0) * _LOG / n)
        below, above = np.minimum(below, bernstein), np.minimum(above, bernstein)
    slack = _ROUNDING * np.maximum(span, np.abs(mean))
    return np.asarray(mean - below - slack), np.asarray(mean + above + slack)


def hoeffding(n: int) -> float:
    """The half-width that holds for any draws in [0, 1]. Chernoff's is never wider."""
    return float(np.sqrt(_LOG / (2 * n)))


def _chernoff(p: Array, n: int) -> Array:
    """The least t with n KL(p + t, p) >= log(2 / DELTA), rounded up by bisection."""
    p = np.clip(p, 1e-300, 1 - 1e-15)
    inside, outside = p, np.minimum(1, p + hoeffding(n))
    with np.errstate(all="ignore"):
        for _ in range(12):
            q = (inside + outside) / 2
            far = n * (q * np.log(q / p) + (1 - q) * np.log((1 - q) / (1 - p))) >= _LOG
            inside, outside = np.where(far, inside, q), np.where(far, q, outside)
    return np.asarray(outside - p)
