"""The general Boltzmann machine of 0/1 units, E(s) = -sWs/2 - b.s.

W is symmetric with a zero diagonal, and each row of s is one state.
"""

import numpy as np

from .arrays import Array
from .scores import log_partition, sigmoid, softmax
from .states import all_states, bernoulli, state_index


def boltzmann_log_p_tilde(s: Array, W: Array, b: Array) -> Array:
    """-E(s): (..., units) -> (...)."""
    return ((s @ W) * s).sum(axis=-1) / 2 + s @ b


def boltzmann_energy(s: Array, W: Array, b: Array) -> Array:
    """E(s) = -sWs/2 - b.s: (rows, units) -> (rows,)."""
    return -boltzmann_log_p_tilde(s, W, b)


def boltzmann_log_z(W: Array, b: Array) -> float:
    """log Z, by enumeration."""
    return float(log_partition(boltzmann_log_p_tilde(all_states(len(b)), W, b)))


def clamped_means(v: Array, W: Array, b: Array) -> tuple[Array, Array]:
    """The means of s_i s_j and of s_i, given that the first len(v) units equal v."""
    hidden = all_states(len(b) - len(v))
    s = np.hstack([np.tile(v, (len(hidden), 1)), hidden])
    p = softmax(boltzmann_log_p_tilde(s, W, b))
    return (s.T * p) @ s, p @ s


def boltzmann_gradient(data: Array, W: Array, b: Array) -> tuple[Array, Array]:
    """The exact (dW, db) of the mean log-likelihood. The first data.shape[1] units are visible."""
    s = all_states(len(b))
    log_p_tilde = boltzmann_log_p_tilde(s, W, b)
    table = log_p_tilde.reshape(2 ** data.shape[1], -1)  # a row for each v, a column for each h
    p_data = np.bincount(state_index(data), minlength=len(table)) / len(data)
    clamped = (p_data[:, None] * softmax(table)).ravel()
    free = softmax(log_p_tilde)
    dW = (s.T * (clamped - free)) @ s
    np.fill_diagonal(dW, 0)
    return (dW + dW.T) / 2, (clamped - free) @ s  # symmetric to the last bit, as W must stay


def chain_gradient(ends: Array, w: Array) -> Array:
    """The gradient of the mean log-likelihood of the two ends of a chain of +-1 units.

    Weight w[i] joins units i and i + 1. The products across the links are independent, with means
    tanh(w), so p(ends) = (1 + first * last * prod(tanh(w))) / 4.
    """
    t, agreement = np.tanh(w), ends[:, 0] * ends[:, 1]
    others = np.where(np.eye(len(w), dtype=bool), 1, t).prod(axis=1)
    return others / np.cosh(w) ** 2 * np.mean(agreement / (1 + agreement * t.prod()))


def boltzmann_gibbs_sweep(s: Array, W: Array, b: Array, rng: np.random.Generator) -> Array:
    """Resample every unit once, in index order, each given the latest values of the others."""
    s = np.array(s, dtype=np.float64)
    for i in range(len(b)):
        s[..., i] = bernoulli(sigmoid(s @ W[i] + b[i]), rng)
    return s


def boltzmann_sweep_transition(W: Array, b: Array) -> Array:
    """T[i, j], the probability that one sweep takes state i to state j."""
    s = all_states(len(b))
    T = np.ones((len(s), len(s)))
    for i in range(len(b)):
        # Unit i sees the old values (rows) of later units, the new ones (columns) of earlier units.
        field = (s[:, i:] @ W[i, i:])[:, None] + s[:, :i] @ W[i, :i] + b[i]
        T *= sigmoid((2 * s[:, i] - 1) * field)
    return T
