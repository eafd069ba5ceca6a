"""Correct answers to lesson 04, written in different ways."""

import math
from itertools import combinations, product

import numpy as np
import scipy.special
import scipy.stats


def log_score(s, W, b):
    pairs = sum(W[i][j] * s[i] * s[j] for i, j in combinations(range(len(b)), 2))
    return pairs + sum(bias * unit for bias, unit in zip(b, s, strict=True))


def every_state(n):
    return (np.arange(2**n)[:, None] >> np.arange(n)) & 1


def energy_by_loops(s, W, b):
    return [-log_score(row, W, b) for row in s]


def energy_by_einsum(s, W, b):
    return -np.einsum("ri,ij,rj->r", s, np.triu(W) + np.diag(b), s)


def energy_from_a_diagonal(s, W, b):
    print("states", s.shape)
    return -0.5 * np.diag(s @ W @ s.T) - b @ s.T


def means_by_loops(v, W, b):
    n, total = len(b), 0.0
    pairs = np.zeros((n, n))
    for h in product([0, 1], repeat=n - len(v)):
        s = [*v, *h]
        score = math.exp(log_score(s, W, b))
        pairs += score * np.outer(s, s)
        total += score
    return (pairs / total).tolist(), list(np.diag(pairs) / total)


def means_of_a_smaller_machine(v, W, b):
    m, h = len(v), every_state(len(b) - len(v))
    p = scipy.special.softmax(((h @ W[m:, m:]) * h).sum(1) / 2 + h @ (b[m:] + v @ W[:m, m:]))
    units = np.concatenate([v, p @ h])
    pairs = np.outer(units, units)
    pairs[m:, m:] = np.einsum("k,ki,kj->ij", p, h, h)
    return pairs, units


def means_from_a_covariance(v, W, b):
    s = every_state(len(b))
    weights = np.exp(np.einsum("ki,ij,kj->k", s, W, s) / 2 + s @ b) * (s[:, : len(v)] == v).all(1)
    units = np.average(s, axis=0, weights=weights)
    return [np.cov(s.T, aweights=weights, bias=True) + np.outer(units, units), units]


def gradient_by_loops(data, W, b):
    n = len(b)
    states = list(product([0, 1], repeat=n))
    scores = {s: math.exp(log_score(s, W, b)) for s in states}
    dW, db = [[0.0] * n for _ in range(n)], [0.0] * n
    for v, weight in [((), -1), *((tuple(row), 1 / len(data)) for row in data)]:
        agreeing = [s for s in states if s[: len(v)] == v]
        total = sum(scores[s] for s in agreeing)
        for s in agreeing:
            for i in range(n):
                db[i] += weight * scores[s] / total * s[i]
                for j in range(n):
                    dW[i][j] += (i != j) * weight * scores[s] / total * s[i] * s[j]
    return dW, db


def gradient_by_finite_differences(data, W, b):
    s = every_state(len(b))
    agrees = (s[:, : data.shape[1]] == data[:, None]).all(-1)

    def log_likelihood(change):
        scores = np.exp(((s @ W) * s).sum(1) / 2 + s @ b + change)
        return np.log(agrees @ scores / scores.sum()).mean()

    def slope(feature):
        return (log_likelihood(1e-5 * feature) - log_likelihood(-1e-5 * feature)) / 2e-5

    dW = np.zeros_like(W)
    for i, j in combinations(range(len(b)), 2):
        dW[i, j] = dW[j, i] = slope(s[:, i] * s[:, j])
    return dW, np.array([slope(column) for column in s.T])


def gradient_with_scipy(data, W, b):
    s = every_state(len(b))
    a = np.einsum("ki,ij,kj->k", s, W, s) / 2 + s @ b
    masked = np.where((s[:, : data.shape[1]] == data[:, None]).all(-1), a, -np.inf)
    gap = scipy.special.softmax(masked, axis=1).mean(0) - scipy.special.softmax(a)
    moments = np.einsum("k,ki,kj->ij", gap, s, s)
    return moments - np.diag(np.diag(moments)), np.diag(moments)


def chain_by_loops(ends, w):
    def means(states):
        links = [[s[i] * s[i + 1] for i in range(len(w))] for s in states]
        scores = [math.exp(np.dot(row, w)) for row in links]
        return np.dot(scores, links) / sum(scores)

    states = list(product([-1, 1], repeat=len(w) + 1))
    clamped = [means([s for s in states if (s[0], s[-1]) == tuple(row)]) for row in ends]
    return list(sum(clamped) / len(ends) - means(states))


