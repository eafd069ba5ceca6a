from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l09._words import PARTS, common_mistakes, model
from partition_grader.strategies import generators, sizes
from partition_lab.engine.calls import Array

gradient = ref.nce_word_gradient


def batch(shown: Array, V: int, d: int, rng: Generator) -> Args:
    contexts, embeddings, biases = model(len(shown), V, d, rng)
    log_q = np.log(rng.dirichlet(np.full(V, 4.0)))
    return contexts, shown[:, 0].copy(), shown[:, 1:].copy(), embeddings, biases - 1, log_q


def distinct(size: tuple[int, ...], rng: Generator) -> Args:
    """No word is shown twice, and one is not shown at all."""
    rows, k, d = size
    V = rows * (1 + k) + 1
    return batch(rng.permutation(V)[1:].reshape(rows, -1), V, d, rng)


def repeated(size: tuple[int, ...], rng: Generator) -> Args:
    """One word is data in two rounds, and is also noise, twice in one round if k allows."""
    rows, k, d, V = size
    shown = rng.integers(V, size=(rows, 1 + k))
    shown[0, :3] = shown[-1, 0]
    return batch(shown, V, d, rng)


def varied(h: Array, w: Array, y: Array, E: Array, b: Array, log_q: Array, how: str) -> Any:
    shown = np.column_stack([w, y])
    log_kq = log_q[w[:, None] if how == "true word's q" else shown] + np.log(y.shape[1])
    u = np.einsum("rjd,rd->rj", E[shown], h) + b[shown] - log_kq
    data, noise, _ = ref.nce_gradient(u[:, 0], u[:, 1:])
    factors = {"up": -1, "mean": 1 / y.shape[1], "none": 0, "hits": y != w[:, None]}
    g = np.column_stack([data, noise * factors.get(how, 1)])
    rows = g[:, :, None] * (E[shown] if how == "embedding" else h[:, None])
    d_E, d_b = np.zeros_like(E), np.zeros_like(b)
    places: dict[str, list[Any]] = {
        "once": [np.s_[:]],
        "once a kind": [np.s_[:, 0], np.s_[:, 1:]],
        "once a round": [(r, j) for r in range(len(h)) for j in (0, np.s_[1:])],
        "once a column": [np.s_[:, j] for j in range(shown.shape[1])],
    }
    for at in places.get(how, np.ndindex(shown.shape)):
        d_E[shown[at]] += rows[at]
        d_b[shown[at]] += g[at]
    return d_E, d_b


def one_part_once(part: int, how: str, *args: Any) -> Any:
    """`np.add.at` for one part, and `+=` for the other."""
    parts = list(gradient(*args))
    parts[part] = partial(varied, how=how)(*args)[part]
    return parts


DISTINCT = Inputs(
    st.builds(distinct, sizes(2, 3, 3), generators),
    4,
    [partial(distinct, (2, 3, 4)), partial(distinct, (2, 2, 2))],
)
REPEATED = Inputs(
    st.builds(repeated, sizes(3, 3, 3, 4), generators),
    3,
    [partial(repeated, (4, 3, 2, 5)), partial(repeated, (3, 3, 3, 3))],
)
ONCE = "A word that recurs gets only some of its gradient. What does `+=` do with a repeated index?"
HINTS = {
    ("noise pushed up", "up"): "Your noise words gain log-score. Which way should they move?",
    ("noise averaged", "mean"): "All k noise words together weigh only as much as one. "
    "Are they summed or averaged?",
    ("noise left out", "none"): "Only the true words get a gradient. What holds the scores down?",
    ("noise equal to the word dropped", "hits"): "A noise word that equals the true word is "
    "skipped. Does J leave it out?",
    ("embedding for context", "embedding"): "d_embeddings is built from the embeddings. "
    "What is the derivative of e . h with respect to e?",
    ("q of the true word", "true word's q"): "A noise word's log-odds use the true word's q. "
    "Whose q belongs in them?",
    ("repeats counted once", "once", "once a kind", "once a round", "once a column"): ONCE,
}

SPEC = Exercise(
    oracle=gradient,
    returns=PARTS,
    aspects=[
        Aspect("d_biases", 1.5, DISTINCT, only=["d_biases"]),
        Aspect("d_embeddings", 1.5, DISTINCT, only=["d_embeddings"]),
        Aspect("repeated words", 1, REPEATED),
    ],
    nudges=(
        "Go from log-scores to log-odds to their derivatives, with your earlier answers. "
        "Only then hand each derivative to its word.",
        "`embeddings[noise]` has shape (rows, k, d), and `contexts[:, None]` lines up with it, "
        "both for the log-scores and for the gradient.",
    ),
    mistakes=[
        *common_mistakes(gradient, biases=4),
        *(
            Mistake(name, partial(varied, how=how), hint)
            for (name, *ways), hint in HINTS.items()
            for how in ways
        ),
        *(
            Mistake(
                "wrong k in the odds",
                lambda h, w, y, E, b, log_q, k=k: gradient(
                    h, w, y, E, b, log_q + np.log(k(y) / y.shape[1])
                ),
                "Your log-odds use another number of noise words than a round has. "
                "Which axis of `noise` is k, and does it enter?",
            )
            for k in (lambda y: 1, len, np.size, lambda y: y.shape[1] + 1)
        ),
        *(
            Mistake(
                "q left out",
                lambda h, w, y, E, b, log_q, n=n: gradient(
                    h, w, y, E, b, 0 * log_q - n * np.log(y.shape[1])
                ),
                "Your gradient does not depend on `log_q`. Is a log-score already a log-odds?",
            )
            for n in (0, 1)
        ),
        *(
            Mistake("repeats counted once", partial(one_part_once, part, how), ONCE)
            for part in (0, 1)
            for how in ("once", "once a kind")
        ),
        Mistake(
            "q for log q",
            lambda h, w, y, E, b, log_q: gradient(h, w, y, E, b, np.exp(log_q)),
            "Your log-odds take off q itself. Should that term be a probability, or a log?",
        ),
    ],
)
