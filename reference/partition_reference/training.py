"""Sampled gradients of an RBM's mean log-likelihood. They differ in where the chains start."""

import numpy as np
from numpy.random import Generator

from .arrays import Array, Triple
from .rbm import gibbs_step, phase_difference, rbm_statistics
from .states import bernoulli


def sml_gradient(
    v: Array, chains: Array, W: Array, b: Array, c: Array, k: int, rng: Generator
) -> tuple[Triple, Array]:
    """Advance the chains k steps and take the negative phase from them: (gradient, new chains)."""
    for _ in range(k):
        chains = gibbs_step(chains, W, b, c, rng)
    return phase_difference(rbm_statistics(v, W, c), rbm_statistics(chains, W, c)), chains


def cd_gradient(v: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Triple:
    """Contrastive divergence: the chains start at the data."""
    return sml_gradient(v, v, W, b, c, k, rng)[0]


def naive_mcmc_gradient(v: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Triple:
    """One chain for each row of v, started uniformly at random."""
    return sml_gradient(v, bernoulli(np.full(v.shape, 0.5), rng), W, b, c, k, rng)[0]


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
    """Gradient ascent on all of `data` with persistent chains: ((W, b, c), chains)."""
    for _ in range(n_steps):
        (dW, db, dc), chains = sml_gradient(data, chains, W, b, c, k, rng)
        W, b, c = W + learning_rate * dW, b + learning_rate * db, c + learning_rate * dc
    return (W, b, c), chains