def chain_by_transfer_matrices(ends, w):
    sign = np.array([[1, -1], [-1, 1]])
    first, last = (ends.T > 0).astype(int)

    def across(marked):
        factors = [np.exp(x * sign) * (sign if i == marked else 1) for i, x in enumerate(w)]
        return np.linalg.multi_dot([np.eye(2), *factors])

    return [np.mean((across(i) / across(None))[first, last]) - np.tanh(x) for i, x in enumerate(w)]


def chain_by_a_complex_step(ends, w):
    correlations = np.tanh(w + 1e-20j * np.eye(len(w))).prod(1)
    return np.log(1 + np.outer(ends.prod(1), correlations)).imag.mean(0) / 1e-20


def chain_over_its_links(ends, w):
    links = 2 * every_state(len(w)) - 1
    scores = np.exp(links @ w)
    clamped = [np.average(links, 0, scores * (links.prod(1) == a * z)) for a, z in ends]
    return sum(clamped) / len(ends) - np.tanh(w)


def slow_sweep_by_loops(s, W, b, rng):
    rows = [[int(unit) for unit in row] for row in s]
    for row in rows:
        for i in range(len(b)):
            z = b[i] + sum(W[i, j] * row[j] for j in range(len(b)) if j != i)
            row[i] = int(rng.random() < 1 / (1 + math.exp(-z)))
    return rows


def slow_sweep_by_two_energies(s, W, b, rng):
    s = s.copy()
    for row in s:
        for i in range(len(b)):
            scores = []
            for value in (0, 1):
                row[i] = value
                scores.append(np.exp(row @ W @ row / 2 + b @ row))
            row[i] = rng.choice(2, p=np.array(scores) / sum(scores))
    return s


def sweep_with_logistic_noise(s, W, b, rng):
    on, noise = s.astype(bool), rng.spawn(1)[0].logistic(size=s.shape)
    for i in range(len(b)):
        on[:, i] = on @ W[:, i] + b[i] > noise[:, i]
    return on


def sweep_with_scipy(s, W, b, rng):
    columns = s.T.astype(int)
    for i, (weights, bias) in enumerate(zip(W, b, strict=True)):
        p = scipy.special.expit(weights @ columns + bias)
        columns[i] = scipy.stats.bernoulli.rvs(p, random_state=rng)
    return columns.T


def sweep_by_flips(s, W, b, rng):
    s = s.copy()
    for i in range(len(b)):
        gain = (1 - 2 * s[:, i]) * (s @ W[i] + b[i])
        s[:, i] = (s[:, i] + rng.binomial(1, 1 / (1 + np.exp(-gain)))) % 2
    return s


def distances_by_loops(start, T, p, n_steps):
    q, states, distances = list(start), range(len(p)), []
    while len(distances) <= n_steps:
        distances.append(sum(max(q[i] - p[i], 0) for i in states))
        q = [sum(q[i] * T[i][j] for i in states) for j in states]
    return distances


def distances_by_powers(start, T, p, n_steps):
    laws = np.array([start @ np.linalg.matrix_power(T, t) for t in range(n_steps + 1)])
    return 1 - np.minimum(laws, p).sum(1)


def distances_by_eigenvectors(start, T, p, n_steps):
    values, vectors = np.linalg.eig(T.T)
    gaps = np.linalg.solve(vectors, start - p) * values ** np.arange(n_steps + 1)[:, None]
    return np.linalg.norm(gaps @ vectors.T, 1, axis=1) / 2


RIGHT = {
    "boltzmann_energy": [energy_by_loops, energy_by_einsum, energy_from_a_diagonal],
    "clamped_means": [means_by_loops, means_of_a_smaller_machine, means_from_a_covariance],
    "boltzmann_gradient": [gradient_by_loops, gradient_by_finite_differences, gradient_with_scipy],
    "chain_gradient": [
        chain_by_loops,
        chain_by_transfer_matrices,
        chain_by_a_complex_step,
        chain_over_its_links,
    ],
    "boltzmann_gibbs_sweep": [
        slow_sweep_by_loops,
        slow_sweep_by_two_energies,
        sweep_with_logistic_noise,
        sweep_with_scipy,
        sweep_by_flips,
    ],
    "distance_to_equilibrium": [distances_by_loops, distances_by_powers, distances_by_eigenvectors],
}
