"""A next-word model, where word w scores embeddings[w] . context + biases[w].

contexts is (rows, d), embeddings is (words, d) and biases is (words,).
"""

import numpy as np

from .arrays import Array, floats
from .blocking import blocks
from .scores import log_partition


def word_log_scores(contexts: Array, embeddings: Array, biases: Array) -> Array:
    """log p~(word | context) of every word in every context: (rows, words)."""
    return contexts @ embeddings.T + biases


def vocabulary_log_z(contexts: Array, embeddings: Array, biases: Array, chunk: int) -> Array:
    """log Z of each context, scoring `chunk` words at a time: (rows,)."""
    if chunk < 1:
        raise ValueError(f"a chunk holds at least one word, not {chunk}")
    log_z = np.full(len(contexts), -np.inf)
    for words in blocks(len(biases), chunk):
        scores = floats(contexts @ embeddings[words].T)
        scores += biases[words]
        log_z = np.logaddexp(log_z, log_partition(scores))
        del scores  # or it would still be held while the next chunk is scored
    return log_z


def next_word_log_p(
    contexts: Array, targets: Array, embeddings: Array, biases: Array, chunk: int
) -> Array:
    """log p(targets[i] | contexts[i]), scoring `chunk` words at a time: (rows,)."""
    log_scores = np.sum(contexts * embeddings[targets], axis=1) + biases[targets]
    return log_scores - vocabulary_log_z(contexts, embeddings, biases, chunk)


def importance_z(log_p_tilde: Array, log_q: Array) -> Array:
    """Z estimated as the mean of p~(x) / q(x) over samples x from q: (..., samples) -> (...)."""
    log_weights = np.subtract(log_p_tilde, log_q)
    return np.exp(log_partition(log_weights) - np.log(log_weights.shape[-1]))
