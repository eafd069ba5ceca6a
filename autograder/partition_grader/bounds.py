"""Concentration bounds: where the mean of independent draws lies, all but surely.

docs/judge.md derives the overall bound on failing a correct answer from these two constants.
"""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from partition_lab.engine.calls import Array

DELTA = 4e-14
"""The chance that a correct answer's mean falls outside one interval, counting both sides."""
MAX_COMPARISONS = 10_000
"""Random entries in one check, the search for a small example included. Each may use 2 DELTA."""
FLUKES = 6
"""Calls of a case in which rounding may tip a decision, so that the result is quite another."""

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


def second_count(first: Array, n: int) -> Array:
    """The most successes in n trials, given `first` in n others that have the same unknown chance.

    This is Fisher's exact test. Given both counts' total, the second is hypergeometric, and its
    tail is at most a geometric series. `FLUKES` more are allowed.
    """
    return np.asarray(_second_counts(n)[first] + FLUKES)


@cache
def _second_counts(n: int) -> Array:
    """For every first count from 0 to n, by bisection."""
    first = np.arange(n + 1)
    log_factorial = np.concatenate([[0], np.cumsum(np.log(np.arange(1, 2 * n + 1)))])

    def log_choose(k: Array, of: int) -> Array:
        return np.asarray(log_factorial[of] - log_factorial[k] - log_factorial[of - k])

    inside, outside = first, np.full(n + 1, n + 1)
    while np.any(unsettled := outside - inside > 1):
        x = (inside + outside) // 2
        chance = log_choose(x, n) + log_choose(first, n) - log_choose(x + first, 2 * n)
        ratio = (n - x) * first / ((x + 1) * (n - first + 1))
        far = unsettled & (chance - np.log1p(-ratio) <= -_LOG)
        inside, outside = np.where(far, inside, x), np.where(far, x, outside)
    return inside


def catoni(spread: float, n: int) -> tuple[float, float]:
    """For two samples of n draws that have one mean, and lie `spread` or less from a centre in root
    mean square: the reach of Catoni's influence, and how far their mean influences may differ."""
    return spread * float(np.sqrt(n / _LOG)), 2 * _LOG / n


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
