"""Markov chains on a few states, and the Gibbs chains of an RBM."""

import numpy as np
from numpy.random import Generator

from .arrays import Array, Triple
from .rbm import gibbs_step, rbm_statistics


def law_after(p: Array, T: Array, k: int) -> Array:
    """The law of a chain k steps after it had the law p, where T[i, j] = P(next j | now i)."""
    return np.asarray(p @ np.linalg.matrix_power(T, k))


def advance_chains(chains: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Array:
    """The visible states after k Gibbs steps: one chain a row."""
    for _ in range(k):
        chains = gibbs_step(chains, W, b, c, rng)
    return chains


def phase_statistics(v: Array, W: Array, c: Array) -> Triple:
    """One phase of an RBM's gradient: `rbm_statistics`, under the name of its exercise."""
    return rbm_statistics(v, W, c)
