"""Score matching and its relatives. Here "score" means the gradient of log p with respect to x."""

import numpy as np

from .arrays import Array
from .scores import sigmoid, softmax


def mixture_score(x: Array, means: Array, weights: Array, sd: float) -> Array:
    """The score of p~(x) = sum_j weights[j] exp(-|x - means[j]|^2 / (2 sd^2)).

    x (rows, d), means (m, d), weights (m,) -> (rows, d).
    """
    distances = np.sum((x[:, None] - means) ** 2, axis=2)
    shares = softmax(np.log(weights) - distances / (2 * sd**2))
    return (shares @ means - x) / sd**2


def score_matching_loss(s: Array, jacobian: Array) -> float:
    """The mean of |s|^2 / 2 + trace(jacobian): (rows, d), (rows, d, d) -> a number."""
    return float(np.mean(np.sum(s**2, axis=1) / 2 + np.trace(jacobian, axis1=1, axis2=2)))


def fit_score_matching(slopes: Array, curvatures: Array, ridge: float) -> Array:
    """The theta that minimises the score matching loss plus ridge |theta|^2 / 2.

    With log p~ = features(x) @ theta, `slopes` and `curvatures` hold each feature's first and
    second derivative along each axis: (rows, d, m) -> (m,).
    """
    return _minimiser(slopes, curvatures.sum(axis=1).mean(axis=0), ridge)


def fit_denoising(x: Array, x_noisy: Array, slopes: Array, sigma: float, ridge: float) -> Array:
    """The theta that minimises mean |s(x_noisy) - target|^2 / 2 + ridge |theta|^2 / 2.

    x and x_noisy (rows, d), slopes (rows, d, m) taken at x_noisy -> (m,).
    """
    target = (x - x_noisy) / sigma**2
    return _minimiser(slopes, -np.tensordot(target, slopes, 2) / len(x), ridge)


def ratio_matching_loss(x: Array, W: Array, b: Array) -> float:
    """The squared chance of each unit's other value, given the rest: sum on units, mean on rows."""
    gain_of_flip = (1 - 2 * x) * (x @ W + b)
    return float(np.mean(np.sum(sigmoid(gain_of_flip) ** 2, axis=1)))


def _minimiser(slopes: Array, b: Array, ridge: float) -> Array:
    """The minimum of mean |slopes @ theta|^2 / 2 + b . theta + ridge |theta|^2 / 2."""
    G = slopes.reshape(-1, len(b))
    return -np.linalg.solve(G.T @ G / len(slopes) + ridge * np.eye(len(b)), b)
