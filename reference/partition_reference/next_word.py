"""A next-word model's scores and probabilities.

contexts is (rows, d), embeddings is (words, d) and biases is (words,).
"""

import numpy as np

from .arrays import Array
from .vocabulary import vocabulary_log_z


def word_log_scores(contexts: Array, embeddings: Array, biases: Array) -> Array:
    """log p~(word | context) of every word in every context: (rows, words)."""
    return contexts @ embeddings.T + biases


def next_word_log_p(
    contexts: Array, targets: Array, embeddings: Array, biases: Array, chunk: int
) -> Array:
    """log p(targets[i] | contexts[i]), scoring `chunk` words at a time: (rows,)."""
    log_scores = np.sum(contexts * embeddings[targets], axis=1) + biases[targets]
    return log_scores - vocabulary_log_z(contexts, embeddings, biases, chunk)
