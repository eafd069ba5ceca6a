"""Langevin dynamics, and maximum likelihood for an energy over real vectors."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from .arrays import Array

Field = Callable[[Array], Array]
RESTART_REACH = 3.0


def langevin_step(x: Array, grad_log_p: Field, eps: float, rng: Generator) -> Array:
    """One unadjusted step for each row: (rows, d) -> (rows, d)."""
    return x + eps * grad_log_p(x) + (2 * eps) ** 0.5 * rng.standard_normal(x.shape)


def settled_variance(variance: float, eps: float) -> float:
    """Where those steps settle on a Gaussian of this variance. Infinite if they never do."""
    return variance / (1 - eps / (2 * variance)) if eps < 2 * variance else np.inf


def log_acceptance(x: Array, y: Array, log_p_tilde: Field, grad_log_p: Field, eps: float) -> Array:
    """The log of the Metropolis-Hastings chance of accepting Langevin moves from x to y."""

    def log_flow(start: Array, end: Array) -> Array:
        miss = end - start - eps * grad_log_p(start)
        return log_p_tilde(start) - (miss**2).sum(axis=1) / (4 * eps)

    return np.minimum(0, log_flow(y, x) - log_flow(x, y))


def mala_step(x: Array, log_p_tilde: Field, grad_log_p: Field, eps: float, rng: Generator) -> Array:
    """A Langevin proposal, accepted or not for each row, which leaves p exactly as it is."""
    y = langevin_step(x, grad_log_p, eps, rng)
    accepted = rng.random(len(x)) < np.exp(log_acceptance(x, y, log_p_tilde, grad_log_p, eps))
    return np.where(accepted[:, None], y, x)


def energy_gradient(data: Array, fantasies: Array, energy_slopes: Field) -> Array:
    """The gradient of the mean log-likelihood, where `energy_slopes` gives dE/dtheta by row."""
    return energy_slopes(fantasies).mean(axis=0) - energy_slopes(data).mean(axis=0)


def replay(
    buffer: Array,
    chosen: Array,
    grad_log_p: Field,
    eps: float,
    k: int,
    restart: float,
    rng: Generator,
) -> Array:
    """The buffer after k steps of its chosen rows, each restarted first with chance `restart`."""
    x, new_buffer = buffer[chosen], buffer.copy()
    noise = rng.uniform(-RESTART_REACH, RESTART_REACH, x.shape)
    x = np.where(rng.random((len(x), 1)) < restart, noise, x)
    for _ in range(k):
        x = langevin_step(x, grad_log_p, eps, rng)
    new_buffer[chosen] = x
    return new_buffer
