"""Slow and obvious versions, which share no code with the reference."""

from itertools import product

import numpy as np
from scipy.special import logsumexp


def states(n):
    return np.array(list(product([0.0, 1.0], repeat=n))).reshape(2**n, n)


def row_of(state):
    return int("".join(str(int(bit)) for bit in state), 2)


def random_rbm(visible, hidden, scale=1.5, seed=0):
    rng = np.random.default_rng(seed)
    return tuple(rng.normal(0, scale, shape) for shape in [(visible, hidden), visible, hidden])


def random_machine(n, scale=1.5, seed=0):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.normal(0, scale, (n, n)), 1)
    return upper + upper.T, rng.normal(0, scale, n)


def random_rows(rows, n, seed=0):
    return np.random.default_rng(seed).integers(0, 2, (rows, n)).astype(float)


def rbm_table(W, b, c):
    """-E(v, h), with a row for each v and a column for each h."""
    return np.array([[v @ b + h @ c + v @ W @ h for h in states(len(c))] for v in states(len(b))])


def machine_table(W, b, visible):
    n = len(b)
    pairs = [(i, j) for i in range(n) for j in range(i)]
    scores = [s @ b + sum(W[i, j] * s[i] * s[j] for i, j in pairs) for s in states(n)]
    return np.reshape(scores, (2**visible, -1))


def log_likelihood(data, table):
    return np.mean([logsumexp(table[row_of(v)]) for v in data]) - logsumexp(table)


def finite_differences(f, parameters, step=1e-5):
    gradient = [np.zeros(p.shape) for p in parameters]
    for which, part in enumerate(gradient):
        for index in np.ndindex(part.shape):
            for sign in (1, -1):
                moved = [p.copy() for p in parameters]
                moved[which][index] += sign * step
                part[index] += sign * f(*moved) / (2 * step)
    return gradient


def assert_parts_close(ours, expected, atol=1e-7):
    for part, right in zip(ours, expected, strict=True):
        assert part.shape == right.shape
        np.testing.assert_allclose(part, right, rtol=0, atol=atol)


def frequencies(samples):
    n = samples.shape[1]
    rows = (samples @ 2 ** np.arange(n)[::-1]).astype(int)
    return np.bincount(rows, minlength=2**n) / len(samples)
