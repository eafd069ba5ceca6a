"""From scores to probabilities."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import BLOCK, Array, blocks, floats


def normalize(scores: ArrayLike) -> Array:
    """p = scores / Z, for non-negative scores (n,) that are not all zero."""
    scores = floats(scores)
    scores = scores / np.abs(scores).max()  # so that the sum cannot overflow
    return scores / scores.sum()


@np.errstate(over="ignore", divide="ignore")  # infinities give the right limits
def log_partition(log_scores: ArrayLike) -> Array:
    """log Z = log sum exp(log_scores), over the last axis: (..., n) -> (...).

    Each row is shifted by its maximum, so its largest term is 1 and none can overflow.
    """
    x, shape = _as_rows(log_scores)
    log_z = np.empty(len(x), x.dtype)
    for rows in blocks(len(x), BLOCK // shape[-1]):
        top = x[rows].max(axis=1)
        top[np.isinf(top)] = 0
        z = sum(_sum_exp(x[rows, part] - top[:, None]) for part in blocks(shape[-1], BLOCK))
        log_z[rows] = top + np.log(z)
    return log_z.reshape(shape[:-1])[()]


@np.errstate(over="ignore")
def softmax(log_scores: ArrayLike) -> Array:
    """p = exp(log_scores) / Z, over the last axis: (..., n) -> (..., n)."""
    x, shape = _as_rows(log_scores)
    result = np.empty(x.shape, x.dtype)
    for rows in blocks(len(x), BLOCK // shape[-1]):
        p = np.subtract(x[rows], x[rows].max(axis=1, keepdims=True), out=result[rows])
        np.exp(p, out=p)
        p *= 1 / p.sum(axis=1, keepdims=True)
    return result.reshape(shape)


def log_z_gradient(theta: Array, features: Array) -> Array:
    """grad log Z = E[features], where log p~ = features @ theta: (d,), (states, d) -> (d,)."""
    return softmax(features @ theta) @ features


@np.errstate(over="ignore")  # exp(-x) = inf gives 0, which is right
def sigmoid(x: ArrayLike) -> Array:
    """1 / (1 + exp(-x))."""
    y = np.asarray(-floats(x))  # one new array, then each step in place
    np.exp(y, out=y)
    y += 1
    return np.divide(1, y, out=y)[()]


def softplus(x: ArrayLike) -> Array:
    """log(1 + exp(x))."""
    x = floats(x)
    y = np.asarray(x.clip(-np.inf, 40))  # beyond 40, softplus(x) is x to the last bit
    np.exp(y, out=y)
    np.log1p(y, out=y)
    return np.maximum(x, y, out=y)[()]


def _sum_exp(terms: Array) -> Array:
    """The sum of exp(terms) in each row. It overwrites the terms."""
    return np.exp(terms, out=terms).sum(axis=1)


def _as_rows(log_scores: ArrayLike) -> tuple[Array, tuple[int, ...]]:
    """The scores as a matrix with one row for each sum, and the shape they came in."""
    x = floats(log_scores)
    if x.ndim == 0 or x.shape[-1] == 0:
        raise ValueError(f"the last axis needs at least one score, but the shape is {x.shape}")
    return x.reshape(-1, x.shape[-1]), x.shape
