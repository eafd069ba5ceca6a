"""Batches for the two next-word gradients, and the rows that they have in common."""

from numpy.random import Generator

from partition_grader.steps import FLIPPED_SIGN, ZERO, Row, scaled
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array

PARTS = ("d_embeddings", "d_biases")


def model(rows: int, V: int, d: int, rng: Generator) -> tuple[Array, Array, Array]:
    """(contexts, embeddings, biases)."""
    return normal(rng, (rows, d), 1), normal(rng, (V, d), 0.7), normal(rng, V, 1)


# fmt: off
WORD_ROWS: list[Row] = [
    FLIPPED_SIGN,
    ("missing bias", "biases", ZERO,
     "Your gradient does not depend on `biases`. What makes up a word's log-score?"),
    ("sum for mean", "result",
     [lambda right, words: scaled(right, len(words)),
      lambda right, words: scaled(right, len(words), 1),
      lambda right, words: scaled(right, 1, len(words))],
     "A part of your gradient is too large by the number of rows. Is each part that of a mean?"),
    ("averaged twice", "result", lambda right, words: scaled(right, 1 / len(words)),
     "Your gradient is too small by the number of rows. How often do you divide by it?"),
    ("parameters included", "result", lambda right, E, biases: (E + right[0], biases + right[1]),
     "You return the parameters plus their gradient. What should the totals start from?"),
]
