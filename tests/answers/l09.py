"""Correct answers to lesson 09, written in different ways."""

import math
from decimal import Decimal

import numpy as np
import scipy.sparse
import scipy.special
import scipy.stats
from scipy.special import expit, log_expit


def log_odds_by_loop(log_p_tilde, log_z, log_q, k):
    if np.ndim(log_p_tilde):
        return [log_odds_by_loop(a, log_z, b, k) for a, b in zip(log_p_tilde, log_q, strict=True)]
    return log_p_tilde - log_z - math.log(k) - log_q


def log_odds_with_decimals(log_p_tilde, log_z, log_q, k):
    def one(a, b):
        return float((Decimal(a).exp() / Decimal(log_z).exp() / (k * Decimal(b).exp())).ln())

    return np.vectorize(one)(log_p_tilde, log_q)


def log_odds_by_bayes(log_p_tilde, log_z, log_q, k):
    data, noise = log_p_tilde - log_z + np.log(1 / (k + 1)), log_q + np.log(k / (k + 1))
    either = np.logaddexp(data, noise)
    return (data - either) - (noise - either)


def objective_by_loop(u_data, u_noise):
    def log_sigmoid(u):
        return min(u, 0) - math.log1p(math.exp(-abs(u)))

    rounds = zip(u_data, u_noise, strict=True)
    return sum(log_sigmoid(u) + sum(log_sigmoid(-v) for v in vs) for u, vs in rounds) / len(u_data)


def objective_by_scipy(u_data, u_noise):
    return log_expit(u_data).mean() + u_noise.shape[1] * log_expit(-u_noise).mean()


def objective_as_cross_entropy(u_data, u_noise):
    u = np.append(u_data, u_noise)
    labels = np.arange(len(u)) < len(u_data)
    return np.sum(labels * u - np.logaddexp(u, 0)) / len(u_data)


def gradient_by_loop(u_data, u_noise):
    n = len(u_data)
    d_data = [(1 - 1 / (1 + math.exp(-u))) / n for u in u_data]
    d_noise = [[-1 / (1 + math.exp(-u)) / n for u in row] for row in u_noise]
    return [d_data, d_noise, -sum(d_data) - sum(map(sum, d_noise))]


def gradient_by_labels(u_data, u_noise):
    u = np.column_stack([u_data, u_noise])
    errors = (np.eye(u.shape[1])[0] - expit(u)) / len(u)
    return errors[:, 0], errors[:, 1:], -errors.sum()


def gradient_by_differences(u_data, u_noise):
    def slope(f):
        return (f(1e-5) - f(-1e-5)) / 2e-5

    return (
        slope(lambda h: log_expit(u_data + h)) / len(u_data),
        slope(lambda h: log_expit(-u_noise - h)) / len(u_data),
        slope(lambda h: objective_by_scipy(u_data - h, u_noise - h)),
    )


def slow_votes_by_loop(x, log_p_tilde, log_z, q, k, rng):
    def chance_of_data(i):
        p = math.exp(log_p_tilde[i] - log_z)
        return p / (p + k * q[i])

    return [
        sum(chance_of_data(rng.choice(len(q), p=q)) for _ in range(k)) - (1 - chance_of_data(i))
        for i in x
    ]


def votes_by_counts(x, log_p_tilde, log_z, q, k, rng):
    chance = expit(log_p_tilde - log_z - np.log(k * q))
    return rng.multinomial(k, q, size=len(x)) @ chance + chance[x] - 1


def votes_by_gumbel(x, log_p_tilde, log_z, q, k, rng):
    child = np.random.default_rng(rng.integers(2**32))
    noise = np.argmax(np.log(q) + child.gumbel(size=(k, len(x), len(q))), axis=2)
    p = np.exp(log_p_tilde - log_z)
    return (p / (p + k * q))[noise].sum(axis=0) - (k * q / (p + k * q))[x]


def votes_by_scipy(x, log_p_tilde, log_z, q, k, rng):
    law = scipy.stats.rv_discrete(values=(np.arange(len(q)), q))
    shown = np.column_stack([x, law.ppf(rng.random((len(x), k))).astype(int)])
    return expit(log_p_tilde[shown] - log_z - np.log(k * q[shown])).sum(axis=1) - 1


