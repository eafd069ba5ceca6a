"""Correct answers to lesson 03, written in different ways."""

import math
import random
from itertools import product

import numpy as np
from scipy.special import expit, log_expit, logsumexp, softmax


def states(n):
    return np.array(list(product([0, 1], repeat=n)))


def log_score(v, h, W, b, c):
    pairs = sum(v[i] * W[i, j] * h[j] for i in range(len(v)) for j in range(len(h)))
    return pairs + sum(v * b) + sum(h * c)


def log_total(log_scores):
    top = max(log_scores)
    return top + math.log(sum(math.exp(a - top) for a in log_scores))


def joint_table(W, b, c):
    v, h = states(len(b)), states(len(c))
    return v, h, v @ W @ h.T + (v @ b)[:, None] + h @ c


def subtract(positive, negative):
    return [np.subtract(*pair) for pair in zip(positive, negative, strict=True)]


def expectation_with_scipy(theta, features):
    return features.T @ softmax(features @ theta)


def expectation_by_average(theta, features):
    a = features.dot(theta)
    return np.average(features, axis=0, weights=np.exp(a - a.max()))


def expectation_by_loop(theta, features):
    log_z = log_total([sum(f * theta) for f in features])
    return [
        sum(math.exp(sum(f * theta) - log_z) * f[k] for f in features) for k in range(len(theta))
    ]


def linear_by_counts(theta, features, data):
    shares = np.bincount(data, minlength=len(features)) / len(data)
    scores = np.exp(features @ theta)
    return (shares - scores / scores.sum()) @ features


def linear_by_loop(theta, features, data):
    return list(sum(features[x] - expectation_by_loop(theta, features) for x in data) / len(data))


def linear_by_finite_differences(theta, features, data):
    def likelihood(t):
        return (features @ t)[data].mean() - logsumexp(features @ t)

    return [
        (likelihood(theta + e) - likelihood(theta - e)) / 2e-5 for e in 1e-5 * np.eye(len(theta))
    ]


def free_energy_with_scipy(v, W, b, c):
    return log_expit(-(v @ W + c)).sum(1) - v.dot(b)


def free_energy_by_listing(v, W, b, c):
    h = states(len(c))
    return -logsumexp((v @ W + c) @ h.T + (v @ b)[:, None], axis=1)


def free_energy_by_loop(v, W, b, c):
    return [-log_total([log_score(x, h, W, b, c) for h in states(len(c))]) for x in v]


def log_z_of_the_joint_table(W, b, c):
    return logsumexp(joint_table(W, b, c)[2])


def log_z_listing_the_hiddens(W, b, c):
    return float(logsumexp(-free_energy_with_scipy(states(len(c)), W.T, c, b)))


def log_z_by_loop(W, b, c):
    return log_total([log_score(v, h, W, b, c) for v in states(len(b)) for h in states(len(c))])


def statistics_by_einsum(v, W, c):
    h = 1 / (1 + np.exp(-(v @ W + c)))
    return np.einsum("ri,rj->rij", v, h).mean(0), v.mean(0), h.mean(0)


def statistics_with_a_column_of_ones(v, W, c):
    ones = np.ones(len(v))
    table = np.c_[v, ones].T @ np.c_[expit(v @ W + c), ones] / len(v)
    print(table)
    return [table[:-1, :-1], table[:-1, -1], table[-1, :-1]]


def statistics_by_loop(v, W, c):
    dW, db, dc = 0, 0, 0
    for x in v:
        h = np.array([1 / (1 + math.exp(-a)) for a in x @ W + c])
        dW, db, dc = dW + np.outer(x, h), db + x, dc + h
    return [(part / len(v)).tolist() for part in (dW, db, dc)]


def statistics_with_the_sigmoid_as_printed(v, W, c):
    h = np.exp(v @ W + c) / (1 + np.exp(v @ W + c))
    return v.T @ h / len(v), v.mean(0).tolist(), h.mean(0)


def negative_a_state_at_a_time(W, b, c):
    v = states(len(b))
    p = softmax(-free_energy_with_scipy(v, W, b, c))
    each = [statistics_by_einsum(row[None], W, c) for row in v]
    return [np.average(part, axis=0, weights=p) for part in zip(*each, strict=True)]


def negative_of_the_joint_table(W, b, c):
    v, h, table = joint_table(W, b, c)
    p = softmax(table)
    return v.T @ p @ h, p.sum(1) @ v, p.sum(0) @ h


