"""Estimates of Z1 / Z0 from log-weights, log w = log p~1(x) - log p~0(x)."""

import numpy as np

from .arrays import Array
from .scores import log_partition, softmax


def log_mean(log_x: Array) -> float:
    """The log of the mean of x, given the logs of x: (n,)."""
    return float(log_partition(log_x) - np.log(len(log_x)))


def estimate_log_z(log_w: Array, log_z0: float) -> float:
    """The log of Z0 times the mean weight. That product is unbiased for Z; its log is too low."""
    return float(log_z0 + log_mean(log_w))


def effective_sample_size(log_w: Array) -> float:
    """(sum of w)^2 / (sum of w^2), which lies between 1 and the number of weights."""
    return float(1 / np.sum(softmax(log_w) ** 2))


def bridge_log_ratio(log_w0: Array, log_w1: Array, log_r: float, n_updates: int) -> float:
    """Improve a guess at log(Z1 / Z0), from the log-weights of samples of p0 and of p1.

    Each update goes through the bridge p~0 p~1 / (r p~0 + p~1) of the latest r.
    """
    for _ in range(n_updates):
        from_base = log_mean(log_w0 - np.logaddexp(log_r, log_w0))
        from_target = log_mean(-np.logaddexp(log_r, log_w1))
        log_r = from_base - from_target
    return log_r
