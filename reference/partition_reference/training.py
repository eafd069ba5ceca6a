"""Sampled gradients of an RBM's mean log-likelihood. They differ in where the chains start."""

import numpy as np
from numpy.random import Generator

from .arrays import Array, Triple, floats
from .rbm import advance_chains, phase_difference, rbm_statistics, weighted_statistics
from .states import bernoulli


def monte_carlo_gradient(v: Array, particles: Array, W: Array, c: Array) -> Triple:
    """An RBM's (dW, db, dc), with the negative phase averaged over samples from p(v)."""
    positive, negative = rbm_statistics(v, W, c), rbm_statistics(particles, W, c)
    return phase_difference(positive, negative)


def sml_gradient(
    v: Array, chains: Array, W: Array, b: Array, c: Array, k: int, rng: Generator
) -> tuple[Triple, Array]:
    """Advance the chains k steps and take the negative phase from them: (gradient, new chains)."""
    chains = advance_chains(chains, W, b, c, k, rng)
    return monte_carlo_gradient(v, chains, W, c), chains


def cd_gradient(v: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Triple:
    """Contrastive divergence: the chains start at the data."""
    return sml_gradient(v, v, W, b, c, k, rng)[0]


def naive_mcmc_gradient(v: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Triple:
    """One chain for each row of v, started uniformly at random."""
    return sml_gradient(v, bernoulli(np.full_like(floats(v), 0.5), rng), W, b, c, k, rng)[0]


def train_sml(
    data: Array,
    chains: Array,
    W: Array,
    b: Array,
    c: Array,
    k: int,
    learning_rate: float,
    n_steps: int,
    rng: Generator,
) -> tuple[Triple, Array]:
    """Gradient ascent on all of `data` with persistent chains: ((W, b, c), chains).

    The work is done in the precision of W, so float32 in gives float32 out.
    """
    W = floats(W).copy()
    data, chains, b, c = (np.array(x, dtype=W.dtype) for x in (data, chains, b, c))
    for _ in range(n_steps):
        chains = advance_chains(chains, W, b, c, k, rng)
        dW, db, dc = _scaled_gradient(learning_rate, data, chains, W, c)
        W += dW
        b += db
        c += dc
    return (W, b, c), chains


def _scaled_gradient(rate: float, v: Array, chains: Array, W: Array, c: Array) -> Triple:
    """rate * `monte_carlo_gradient` as one weighted sum, which saves three passes over W."""
    weights = np.repeat([rate / len(v), -rate / len(chains)], [len(v), len(chains)])
    return weighted_statistics(np.vstack([v, chains]), weights, W, c)
