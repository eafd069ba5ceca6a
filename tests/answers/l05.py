"""Correct answers to lesson 05, written in different ways."""

import math
from itertools import product

import numpy as np
from scipy.special import expit


def law_by_loops(p, T, k):
    for _ in range(k):
        p = [sum(p[i] * T[i][j] for i in range(len(p))) for j in range(len(p))]
    return p


def on_by_loops(given, W, bias):
    inputs = [[a + sum(x * column) for a, column in zip(bias, W.T, strict=True)] for x in given]
    return [[1 / (1 + math.exp(-x)) for x in row] for row in inputs]


def on_by_odds(given, W, bias):
    odds = np.exp(np.einsum("ri,ij->rj", given, W) + bias)
    return odds / (1 + odds)


def on_by_scipy(given, W, bias):
    return expit(np.dot(given, W) + bias)


def step_by_binomials(v, W, b, c, rng):
    return rng.binomial(1, expit(rng.binomial(1, expit(v @ W + c)) @ W.T + b))


def step_by_logistic_noise(v, W, b, c, rng):
    child = rng.spawn(1)[0]
    down, up = child.logistic(size=v.shape), child.logistic(size=(len(c), len(v))).T
    return (v @ W + c > up) @ W.T + b > down


def step_by_columns(v, W, b, c, rng):
    h = rng.uniform(size=(len(c), len(v))) > expit(-W.T @ v.T - c[:, None])
    return (rng.uniform(size=v.T.shape) > expit(-W @ h - b[:, None])).T.astype(np.float32)


def step_by_transition_matrix(v, W, b, c, rng):
    def law(on, states):
        return np.where(states, on[:, None], 1 - on[:, None]).prod(2)

    V, H = (np.array(list(product([0, 1], repeat=n))) for n in W.shape)
    T = law(expit(V @ W + c), H) @ law(expit(H @ W.T + b), V)
    now = (v @ 2 ** np.arange(len(b))[::-1]).astype(int)
    return V[(T.cumsum(1)[now, :-1] <= rng.random((len(v), 1))).sum(1)]


def slow_step_by_rows(v, W, b, c, rng):
    def draw(inputs):
        return [int(rng.random() < 1 / (1 + math.exp(-x))) for x in inputs]

    return [draw(W @ draw(row @ W + c) + b) for row in v]


def statistics_by_rows(v, W, c):
    h = [expit(row @ W + c) for row in v]
    return [sum(map(np.outer, v, h)) / len(v), sum(v) / len(v), sum(h) / len(v)]


def statistics_by_broadcasting(v, W, c):
    h = expit(v @ W + c)
    return (v[:, :, None] * h[:, None]).mean(0), v.mean(0), h.mean(0)


def statistics_by_padding(v, W, c):
    x, h = (np.c_[a, np.ones(len(v))] for a in (v, expit(v @ W + c)))
    table = x.T @ h / len(v)
    return table[:-1, :-1], table[:-1, -1], table[-1, :-1]


def _gradient(v, chains, W, b, c, k, rng, step, statistics):
    for _ in range(k):
        chains = np.array(step(chains, W, b, c, rng), float)
    return [p - n for p, n in zip(statistics(v, W, c), statistics(chains, W, c), strict=True)]


def cd_with_its_own_hidden_samples(v, W, b, c, k, rng):
    h = first = rng.binomial(1, expit(v @ W + c))
    for _ in range(k):
        x = rng.binomial(1, expit(h @ W.T + b))
        h = rng.binomial(1, expit(x @ W + c))
    return (v.T @ first - x.T @ h) / len(v), (v - x).mean(0), (first - h).mean(0)


def cd_by_logistic_noise(v, W, b, c, k, rng):
    print("CD with k =", k)
    return _gradient(v, v, W, b, c, k, rng, step_by_logistic_noise, statistics_by_padding)


def cd_by_transition_matrix(v, W, b, c, k, rng):
    return _gradient(v, v, W, b, c, k, rng, step_by_transition_matrix, statistics_by_padding)


def cd_with_positive_samples_only(v, W, b, c, k, rng):
    h = first = rng.random((len(v), len(c))) < expit(v @ W + c)
    for _ in range(k):
        x = rng.random(v.shape) < expit(h @ W.T + b)
        means = expit(x @ W + c)
        h = rng.random(h.shape) < means
    return (v.T @ first - x.T @ means) / len(v), (v - x).mean(0), (first - means).mean(0)


def slow_cd_by_rows(v, W, b, c, k, rng):
    return _gradient(v, v, W, b, c, k, rng, slow_step_by_rows, statistics_by_rows)


def naive_with_hidden_samples(v, W, b, c, k, rng):
    def statistics(x, W, c):
        h = rng.binomial(1, expit(x @ W + c))
        return x.T @ h / len(x), x.mean(0), h.mean(0)

    return _gradient(v, rng.integers(0, 2, v.shape), W, b, c, k, rng, step_by_binomials, statistics)


def naive_by_logistic_noise(v, W, b, c, k, rng):
    start = rng.normal(size=v.shape) > 0
    return _gradient(v, start, W, b, c, k, rng, step_by_logistic_noise, statistics_by_padding)


def slow_naive_by_rows(v, W, b, c, k, rng):
    start = rng.choice([0.0, 1.0], v.shape)
    return _gradient(v, start, W, b, c, k, rng, slow_step_by_rows, statistics_by_rows)


CONDITIONALS = [on_by_loops, on_by_odds, on_by_scipy]
RIGHT = {
    "law_after": [
        law_by_loops,
        lambda p, T, k: np.linalg.matrix_power(T.T, k) @ p,
        lambda p, T, k: np.linalg.multi_dot([p, *[T] * k]),
    ],
    "hidden_probabilities": CONDITIONALS,
    "visible_probabilities": [lambda h, W, b, on=on: on(h, W.T, b) for on in CONDITIONALS],
    "gibbs_step": [
        step_by_binomials,
        step_by_logistic_noise,
        step_by_columns,
        step_by_transition_matrix,
        slow_step_by_rows,
    ],
    "phase_statistics": [statistics_by_rows, statistics_by_broadcasting, statistics_by_padding],
    "naive_mcmc_gradient": [naive_with_hidden_samples, naive_by_logistic_noise, slow_naive_by_rows],
    "cd_gradient": [
        cd_with_its_own_hidden_samples,
        cd_with_positive_samples_only,
        cd_by_logistic_noise,
        cd_by_transition_matrix,
        slow_cd_by_rows,
    ],
}
