"""The restricted Boltzmann machine, E(v, h) = -v.b - h.c - vWh.

W is (visible, hidden), b is (visible,), c is (hidden,), and each row of v or h is one state.
"""

from collections.abc import Iterator

import numpy as np

from .arrays import Array, Triple
from .blocking import BLOCK
from .scores import log_partition, sigmoid, softmax, softplus, summed_softplus
from .states import all_states, bernoulli, state_blocks


def hidden_probabilities(v: Array, W: Array, c: Array) -> Array:
    """p(h_j = 1 | v): (rows, hidden)."""
    return sigmoid(v @ W + c)


def visible_probabilities(h: Array, W: Array, b: Array) -> Array:
    """p(v_i = 1 | h): (rows, visible)."""
    return sigmoid(h @ W.T + b)


def gibbs_step(v: Array, W: Array, b: Array, c: Array, rng: np.random.Generator) -> Array:
    """Sample h given v, then a new v given h: (rows, visible)."""
    h = bernoulli(hidden_probabilities(v, W, c), rng)
    return bernoulli(visible_probabilities(h, W, b), rng)


def advance_chains(
    chains: Array, W: Array, b: Array, c: Array, k: int, rng: np.random.Generator
) -> Array:
    """The visible states after k Gibbs steps: one chain a row."""
    for _ in range(k):
        chains = gibbs_step(chains, W, b, c, rng)
    return chains


def free_energy(v: Array, W: Array, b: Array, c: Array) -> Array:
    """F(v) = -log sum_h exp(-E(v, h)): (rows,)."""
    return -(v @ b) - softplus(v @ W + c).sum(axis=-1)


def weighted_statistics(v: Array, weights: Array, W: Array, c: Array) -> Triple:
    """The weighted sums of (v_i h_j, v_i, h_j) over the rows of v, with h at its mean given v."""
    h = hidden_probabilities(v, W, c)
    weights = weights.astype(h.dtype)
    h *= weights[:, None]
    return v.T @ h, weights @ v, h.sum(axis=0)


def rbm_statistics(v: Array, W: Array, c: Array) -> Triple:
    """The means of (v_i h_j, v_i, h_j) over the rows of v, with h at its mean given v."""
    return weighted_statistics(v, np.full(len(v), 1 / len(v)), W, c)


def phase_statistics(v: Array, W: Array, c: Array) -> Triple:
    """One phase of an RBM's gradient: `rbm_statistics`, under the name of its exercise."""
    return rbm_statistics(v, W, c)


def rbm_log_z(W: Array, b: Array, c: Array) -> float:
    """log Z, exactly: the smaller layer is enumerated and the other summed in closed form."""
    if len(b) > len(c):
        return rbm_log_z(W.T, c, b)
    W = np.ascontiguousarray(W)
    parts = (log_partition(v @ b + summed_softplus(v @ W + c)) for v in _visible_blocks(W))
    return float(log_partition(np.fromiter(parts, np.float64)))


def rbm_log_z_gradient(W: Array, b: Array, c: Array) -> Triple:
    """grad log Z, exactly: the model's means of (v_i h_j, v_i, h_j)."""
    if len(b) > len(c):
        dW, dc, db = rbm_log_z_gradient(W.T, c, b)
        return dW.T, db, dc
    log_z = rbm_log_z(W, b, c)
    gradient = np.zeros(W.shape), np.zeros(b.shape), np.zeros(c.shape)
    for v in _visible_blocks(W):
        p = np.exp(-free_energy(v, W, b, c) - log_z)
        for total, part in zip(gradient, weighted_statistics(v, p, W, c), strict=True):
            total += part
    return gradient


def rbm_log_likelihood(v: Array, W: Array, b: Array, c: Array) -> float:
    """The mean of log p(v) over the rows of v."""
    return float(-free_energy(v, W, b, c).mean() - rbm_log_z(W, b, c))


def rbm_log_likelihood_gradient(v: Array, W: Array, b: Array, c: Array) -> Triple:
    """The exact (dW, db, dc) of the mean log-likelihood."""
    return phase_difference(rbm_statistics(v, W, c), rbm_log_z_gradient(W, b, c))


def phase_difference(positive: Triple, negative: Triple) -> Triple:
    """The positive phase minus the negative phase, for each of W, b and c."""
    return positive[0] - negative[0], positive[1] - negative[1], positive[2] - negative[2]


def rbm_visible_law(W: Array, b: Array, c: Array) -> Array:
    """p(v) for each row of `all_states(visible)`."""
    return softmax(-free_energy(all_states(len(b)), W, b, c))


def fantasy_particles(W: Array, b: Array, c: Array, n: int, rng: np.random.Generator) -> Array:
    """n independent, exact draws from an RBM's p(v), by listing its states: (n, visible)."""
    p = rbm_visible_law(W, b, c)
    return all_states(len(b))[rng.choice(len(p), size=n, p=p)]


def gibbs_transition(W: Array, b: Array, c: Array) -> Array:
    """T[i, j], the probability that one Gibbs step takes visible state i to visible state j."""
    v, h = all_states(len(b)), all_states(len(c))
    h_given_v = softmax((v @ W + c) @ h.T)
    v_given_h = softmax((h @ W.T + b) @ v.T)
    return h_given_v @ v_given_h


def _visible_blocks(W: Array) -> Iterator[Array]:
    """All visible states, in blocks small enough that v @ W stays in the cache."""
    visible, hidden = W.shape
    return state_blocks(visible, BLOCK // max(hidden, 1))
