"""Z of a next-word model, where word w scores embeddings[w] . context + biases[w]."""

import numpy as np

from .arrays import Array, blocks, floats
from .scores import log_partition


def vocabulary_log_z(contexts: Array, embeddings: Array, biases: Array, chunk: int) -> Array:
    """log Z of each context, scoring `chunk` words at a time.

    contexts (rows, d), embeddings (words, d), biases (words,) -> (rows,).
    """
    if chunk < 1:
        raise ValueError(f"a chunk holds at least one word, not {chunk}")
    log_z = np.full(len(contexts), -np.inf)
    for words in blocks(len(biases), chunk):
        scores = floats(contexts @ embeddings[words].T)
        scores += biases[words]
        log_z = np.logaddexp(log_z, log_partition(scores))
        del scores  # or it would still be held while the next chunk is scored
    return log_z


def importance_z(log_p_tilde: Array, log_q: Array) -> Array:
    """Z estimated as the mean of p~(x) / q(x) over samples x from q: (..., samples) -> (...)."""
    log_weights = np.subtract(log_p_tilde, log_q)
    return np.exp(log_partition(log_weights) - np.log(log_weights.shape[-1]))
