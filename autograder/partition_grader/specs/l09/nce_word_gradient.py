from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.specs.l09._words import PARTS, WORD_ROWS, model
from partition_grader.steps import NEGATED, ZERO, steps, table
from partition_grader.strategies import generators, sizes
from partition_lab.engine.calls import Array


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


@steps
def nce_word_gradient(
    contexts: Array, words: Array, noise: Array, E: Array, biases: Array, log_q: Array
) -> Any:
    shown, k = np.column_stack([words, noise]), noise.shape[1]
    log_qs = log_q[shown]
    u = np.einsum("rjd,rd->rj", E[shown], contexts) + biases[shown] - log_qs - np.log(k)
    g_data, g_noise = ref.nce_gradient(u[:, 0], u[:, 1:])[:2]
    g, slopes = np.column_stack([g_data, g_noise]), contexts[:, None]
    at_E, at_b = one_by_one(shown), one_by_one(shown)
    return added(E, shown, g[:, :, None] * slopes, at_E), added(biases, shown, g, at_b)


def one_by_one(shown: Array) -> list[Any]:
    return list(np.ndindex(shown.shape))


def added(like: Array, shown: Array, values: Array, groups: list[Any]) -> Array:
    """Each group is one `+=`, in which a word that recurs counts once."""
    total = np.zeros_like(like)
    for at in groups:
        total[shown[at]] += values[at]
    return total


AT_ONCE = [lambda: [np.s_[:]], lambda: [np.s_[:, 0], np.s_[:, 1:]]]

# fmt: off
SPEC = Exercise(
    oracle=ref.nce_word_gradient,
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
    mistakes=table(nce_word_gradient, [
        *WORD_ROWS,
        ("wrong k in the odds", "k",
         [1, lambda noise: len(noise), lambda noise: noise.size, lambda k: k + 1],
         "Your log-odds use another number of noise words than a round has. "
         "Which axis of `noise` is k, and does it enter?"),
        ("q left out", "log_qs", [ZERO, lambda k: -np.log(k)],
         "Your gradient does not depend on `log_q`. Is a log-score already a log-odds?"),
        ("q for log q", "log_qs", np.exp,
         "Your log-odds take off q itself. Should that term be a probability, or a log?"),
        ("q of the true word", "log_qs", lambda log_qs: log_qs[:, :1],
         "A noise word's log-odds use the true word's q. Whose q belongs in them?"),
        ("noise pushed up", "g_noise", NEGATED,
         "Your noise words gain log-score. Which way should they move?"),
        ("noise averaged", "g_noise", lambda g_noise, k: g_noise / k,
         "All k noise words together weigh only as much as one. Are they summed or averaged?"),
        ("noise left out", "g_noise", ZERO,
         "Only the true words get a gradient. What holds the scores down?"),
        ("noise equal to the word dropped", "g_noise",
         lambda g_noise, noise, words: g_noise * (noise != words[:, None]),
         "A noise word that equals the true word is skipped. Does J leave it out?"),
        ("embedding for context", "slopes", lambda E, shown: E[shown],
         "d_embeddings is built from the embeddings. What is the derivative of e . "
         "h with respect to e?"),
        ("repeats counted once", "at_E", AT_ONCE,
         "A word that recurs gets only some of its gradient. "
         "What does `+=` do with a repeated index?"),
        ("repeats counted once", "at_b", AT_ONCE),
        ("repeats counted once", "at_E at_b",
         [*AT_ONCE, lambda shown: [(r, j) for r in range(len(shown)) for j in (0, np.s_[1:])],
          lambda shown: [np.s_[:, j] for j in range(shown.shape[1])]]),
        ("true word left out", "g_data", ZERO,
         "Only the noise words get a gradient. What raises the true word's score?"),
        ("pushed when right", "u", NEGATED,
         "A word is pushed hardest when the classifier already has it right. "
         "Which sign does u take?"),
    ]),
)
