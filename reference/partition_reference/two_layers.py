"""A Boltzmann machine with two hidden layers, v - h - g, written as an RBM between (v, g) and h.

The first v.shape[1] rows of W and entries of b belong to v, and the rest to the top layer g.
"""

import numpy as np
from numpy.random import Generator

from .arrays import Array, Triple
from .rbm import hidden_probabilities, visible_probabilities
from .training import sml_gradient


def mean_field(v: Array, W: Array, b: Array, c: Array, sweeps: int) -> tuple[Array, Array]:
    """The means (mu, nu) of h and g given v. From mu = 1/2, each sweep updates nu and then mu."""
    n, mu = v.shape[1], np.full((len(v), len(c)), 0.5)
    for _ in range(sweeps):
        nu = visible_probabilities(mu, W[n:], b[n:])
        mu = hidden_probabilities(np.hstack([v, nu]), W, c)
    return mu, nu


def two_layer_gradient(
    v: Array, chains: Array, W: Array, b: Array, c: Array, sweeps: int, k: int, rng: Generator
) -> tuple[Triple, Array]:
    """A mean-field positive phase minus an SML negative phase: (gradient, new chains)."""
    _, nu = mean_field(v, W, b, c, sweeps)
    return sml_gradient(np.hstack([v, nu]), chains, W, b, c, k, rng)
