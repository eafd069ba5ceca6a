"""The log-likelihood gradient as a positive phase minus a negative phase, exact or sampled."""

import numpy as np

from .arrays import Array, Triple
from .rbm import phase_difference, rbm_statistics, rbm_visible_law
from .scores import log_z_gradient
from .states import all_states


def log_linear_gradient(theta: Array, features: Array, data: Array) -> Array:
    """The gradient of the mean log-likelihood, where log p~ = features @ theta.

    theta (d,), features (states, d), data (examples,) of rows of `features` -> (d,).
    """
    return features[data].mean(axis=0) - log_z_gradient(theta, features)


def fantasy_particles(W: Array, b: Array, c: Array, n: int, rng: np.random.Generator) -> Array:
    """n independent, exact draws from an RBM's p(v), by listing its states: (n, visible)."""
    p = rbm_visible_law(W, b, c)
    return all_states(len(b))[rng.choice(len(p), size=n, p=p)]


def monte_carlo_gradient(v: Array, particles: Array, W: Array, c: Array) -> Triple:
    """An RBM's (dW, db, dc), with the negative phase averaged over samples from p(v)."""
    return phase_difference(rbm_statistics(v, W, c), rbm_statistics(particles, W, c))
