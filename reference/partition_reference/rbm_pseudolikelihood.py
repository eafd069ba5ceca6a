"""The pseudolikelihood of an RBM's visible units, with its hidden units summed out."""

import numpy as np

from .arrays import Array, Triple
from .scores import sigmoid, softplus


def rbm_pseudo_log_likelihood(v: Array, W: Array, b: Array, c: Array) -> float:
    """log p(v_i | the other visible units), summed over units and averaged over rows."""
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
