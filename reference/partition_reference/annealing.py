"""Annealed importance sampling (AIS) for an RBM.

The path is log p~(v, h) = (1 - beta) v.b0 + beta (v.b + h.c + vWh). At beta = 0 is the base: its
visible units are independent, with biases b0, and its hidden units are fair coins.
"""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from .arrays import Array, Triple
from .estimating import estimate_log_z
from .rbm import free_energy, gibbs_step
from .scores import sigmoid, softplus
from .states import bernoulli


def tempered(W: Array, b: Array, c: Array, b0: Array, beta: float) -> Triple:
    """The (W, b, c) of the RBM that lies at beta on the path."""
    return beta * W, (1 - beta) * b0 + beta * b, beta * c


def tempered_log_score(v: Array, W: Array, b: Array, c: Array, b0: Array, beta: float) -> Array:
    """log p~(v) at beta, with the hidden units summed out: (rows,)."""
    return -free_energy(v, *tempered(W, b, c, b0, beta))


def tempered_step(
    v: Array, W: Array, b: Array, c: Array, b0: Array, beta: float, rng: Generator
) -> Array:
    """One Gibbs step of the RBM at beta: (rows, visible)."""
    return gibbs_step(v, *tempered(W, b, c, b0, beta), rng)


def base_log_z(b0: Array, hidden: int) -> float:
    """log Z at beta = 0."""
    return float(softplus(b0).sum() + hidden * np.log(2))


def ais(
    W: Array, b: Array, c: Array, b0: Array, betas: Array, n_runs: int, rng: Generator
) -> tuple[float, Array]:
    """An estimate of log Z, and each run's log-weight, for a schedule that rises from 0 to 1."""
    v = bernoulli(np.tile(sigmoid(b0), (n_runs, 1)), rng)
    log_w = np.zeros(n_runs)
    for old, new in pairwise(betas):
        log_w += tempered_log_score(v, W, b, c, b0, new) - tempered_log_score(v, W, b, c, b0, old)
        if new < 1:  # no weight is taken after the last move
            v = tempered_step(v, W, b, c, b0, new, rng)
    return estimate_log_z(log_w, base_log_z(b0, len(c))), log_w
