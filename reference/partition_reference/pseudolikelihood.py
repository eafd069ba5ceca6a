"""Pseudolikelihood: each unit given the others, a ratio in which Z cancels."""

import numpy as np

from .arrays import Array, Triple
from .boltzmann import boltzmann_log_p_tilde
from .scores import log_partition, normalize, sigmoid, softplus
from .states import all_states


def table_conditional(table: Array, given: int) -> Array:
    """p(a | b = given), where table[a, b, c] is the score of (a, b, c)."""
    return normalize(table[:, given].sum(axis=1))


def pseudo_log_likelihood(x: Array, W: Array, b: Array) -> float:
    """log p(x_i | the other units), summed over the units and averaged over the rows."""
    return float(-softplus((1 - 2 * x) * (x @ W + b)).sum() / len(x))


def pseudo_gradient(x: Array, W: Array, b: Array) -> tuple[Array, Array]:
    """(dW, db) of `pseudo_log_likelihood`, where W[i, j] and W[j, i] are one parameter."""
    errors = (x - sigmoid(x @ W + b)) / len(x)
    one_way = x.T @ errors
    np.fill_diagonal(one_way, 0)
    return one_way + one_way.T, errors.sum(axis=0)


def block_pseudo_log_likelihood(x: Array, W: Array, b: Array, blocks: Array) -> float:
    """log p(block | the other units), summed over the blocks and averaged over the rows.

    Each row of `blocks` lists the units of one block.
    """
    total = 0.0
    for block in blocks:
        among, values = W[np.ix_(block, block)], all_states(len(block))
        fields = x @ W[:, block] - x[:, block] @ among + b[block]  # from outside the block
        table = boltzmann_log_p_tilde(values, among, np.zeros(len(block))) + fields @ values.T
        own = ((x[:, block] @ among / 2 + fields) * x[:, block]).sum(axis=1)
        total += np.mean(own - log_partition(table))
    return float(total)


def rbm_pseudo_log_likelihood(v: Array, W: Array, b: Array, c: Array) -> float:
    """An RBM's log p(v_i | the other visible units), summed over units and averaged over rows."""
    *_, gain = _flips(v, W, b, c)
    return float(-softplus(gain).sum(axis=1).mean())


def rbm_pseudolikelihood_gradient(v: Array, W: Array, b: Array, c: Array) -> Triple:
    """Its exact (dW, db, dc): each row against its flips, weighted by the chance of each flip."""
    change, inputs, flipped_inputs, gain = _flips(v, W, b, c)
    chance = sigmoid(gain) / len(v)
    flipped_h = chance[:, :, None] * sigmoid(flipped_inputs)
    h_gap = chance.sum(axis=1)[:, None] * sigmoid(inputs) - flipped_h.sum(axis=1)
    dW = v.T @ h_gap - np.einsum("ri,rij->ij", change, flipped_h)
    return dW, -(chance * change).sum(axis=0), h_gap.sum(axis=0)


def _flips(v: Array, W: Array, b: Array, c: Array) -> tuple[Array, Array, Array, Array]:
    """For each flip: the change of the unit, hidden inputs before and after, the log p~ gained."""
    change, inputs = 1 - 2 * v, v @ W + c
    flipped = inputs[:, None, :] + change[:, :, None] * W
    gain = change * b + softplus(flipped).sum(axis=2) - softplus(inputs).sum(axis=1)[:, None]
    return change, inputs, flipped, gain
