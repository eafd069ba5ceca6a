"""Correct answers to lesson 02, written in different ways."""

import math

import numpy as np
from scipy.special import logsumexp


def scores_by_einsum(contexts, embeddings, biases):
    return np.einsum("rd,wd->rw", contexts, embeddings) + biases[None, :]


def scores_with_a_column_of_ones(contexts, embeddings, biases):
    print("scoring", len(biases), "words")
    return np.c_[contexts, np.ones(len(contexts))] @ np.c_[embeddings, biases].T


def scores_by_loop(contexts, embeddings, biases):
    return [[sum(x * e) + b for e, b in zip(embeddings, biases, strict=True)] for x in contexts]


def log_z_with_scipy_and_a_list(contexts, embeddings, biases, chunk):
    parts = [
        logsumexp(contexts @ embeddings[i : i + chunk].T + biases[i : i + chunk], axis=1)
        for i in range(0, len(biases), chunk)
    ]
    return logsumexp(np.stack(parts), axis=0)


def log_z_with_a_lazy_import(contexts, embeddings, biases, chunk):
    from scipy.linalg.blas import dgemm
    from scipy.special import logsumexp

    parts = []
    for words in np.array_split(np.arange(len(biases)), math.ceil(len(biases) / chunk)):
        scores = dgemm(1.0, embeddings[words], contexts, trans_b=True) + biases[words, None]
        parts.append(logsumexp(scores, axis=0).tolist())
    return logsumexp(parts, axis=0)


def log_z_with_a_running_maximum(contexts, embeddings, biases, chunk):
    top, total = np.full(len(contexts), -np.inf), 0
    embeddings, biases = embeddings.copy(), biases.copy()
    while len(biases):
        scores = (contexts[:, None] * embeddings[None, :chunk]).sum(-1) + biases[:chunk]
        new = np.maximum(top, scores.max(1))
        total = total * np.exp(top - new) + np.exp(scores - new[:, None]).sum(1)
        top, embeddings, biases = new, embeddings[chunk:], biases[chunk:]
    return top + np.log(total)


def log_z_a_context_at_a_time(contexts, embeddings, biases, chunk):
    return [logsumexp(embeddings @ x + biases) for x in contexts]


def slow_log_z_by_loop(contexts, embeddings, biases, chunk):
    result = []
    for i in range(len(contexts)):
        total = -math.inf
        for w in range(len(biases)):
            total = np.logaddexp(total, np.dot(contexts[i], embeddings[w]) + biases[w])
        result.append(total)
    return result


def slow_log_z_on_lists(contexts, embeddings, biases, chunk):
    words, result = list(zip(embeddings.tolist(), biases.tolist(), strict=True)), []
    for x in contexts.tolist():
        scores = [sum(x[k] * e[k] for k in range(len(x))) + b for e, b in words]
        top = max(scores)
        result.append(top + math.log(sum(math.exp(s - top) for s in scores)))
    return result


def log_z_chunked_within_each_context(contexts, embeddings, biases, chunk):
    parts = [slice(i, i + chunk) for i in range(0, len(biases), chunk)]
    total = np.logaddexp.reduce
    return [total([total(embeddings[s] @ x + biases[s]) for s in parts]) for x in contexts]


def log_p_by_a_diagonal(contexts, targets, embeddings, biases, chunk):
    scores = np.diag(contexts @ embeddings[targets].T + biases[targets])
    return scores - log_z_with_scipy_and_a_list(contexts, embeddings, biases, chunk)


def log_p_as_the_log_of_a_ratio(contexts, targets, embeddings, biases, chunk):
    scores = np.exp(np.einsum("rd,rd->r", contexts, embeddings[targets]) + biases[targets])
    z = np.exp(log_z_with_a_running_maximum(contexts, embeddings, biases, chunk))
    return np.log(scores / z)


def log_p_by_loop(contexts, targets, embeddings, biases, chunk):
    result = []
    for x, t in zip(contexts, targets, strict=True):
        scores = embeddings @ x + biases
        result.append(scores[t] - logsumexp(scores))
    return result


def estimate_with_scipy(log_p_tilde, log_q):
    return np.exp(logsumexp(log_p_tilde - log_q, axis=-1, b=1 / log_q.shape[-1]))


def estimate_by_a_product(log_p_tilde, log_q):
    m = log_q.shape[-1]
    return (1 / np.exp(log_q - log_p_tilde)) @ np.ones(m) / m


def estimate_by_loop(log_p_tilde, log_q):
    pairs = list(zip(log_p_tilde, log_q, strict=True))
    if log_q.ndim == 2:
        return [estimate_by_loop(*pair) for pair in pairs]
    return sum(math.exp(a - q) for a, q in pairs) / len(pairs)


RIGHT = {
    "word_log_scores": [scores_by_einsum, scores_with_a_column_of_ones, scores_by_loop],
    "vocabulary_log_z": [
        log_z_with_scipy_and_a_list,
        log_z_with_a_lazy_import,
        log_z_with_a_running_maximum,
        log_z_a_context_at_a_time,
        log_z_chunked_within_each_context,
        slow_log_z_by_loop,
        slow_log_z_on_lists,
    ],
    "next_word_log_p": [log_p_by_a_diagonal, log_p_as_the_log_of_a_ratio, log_p_by_loop],
    "importance_z": [estimate_with_scipy, estimate_by_a_product, estimate_by_loop],
}
