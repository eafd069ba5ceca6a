"""Noise-contrastive estimation: tell each data point from k draws of the noise q."""

import numpy as np

from .arrays import Array
from .scores import sigmoid, softmax, softplus


def nce_log_odds(log_p_tilde: Array, log_z: float, log_q: Array, k: int) -> Array:
    """The log-odds that a point is data and not noise: (...), (...) -> (...)."""
    return log_p_tilde - log_z - log_q - np.log(k)


def nce_objective(u_data: Array, u_noise: Array) -> float:
    """The log-probability of a round's labels, averaged over rounds: (rows,), (rows, k)."""
    return -float(np.mean(softplus(-u_data) + softplus(u_noise).sum(axis=1)))


def nce_gradient(u_data: Array, u_noise: Array) -> tuple[Array, Array, float]:
    """The objective's derivatives by each data log-score, each noise log-score, and log Z."""
    d_data, d_noise = sigmoid(-u_data) / len(u_data), -sigmoid(u_noise) / len(u_data)
    return d_data, d_noise, -float(d_data.sum() + d_noise.sum())


def log_z_votes(
    x: Array, log_p_tilde: Array, log_z: float, q: Array, k: int, rng: np.random.Generator
) -> Array:
    """Each round's derivative by log Z, with k independent draws from q a round.

    x (rows,) indexes the tables log_p_tilde and q (n,) -> (rows,).
    """
    u = nce_log_odds(log_p_tilde, log_z, np.log(q), k)
    noise = rng.choice(len(q), size=(len(x), k), p=q)
    return sigmoid(u)[noise].sum(axis=1) - sigmoid(-u)[x]


def nce_word_gradient(
    contexts: Array, words: Array, noise: Array, embeddings: Array, biases: Array, log_q: Array
) -> tuple[Array, Array]:
    """(d_embeddings, d_biases) of a next-word model's NCE objective, with log Z held at 0.

    contexts (rows, d), words (rows,), noise (rows, k), embeddings (V, d), biases and log_q (V,).
    """
    shown = np.column_stack([words, noise])
    scores = np.einsum("rjd,rd->rj", embeddings[shown], contexts) + biases[shown]
    u = nce_log_odds(scores, 0.0, log_q[shown], noise.shape[1])
    d_scores = np.column_stack(nce_gradient(u[:, 0], u[:, 1:])[:2])
    d_embeddings, d_biases = np.zeros(embeddings.shape), np.zeros(biases.shape)
    np.add.at(d_embeddings, shown, d_scores[:, :, None] * contexts[:, None])
    np.add.at(d_biases, shown, d_scores)
    return d_embeddings, d_biases


def exact_word_gradient(
    contexts: Array, words: Array, embeddings: Array, biases: Array
) -> tuple[Array, Array]:
    """(d_embeddings, d_biases) of the same model's mean log-likelihood, under the full softmax."""
    d_scores = -softmax(contexts @ embeddings.T + biases)
    d_scores[np.arange(len(words)), words] += 1
    return d_scores.T @ contexts / len(words), d_scores.mean(axis=0)
