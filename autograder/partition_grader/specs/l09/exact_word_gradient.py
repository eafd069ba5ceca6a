from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.laws import exactly, memory_within
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l09._words import PARTS, common_mistakes, model
from partition_grader.strategies import generators, sizes
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check

gradient = ref.exact_word_gradient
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
    d_embeddings, d_biases = gradient(*(a.expand() if isinstance(a, Rows) else a for a in args))
    if len(d_biases) == WORDS:
        return [exactly("d_biases", d_biases), memory_within(LIMIT)]
    return [exactly("d_embeddings", d_embeddings), exactly("d_biases", d_biases)]


def wrong(name: str, hint: str, *ways: Callable[[Array, Array], Array]) -> list[Mistake]:
    """Each way makes the derivatives by the log-scores from (one-hot words, log-scores)."""

    def answer(way: Callable[..., Array], h: Array, words: Array, E: Array, b: Array) -> Any:
        g = way(1.0 * (words[:, None] == np.arange(len(b))), h @ E.T + b)
        return g.T @ h / len(h), g.mean(0)

    return [Mistake(name, partial(answer, way), hint) for way in ways]


SMALL = Inputs(
    st.builds(batch, sizes(4, 4, 3), generators),
    6,
    [partial(batch, (4, 4, 2)), partial(batch, (3, 2, 3))],
)

SPEC = Exercise(
    oracle=gradient,
    returns=PARTS,
    law=law,
    aspects=[
        Aspect("d_biases", 1, SMALL, only=["d_biases"]),
        Aspect("d_embeddings", 1, SMALL, only=["d_embeddings"]),
        Aspect("no huge array", 0.5, Inputs(hard=[many_words])),
    ],
    nudges=(
        "Build g for every row and word, as one array of (rows, V). Each of its rows sums to 0.",
        "`g[np.arange(rows), words]` picks each row's true word. Summing g times the context over "
        "the rows is one matrix product.",
    ),
    mistakes=[
        *common_mistakes(gradient, biases=3),
        *wrong(
            "one phase only",
            "Your d_biases does not sum to 0: words are only pushed one way. "
            "Does g have both of its terms?",
            lambda t, a: t,
            lambda t, a: -ref.softmax(a),
        ),
        *wrong(
            "both phases one way",
            "Both terms of your g have the same sign. Should a row of g sum to anything but 0?",
            lambda t, a: t + ref.softmax(a),
            lambda t, a: -t - ref.softmax(a),
        ),
        *wrong(
            "only the true word",
            "Only the true words get a gradient. Which words does Z depend on?",
            lambda t, a: t * (1 - ref.softmax(a)),
        ),
        *wrong(
            "not normalised",
            "What you subtract is not a probability over each row's words. "
            "Does each row of it sum to 1?",
            lambda t, a: t - np.exp(a),
            lambda t, a: t - ref.softmax(a.T).T,
            lambda t, a: t - np.exp(a) / np.exp(a).sum(),
            lambda t, a: t - np.log(ref.softmax(a)),
        ),
        *wrong(
            "every row gets every word",
            "Each row is credited with the true words of all the rows. "
            "Does your index pair row r with words[r]?",
            lambda t, a: t.max(0) - ref.softmax(a),
        ),
        *wrong(
            "repeats counted once",
            "A word that is true in several rows is credited only once. "
            "What does `+=` do with a repeated index?",
            lambda t, a: t * (np.cumsum(t[::-1], 0)[::-1] == 1) - ref.softmax(a),
        ),
        *wrong(
            "true word overwritten",
            "The true word's own probability is not taken off. Do you add the 1, or assign it?",
            lambda t, a: np.where(t, 1, -ref.softmax(a)),
        ),
        *wrong(
            "huge array",
            "The values are right, but the call holds far more than a few arrays of (rows, V). "
            "Does it make an identity matrix, or broadcast over three axes?",
            lambda t, a: t @ np.eye(t.shape[1]) - ref.softmax(a),
        ),
    ],
)