def negative_listing_the_hiddens(W, b, c):
    h = states(len(c))
    p, v = softmax(-free_energy_with_scipy(h, W.T, c, b)), expit(h @ W.T + b)
    return np.einsum("s,si,sj->ij", p, v, h), v.T @ p, h.T @ p


def negative_by_loop(W, b, c):
    log_z, dW, db, dc = log_z_by_loop(W, b, c), 0, 0, 0
    for v, h in product(states(len(b)), states(len(c))):
        p = math.exp(log_score(v, h, W, b, c) - log_z)
        dW, db, dc = dW + p * np.outer(v, h), db + p * v, dc + p * h
    return dW, db, dc


def gradient_of_the_joint_table(v, W, b, c):
    return subtract(statistics_by_einsum(v, W, c), negative_of_the_joint_table(W, b, c))


def gradient_by_signed_weights(v, W, b, c):
    listed = states(len(b))
    scores = np.exp(listed @ b) * np.prod(1 + np.exp(listed @ W + c), axis=1)
    rows, weights = np.vstack([v, listed]), np.r_[np.ones(len(v)) / len(v), -scores / scores.sum()]
    h = expit(rows @ W + c)
    return rows.T * weights @ h, weights @ rows, weights @ h


def gradient_by_loop(v, W, b, c):
    return subtract(statistics_by_loop(v, W, c), negative_by_loop(W, b, c))


def particles_by_gumbel_noise(W, b, c, n, rng):
    v = states(len(b))
    noise = rng.spawn(1)[0].gumbel(size=(n, len(v)))
    return v[np.argmax(noise - free_energy_with_scipy(v, W, b, c), axis=1)].astype(bool)


def particles_hiddens_first(W, b, c, n, rng):
    h = states(len(c))
    drawn = rng.choice(h, n, p=softmax(-free_energy_with_scipy(h, W.T, c, b)))
    return rng.binomial(1, expit(drawn @ W.T + b))


def particles_by_shuffled_counts(W, b, c, n, rng):
    v, _, table = joint_table(W, b, c)
    return rng.permutation(np.repeat(v, rng.multinomial(n, softmax(table).sum(1)), axis=0))


def particles_by_loop(W, b, c, n, rng):
    v, own = states(len(b)).tolist(), random.Random(int(rng.integers(2**62)))
    scores = [math.exp(-F) for F in free_energy_by_loop(np.array(v), W, b, c)]
    return [own.choices(v, scores)[0] for _ in range(n)]


def estimate_by_einsum(v, particles, W, c):
    return subtract(statistics_by_einsum(v, W, c), statistics_by_einsum(particles, W, c))


def estimate_by_signed_weights(v, particles, W, c):
    weights = np.repeat([1 / len(v), -1 / len(particles)], [len(v), len(particles)])
    rows = np.vstack([v, particles])
    h = expit(rows @ W + c)
    return (part for part in (rows.T * weights @ h, weights @ rows, weights @ h))


def estimate_by_loop(v, particles, W, c):
    return subtract(statistics_by_loop(v, W, c), statistics_by_loop(particles, W, c))


RIGHT = {
    "log_z_gradient": [expectation_with_scipy, expectation_by_average, expectation_by_loop],
    "log_linear_gradient": [linear_by_counts, linear_by_loop, linear_by_finite_differences],
    "free_energy": [free_energy_with_scipy, free_energy_by_listing, free_energy_by_loop],
    "rbm_log_z": [log_z_of_the_joint_table, log_z_listing_the_hiddens, log_z_by_loop],
    "rbm_statistics": [
        statistics_by_einsum,
        statistics_with_a_column_of_ones,
        statistics_by_loop,
        statistics_with_the_sigmoid_as_printed,
    ],
    "rbm_log_z_gradient": [
        negative_of_the_joint_table,
        negative_listing_the_hiddens,
        negative_by_loop,
        negative_a_state_at_a_time,
    ],
    "rbm_log_likelihood_gradient": [
        gradient_of_the_joint_table,
        gradient_by_signed_weights,
        gradient_by_loop,
    ],
    "fantasy_particles": [
        particles_by_gumbel_noise,
        particles_hiddens_first,
        particles_by_shuffled_counts,
        particles_by_loop,
    ],
    "monte_carlo_gradient": [estimate_by_einsum, estimate_by_signed_weights, estimate_by_loop],
}
