"""Correct answers to lesson 01, written in different ways."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import scipy.integrate
import scipy.special


def normalize_with_fractions(scores):
    total = sum(map(Fraction, scores))
    return [Fraction(score) / total for score in scores]


def normalize_through_logs(scores):
    print("normalising", scores)
    return scipy.special.softmax(np.log(scores))


def log_partition_by_loop(x):
    if x.ndim > 1:
        return [log_partition_by_loop(row) for row in x]
    return max(x) + math.log(math.fsum(math.exp(a - max(x)) for a in x))


def softmax_with_decimals(x):
    if x.ndim > 1:
        return [softmax_with_decimals(row) for row in x]
    scores = [Decimal(a).exp() for a in x]
    return [score / sum(scores) for score in scores]


def softmax_in_a_copy(x):
    x = np.array(x)
    x -= x.max(-1)[..., np.newaxis]
    np.exp(x, out=x)
    x /= x.sum(-1)[..., np.newaxis]
    return x


def integrate_by_loop(x, p):
    return sum((x[i + 1] - x[i]) * (p[i] + p[i + 1]) for i in range(len(x) - 1)) / 2


def integrate_by_point_weights(x, p):
    edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
    return np.diff(edges) @ p


RIGHT = {
    "normalize": [
        normalize_with_fractions,
        normalize_through_logs,
        lambda s: tuple(s * (1 / np.linalg.norm(s, 1))),
    ],
    "log_partition": [
        log_partition_by_loop,
        lambda x: scipy.special.logsumexp(x, axis=-1),
        lambda x: np.logaddexp.reduce(x, axis=-1),
        lambda x: np.apply_along_axis(scipy.special.logsumexp, -1, x),
    ],
    "softmax": [
        softmax_with_decimals,
        softmax_in_a_copy,
        lambda x: np.exp(x.T - np.logaddexp.reduce(x.T)).T.tolist(),
        lambda x: np.exp(x - np.logaddexp.reduce(x, axis=-1, keepdims=True)),
        lambda x: scipy.special.softmax(x, axis=-1),
    ],
    "integrate_z": [
        integrate_by_loop,
        integrate_by_point_weights,
        lambda x, p: scipy.integrate.trapezoid(p, x),
        lambda x, p: np.convolve(np.diff(x), [0.5, 0.5]) @ p,
    ],
}
