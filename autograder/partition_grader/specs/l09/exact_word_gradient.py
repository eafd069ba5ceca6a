from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.laws import exactly, memory_within
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.specs._cases import expanded
from partition_grader.specs.l09._words import PARTS, WORD_ROWS, model
from partition_grader.steps import NEGATED, ZERO, steps, table
from partition_grader.strategies import generators, sizes
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check
from partition_reference import softmax

ROWS, WORDS = 24, 600
LIMIT = 20 * ROWS * WORDS * 8  # bytes: 20 arrays of (rows, V), and less than one of (rows, V, d)


def batch(size: tuple[int, ...], rng: Generator) -> Args:
    """The first row's word is the last row's too."""
    rows, others, d = size
    contexts, embeddings, biases = model(rows, others + 1, d, rng)
    words = np.resize(rng.permutation(others + 1), rows)
    words[0] = words[-1]
    return contexts, words, embeddings, biases


def many_words(rng: Generator) -> Args:
    contexts, embeddings, biases = model(3, 4, ROWS, rng)
    words, times = rng.integers(WORDS, size=ROWS), WORDS // 4
    return Rows(contexts / 4, ROWS // 3), words, Rows(embeddings, times), Rows(biases, times)


def law(*args: Any) -> list[Check]:
    d_embeddings, d_biases = ref.exact_word_gradient(*expanded(args))
    if len(d_biases) == WORDS:
        return [exactly("d_biases", d_biases), memory_within(LIMIT)]
    return [exactly("d_embeddings", d_embeddings), exactly("d_biases", d_biases)]


SMALL = Inputs(
    st.builds(batch, sizes(4, 4, 3), generators),
    6,
    [partial(batch, (4, 4, 2)), partial(batch, (3, 2, 3))],
)


@steps
def exact_word_gradient(contexts: Array, words: Array, E: Array, biases: Array) -> Any:
    a = contexts @ E.T + biases
    true, p = 1.0 * (words[:, None] == np.arange(len(biases))), softmax(a)
    g = true - p
    return g.T @ contexts / len(words), g.mean(0)


# fmt: off
SPEC = Exercise(
    oracle=ref.exact_word_gradient,
    returns=PARTS,
    law=law,
    aspects=[
        Aspect("d_biases", 1, SMALL, only=["d_biases"]),
        Aspect("d_embeddings", 1, SMALL, only=["d_embeddings"]),
        Aspect("no huge array", 0.5, Inputs(hard=[many_words])),
    ],
    nudges=(
        "Build g for every row and word, as one array of (rows, V). Each of its rows sums to 0.",
        "`g[np.arange(rows), words]` picks each row's true word. "
        "Summing g times the context over the rows is one matrix product.",
    ),
    mistakes=table(exact_word_gradient, [
        *WORD_ROWS,
        ("every row gets every word", "true", lambda true: true.max(0),
         "Each row is credited with the true words of all the rows. "
         "Does your index pair row r with words[r]?"),
        ("repeats counted once", "true", lambda true: true * (np.cumsum(true[::-1], 0)[::-1] == 1),
         "A word that is true in several rows is credited only once. "
         "What does `+=` do with a repeated index?"),
        ("huge array", "true", lambda true, biases: true @ np.eye(len(biases)),
         "The values are right, but the call holds far more than a few arrays of (rows, V). "
         "Does it make an identity matrix, or broadcast over three axes?"),
        ("one phase only", "true", ZERO,
         "Your d_biases does not sum to 0: words are only pushed one way. "
         "Does g have both of its terms?"),
        ("one phase only", "p", ZERO),
        ("both phases one way", "true", NEGATED,
         "Both terms of your g have the same sign. Should a row of g sum to anything but 0?"),
        ("both phases one way", "p", NEGATED),
        ("not normalised", "p",
         [lambda a: np.exp(a), lambda a: softmax(a.T).T, lambda a: np.exp(a) / np.exp(a).sum(),
          np.log],
         "What you subtract is not a probability over each row's words. "
         "Does each row of it sum to 1?"),
        ("only the true word", "g", lambda true, g: true * g,
         "Only the true words get a gradient. Which words does Z depend on?"),
        ("true word overwritten", "g", lambda true, g: np.where(true, 1, g),
         "The true word's own probability is not taken off. Do you add the 1, or assign it?"),
        ("divided by the words", "g", lambda g, words, biases: g * len(words) / len(biases),
         "You divide by the size of the vocabulary. What is the mean taken over?"),
        ("energies for log-scores", "a", NEGATED,
         "You subtract the most from the words that score least. "
         "Are these log-scores or energies?"),
    ]),
)
