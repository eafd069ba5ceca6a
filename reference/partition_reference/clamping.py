"""A Boltzmann machine with some of its units held fixed, and the chain whose ends are held."""

import numpy as np

from .arrays import Array
from .boltzmann import boltzmann_log_p_tilde
from .scores import softmax
from .states import all_states


def boltzmann_energy(s: Array, W: Array, b: Array) -> Array:
    """E(s) = -sWs/2 - b.s: (rows, units) -> (rows,)."""
    return -boltzmann_log_p_tilde(s, W, b)


def clamped_means(v: Array, W: Array, b: Array) -> tuple[Array, Array]:
    """The means of s_i s_j and of s_i, given that the first len(v) units equal v."""
    hidden = all_states(len(b) - len(v))
    s = np.hstack([np.tile(v, (len(hidden), 1)), hidden])
    p = softmax(boltzmann_log_p_tilde(s, W, b))
    return (s.T * p) @ s, p @ s


def chain_gradient(ends: Array, w: Array) -> Array:
    """The gradient of the mean log-likelihood of the two ends of a chain of +-1 units.

    Weight w[i] joins units i and i + 1. The products across the links are independent, with means
    tanh(w), so p(ends) = (1 + first * last * prod(tanh(w))) / 4.
    """
    t, agreement = np.tanh(w), ends[:, 0] * ends[:, 1]
    others = np.where(np.eye(len(w), dtype=bool), 1, t).prod(axis=1)
    return others / np.cosh(w) ** 2 * np.mean(agreement / (1 + agreement * t.prod()))
