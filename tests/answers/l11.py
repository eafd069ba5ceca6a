"""Correct answers to lesson 11, written in different ways."""

import math

import numpy as np
import scipy.stats


def step_by_normal(x, grad_log_p, eps, rng):
    return rng.normal(x + eps * grad_log_p(x), math.sqrt(2 * eps))


def step_in_float32(x, grad_log_p, eps, rng):
    noise = rng.standard_normal(x.shape[::-1], dtype=np.float32).T
    return (x + eps * grad_log_p(x) - np.sqrt(2 * eps) * noise).astype(np.float32)


def step_by_box_muller(x, grad_log_p, eps, rng):
    radius, angle = np.sqrt(-4 * eps * np.log1p(-rng.random(x.shape))), rng.random(x.shape)
    return x + eps * grad_log_p(x) + radius * np.cos(2 * np.pi * angle)


def slow_step_by_rows(x, grad_log_p, eps, rng):
    return [
        row + eps * grad_log_p(row) + [rng.normal(0, (2 * eps) ** 0.5) for _ in row] for row in x
    ]


def variance_simplified(variance, eps):
    return 2 * variance**2 / (2 * variance - eps)


def variance_by_iterating(variance, eps):
    V = 0
    for _ in range(2000):
        V = (1 - eps / variance) ** 2 * V + 2 * eps
    return V


def variance_by_precision(variance, eps):
    return np.reciprocal(1 / variance - eps / variance**2 / 2)


def acceptance_by_scipy(x, y, log_p_tilde, grad_log_p, eps):
    def log_q(to, start):
        return scipy.stats.norm.logpdf(to, start + eps * grad_log_p(start), (2 * eps) ** 0.5).sum(1)

    return np.clip(log_p_tilde(y) - log_p_tilde(x) + log_q(x, y) - log_q(y, x), None, 0)


def acceptance_expanded(x, y, log_p_tilde, grad_log_p, eps):
    g, h = grad_log_p(x), grad_log_p(y)
    ratio = log_p_tilde(y) - log_p_tilde(x) + ((g + h) * (x - y + eps * (g - h) / 2)).sum(1) / 2
    return np.where(ratio < 0, ratio, 0)


def acceptance_by_rows(x, y, log_p_tilde, grad_log_p, eps):
    def flow(a, b):
        return log_p_tilde(a[None])[0] - math.dist(b, a + eps * grad_log_p(a)) ** 2 / (4 * eps)

    return [min(0, flow(b, a) - flow(a, b)) for a, b in zip(x, y, strict=True)]


def mala_by_mask(x, log_p_tilde, grad_log_p, eps, rng):
    u, y = rng.random(len(x)), step_by_normal(x, grad_log_p, eps, rng)
    refused = np.log(u) > acceptance_expanded(x, y, log_p_tilde, grad_log_p, eps)
    y[refused] = x[refused]
    return y


def mala_by_exponential(x, log_p_tilde, grad_log_p, eps, rng):
    y = step_by_box_muller(x, grad_log_p, eps, rng)
    cost = -acceptance_expanded(x, y, log_p_tilde, grad_log_p, eps)
    return x + (rng.exponential(size=len(x)) > cost)[:, None] * (y - x)


def mala_by_coins(x, log_p_tilde, grad_log_p, eps, rng):
    y = step_in_float32(x, grad_log_p, eps, rng)
    heads = rng.binomial(1, np.exp(acceptance_expanded(x, y, log_p_tilde, grad_log_p, eps)))
    return np.stack([x, y])[heads, np.arange(len(x))]


def slow_mala_by_rows(x, log_p_tilde, grad_log_p, eps, rng):
    result = []
    for row in x[:, None]:
        y = step_by_normal(row, grad_log_p, eps, rng)
        chance = math.exp(acceptance_by_rows(row, y, log_p_tilde, grad_log_p, eps)[0])
        result.append(y[0] if rng.uniform() < chance else row[0])
    return result


def gradient_by_rows(data, fantasies, energy_slopes):
    positive = sum(-energy_slopes(row) for row in data) / len(data)
    return positive + sum(energy_slopes(row[None])[0] for row in fantasies) / len(fantasies)


def gradient_by_weights(data, fantasies, energy_slopes):
    weights = np.repeat([-1 / len(data), 1 / len(fantasies)], [len(data), len(fantasies)])
    return weights @ energy_slopes(np.vstack([data, fantasies]))


def gradient_by_pairs(data, fantasies, energy_slopes):
    return np.mean(energy_slopes(fantasies)[:, None] - energy_slopes(data), axis=(0, 1))


def replay_in_a_copy(buffer, chosen, grad_log_p, eps, k, restart, rng):
    new = np.array(buffer)
    again = chosen[rng.random(len(chosen)) < restart]
    new[again] = 6 * rng.random((len(again), new.shape[1])) - 3
    for _ in range(k):
        new[chosen] = step_by_normal(new[chosen], grad_log_p, eps, rng)
    return new


def replay_by_count(buffer, chosen, grad_log_p, eps, k, restart, rng):
    order, count = rng.permutation(chosen), rng.binomial(len(chosen), restart)
    x = np.vstack([rng.uniform(-3, 3, (count, buffer.shape[1])), buffer[order[count:]]])
    for _ in range(k):
        x = step_in_float32(x, grad_log_p, eps, rng)
    new = buffer.copy()
    new[order] = x
    return new


def replay_moving_all(buffer, chosen, grad_log_p, eps, k, restart, rng):
    kept = rng.random((len(buffer), 1)) >= restart
    x = np.where(kept, buffer, rng.uniform(-3, 3, buffer.shape))
    for _ in range(k):
        x = step_by_normal(x, grad_log_p, eps, rng)
    return np.where(np.isin(np.arange(len(buffer)), chosen)[:, None], x, buffer)


def slow_replay_by_rows(buffer, chosen, grad_log_p, eps, k, restart, rng):
    rows = list(buffer)
    for i in chosen:
        if rng.random() < restart:
            rows[i] = rng.uniform(-3, 3, len(rows[i]))
        for _ in range(k):
            rows[i] = step_by_normal(rows[i], grad_log_p, eps, rng)
    return rows


RIGHT = {
    "langevin_step": [step_by_normal, step_in_float32, step_by_box_muller, slow_step_by_rows],
    "settled_variance": [variance_simplified, variance_by_iterating, variance_by_precision],
    "log_acceptance": [acceptance_by_scipy, acceptance_expanded, acceptance_by_rows],
    "mala_step": [mala_by_mask, mala_by_exponential, mala_by_coins, slow_mala_by_rows],
    "energy_gradient": [gradient_by_rows, gradient_by_weights, gradient_by_pairs],
    "replay": [replay_in_a_copy, replay_by_count, replay_moving_all, slow_replay_by_rows],
}
