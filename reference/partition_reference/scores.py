"""From scores to probabilities."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, floats
from .blocking import BLOCK, as_rows, blocks, combined_over_blocks


def normalize(scores: ArrayLike) -> Array:
    """p = scores / Z, for non-negative scores (n,) that are not all zero."""
    scores = floats(scores)
    scores = scores / np.abs(scores).max()  # so that the sum cannot overflow
    return scores / scores.sum()


def integrate_z(x: Array, p_tilde: Array) -> float:
    """The trapezoid rule for Z, from the values p_tilde (n,) at the increasing points x (n,)."""
    return float(np.diff(x) @ (p_tilde[:-1] + p_tilde[1:]) / 2)


@combined_over_blocks
@np.errstate(over="ignore", divide="ignore")  # infinities give the right limits
def log_partition(log_scores: Array) -> Array:
    """log Z = log sum exp(log_scores), over the last axis: (..., n) -> (...).

    Each row is shifted by its maximum, so its largest term is 1 and none can overflow.
    """
    top = log_scores.max(axis=-1)
    top[np.isinf(top)] = 0
    shifted = log_scores - top[:, None]
    return top + np.log(np.exp(shifted, out=shifted).sum(axis=-1))


@np.errstate(over="ignore")
def softmax(log_scores: ArrayLike) -> Array:
    """p = exp(log_scores) / Z, over the last axis: (..., n) -> (..., n)."""
    x, shape = as_rows(log_scores)
    result = np.empty(x.shape, x.dtype)
    for rows in blocks(len(x), BLOCK // shape[-1]):
        p = np.subtract(x[rows], x[rows].max(axis=-1, keepdims=True), out=result[rows])
        np.exp(p, out=p)
        p *= 1 / p.sum(axis=-1, keepdims=True)
    return result.reshape(shape)


def log_z_gradient(theta: Array, features: Array) -> Array:
    """grad log Z = E[features], where log p~ = features @ theta: (d,), (states, d) -> (d,)."""
    return softmax(features @ theta) @ features


def log_linear_gradient(theta: Array, features: Array, data: Array) -> Array:
    """The gradient of the mean log-likelihood, where log p~ = features @ theta.

    theta (d,), features (states, d), data (examples,) of rows of `features` -> (d,).
    """
    return features[data].mean(axis=0) - log_z_gradient(theta, features)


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


def summed_softplus(x: Array) -> Array:
    """softplus(x).sum(axis=-1), as the log of a product: logs are most of the time."""
    factors = 1 + np.exp(-np.abs(x))  # each at most 2, so a hundred cannot overflow
    products = np.multiply.reduceat(factors, np.arange(0, x.shape[-1], 100), axis=-1)
    return np.maximum(x, 0).sum(axis=-1) + np.log(products).sum(axis=-1)
