"""From scores to probabilities."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, floats


def normalize(scores: ArrayLike) -> Array:
    """p = scores / Z, for non-negative scores (n,) that are not all zero."""
    scores = floats(scores)
    return scores / scores.sum()


def log_partition(log_scores: ArrayLike) -> Array:
    """log Z = log sum exp(log_scores), over the last axis: (..., n) -> (...)."""
    x = floats(log_scores)
    top = x.max(axis=-1, keepdims=True)
    top[np.isinf(top)] = 0
    with np.errstate(divide="ignore"):
        return top[..., 0] + np.log(np.exp(x - top).sum(axis=-1))


def softmax(log_scores: ArrayLike) -> Array:
    """p = exp(log_scores) / Z, over the last axis: (..., n) -> (..., n)."""
    x = floats(log_scores)
    p = np.exp(x - x.max(axis=-1, keepdims=True))
    return p / p.sum(axis=-1, keepdims=True)


def log_z_gradient(theta: Array, features: Array) -> Array:
    """grad log Z = E[features], where log p~ = features @ theta: (d,), (states, d) -> (d,)."""
    return softmax(features @ theta) @ features


def sigmoid(x: ArrayLike) -> Array:
    """1 / (1 + exp(-x))."""
    with np.errstate(over="ignore"):  # exp(-x) = inf gives 0, which is right
        return 1 / (1 + np.exp(-floats(x)))


def softplus(x: ArrayLike) -> Array:
    """log(1 + exp(x))."""
    x = floats(x)
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))