def word_gradient_by_loop(contexts, words, noise, embeddings, biases, log_q):
    d_embeddings, d_biases = 0 * embeddings, 0 * biases
    for h, word, others in zip(contexts, words, noise, strict=True):
        for place, w in enumerate([word, *others]):
            u = embeddings[w] @ h + biases[w] - log_q[w] - math.log(len(others))
            g = ((place == 0) - 1 / (1 + math.exp(-u))) / len(words)
            d_embeddings[w] += g * h
            d_biases[w] += g
    return d_embeddings, d_biases


def word_gradient_by_counts(contexts, words, noise, embeddings, biases, log_q):
    u = contexts @ embeddings.T + biases - log_q - np.log(noise.shape[1])
    counts = np.array([np.bincount(row, minlength=len(biases)) for row in noise])
    g = (words[:, None] == np.arange(len(biases))) * expit(-u) - counts * expit(u)
    return g.T @ contexts / len(words), g.mean(axis=0)


def word_gradient_by_sparse_matrix(contexts, words, noise, embeddings, biases, log_q):
    n, k = noise.shape
    w, r = np.append(words, noise.T), np.tile(np.arange(n), k + 1)
    u = np.einsum("id,id->i", embeddings[w], contexts[r]) + biases[w] - log_q[w] - np.log(k)
    g = ((np.arange(len(w)) < n) - expit(u)) / n
    G = scipy.sparse.csr_array((g, (w, r)), shape=(len(biases), n))
    return G @ contexts, G @ np.ones(n)


def slow_exact_gradient_by_loop(contexts, words, embeddings, biases):
    d_embeddings, d_biases = np.zeros(embeddings.shape), [0.0] * len(biases)
    for h, word in zip(contexts, words, strict=True):
        scores = [math.exp(e @ h + b) for e, b in zip(embeddings, biases, strict=True)]
        z = sum(scores)
        for v, score in enumerate(scores):
            g = ((v == word) - score / z) / len(words)
            d_embeddings[v] += g * h
            d_biases[v] += g
    return d_embeddings, d_biases


def exact_gradient_by_phases(contexts, words, embeddings, biases):
    p = scipy.special.softmax(embeddings @ contexts.T + biases[:, None], axis=0)
    positive = np.zeros_like(embeddings)
    np.add.at(positive, words, contexts)
    counts = np.bincount(words, minlength=len(biases))
    return (positive - p @ contexts) / len(words), (counts - p.sum(axis=1)) / len(words)


def exact_gradient_with_every_step_kept(contexts, words, embeddings, biases):
    products = contexts @ embeddings.T
    scores = products + biases
    shifted = scores - scores.max(axis=1, keepdims=True)
    p_tilde = np.exp(shifted)
    p = p_tilde / p_tilde.sum(axis=1, keepdims=True)
    one_hot = np.zeros_like(p)
    one_hot[range(len(words)), words] = 1
    g = (one_hot - p) / len(words)
    return np.einsum("rv,rd->vd", g, contexts), g.sum(axis=0)


def objective_by_cases(u_data, u_noise):
    def log_sigmoid(u):
        with np.errstate(all="ignore"):
            return np.where(u < -30, u, np.log(1 / (1 + np.exp(-u))))

    return log_sigmoid(np.c_[u_data, -u_noise]).sum() / len(u_data)


def exact_gradient_by_outer_products(contexts, words, embeddings, biases):
    d_embeddings, d_biases = np.zeros_like(embeddings), np.zeros_like(biases)
    for h, word in zip(contexts, words, strict=True):
        g = -scipy.special.softmax(embeddings @ h + biases)
        g[word] += 1
        d_embeddings += np.outer(g, h)
        d_biases += g
    return d_embeddings / len(words), d_biases / len(words)


RIGHT = {
    "nce_log_odds": [log_odds_by_loop, log_odds_with_decimals, log_odds_by_bayes],
    "nce_objective": [
        objective_by_loop,
        objective_by_scipy,
        objective_as_cross_entropy,
        objective_by_cases,
    ],
    "nce_gradient": [gradient_by_loop, gradient_by_labels, gradient_by_differences],
    "log_z_votes": [slow_votes_by_loop, votes_by_counts, votes_by_gumbel, votes_by_scipy],
    "nce_word_gradient": [
        word_gradient_by_loop,
        word_gradient_by_counts,
        word_gradient_by_sparse_matrix,
    ],
    "exact_word_gradient": [
        slow_exact_gradient_by_loop,
        exact_gradient_by_phases,
        exact_gradient_by_outer_products,
        exact_gradient_with_every_step_kept,
    ],
}
