"""Correct answers to lesson 06, written in different ways."""

import numpy as np
from scipy.special import expit

from tests.answers import l05


def _advancing(step):
    def advance(chains, W, b, c, k, rng):
        for _ in range(k):
            chains = step(np.asarray(chains), W, b, c, rng)
        return chains

    return advance


def sml_with_hidden_samples(v, chains, W, b, c, k, rng):
    h = rng.binomial(1, expit(chains @ W + c))
    for _ in range(k):
        chains = rng.binomial(1, expit(h @ W.T + b))
        h = rng.binomial(1, expit(chains @ W + c))
    data_h = rng.binomial(1, expit(v @ W + c))
    dW = v.T @ data_h / len(v) - chains.T @ h / len(chains)
    return (dW, v.mean(0) - chains.mean(0), data_h.mean(0) - h.mean(0)), chains


def _sml(step, statistics):
    def sml(v, chains, W, b, c, k, rng):
        new = _advancing(step)(chains, W, b, c, k, rng)
        phases = zip(statistics(v, W, c), statistics(np.array(new, float), W, c), strict=True)
        return [[p - n for p, n in phases], new]

    return sml


def _training(sml):
    def train(data, chains, W, b, c, k, rate, n_steps, rng):
        model = [W.copy(), b.copy(), c.copy()]
        for _ in range(n_steps):
            gradient, chains = sml(rng.permutation(data), chains, *model, k, rng)
            for x, dx in zip(model, gradient, strict=True):
                x += rate * dx
        return model, chains

    return train


def field_by_rows(v, W, b, c, sweeps):
    n, means = v.shape[1], []
    for row in v:
        mu = [0.5] * len(c)
        for _ in range(sweeps):
            nu = [expit(b[i] + W[i] @ mu) for i in range(n, len(b))]
            mu = [expit(c[j] + W[:, j] @ [*row, *nu]) for j in range(len(c))]
        means.append((mu, nu))
    return [mu for mu, _ in means], [nu for _, nu in means]


def field_by_clamping(v, W, b, c, sweeps):
    mu = np.ones((len(v), len(c))) / 2
    for _ in range(sweeps):
        outer = expit(mu @ W.T + b)
        outer[:, : v.shape[1]] = v
        mu = expit(outer @ W + c)
    return mu, outer[:, v.shape[1] :]


def field_by_recursion(v, W, b, c, sweeps):
    low, high = np.split(W, [v.shape[1]])
    mu = field_by_recursion(v, W, b, c, sweeps - 1)[0] if sweeps > 1 else 0 * (v @ low) + 0.5
    nu = expit(np.inner(mu, high) + b[-len(high) :])
    return expit(v @ low + nu @ high + c), nu


def _two_layers(field, sml):
    def gradient(v, chains, W, b, c, sweeps, k, rng):
        return sml(np.c_[v, field(v, W, b, c, sweeps)[1]], chains, W, b, c, k, rng)

    return gradient


def _slow(function):
    function.__name__ = f"slow_{function.__name__}"
    return function


BY_NOISE = _sml(l05.step_by_logistic_noise, l05.statistics_by_padding)
BY_MATRIX = _sml(l05.step_by_transition_matrix, l05.statistics_by_padding)
BY_ROWS = _slow(_sml(l05.slow_step_by_rows, l05.statistics_by_rows))
RIGHT = {
    "advance_chains": [
        _advancing(l05.step_by_binomials),
        _advancing(l05.step_by_logistic_noise),
        _advancing(l05.step_by_columns),
        _slow(_advancing(l05.slow_step_by_rows)),
    ],
    "sml_gradient": [sml_with_hidden_samples, BY_NOISE, BY_MATRIX, BY_ROWS],
    "train_sml": [
        _training(sml_with_hidden_samples),
        _training(BY_NOISE),
        _training(BY_MATRIX),
        _slow(_training(BY_ROWS)),
    ],
    "mean_field": [field_by_rows, field_by_clamping, field_by_recursion],
    "two_layer_gradient": [
        _two_layers(field_by_clamping, sml_with_hidden_samples),
        _two_layers(field_by_recursion, BY_NOISE),
        _slow(_two_layers(field_by_rows, BY_ROWS)),
    ],
}
