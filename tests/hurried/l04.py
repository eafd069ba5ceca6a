"""Wrong answers to lesson 04, as written in a hurry."""

from itertools import product

import numpy as np
from scipy.special import expit


def states(n):
    return np.array(list(product([0.0, 1.0], repeat=n)))


def energy(s, W, b):
    return -0.5 * (s @ W * s).sum(1) - s @ b


def shares(scores):
    return scores / scores.sum()


def means(
    keep=lambda s, v: (s[:, : len(v)] == v).all(1),
    weigh=lambda E, Z: shares(np.exp(-E)),
    pairs=lambda s, p: s.T * p @ s,
):
    def answer(v, W, b):
        s = states(len(b))
        kept = s[keep(s, v)]
        p = weigh(energy(kept, W, b), np.exp(-energy(s, W, b)).sum())
        return pairs(kept, p), p @ kept

    return answer


def overwrites_after_scoring(v, W, b):
    s = states(len(b))
    p = shares(np.exp(-energy(s, W, b)))
    s[:, : len(v)] = v
    return s.T * p @ s, p @ s


def gradient(
    join=lambda plus, minus, data: plus - minus,
    rows=lambda data: data,
    free=lambda data: [],
    mask=lambda W: 1 - np.eye(len(W)),
):
    def answer(data, W, b):
        clamped = zip(*(means()(v, W, b) for v in rows(data)), strict=True)
        both = zip(clamped, means()(free(data), W, b), strict=True)
        dW, db = (join(np.mean(plus, 0), minus, data) for plus, minus in both)
        return dW * mask(W), db

    return answer


def chain(
    off=-1,
    keep=lambda s, e: (s[:, 0] == e[0]) & (s[:, -1] == e[1]),
    clamped=lambda p, kept: shares(p * kept),
    free=shares,
    pool=lambda m: np.mean(m, 0),
):
    def answer(ends, w):
        s = np.where(states(len(w) + 1), 1, off)
        links = s[:, :-1] * s[:, 1:]
        p = np.exp(links @ w)
        return pool([clamped(p, keep(s, e)) @ links for e in ends]) - free(p) @ links

    return answer


def pools_the_rows(ends, w):
    return chain(keep=lambda s, _: (s[:, [0, -1]] == ends[:, None]).all(2).any(0))(ends, w)


def sweep(draw=lambda p, old, rng: rng.random(len(p)) < p, start=np.copy, order=range):
    def answer(s, W, b, rng):
        s = start(s)
        for i in order(len(b)):
            s[:, i] = draw(expit(s @ W[i] + b[i]), s[:, i], rng)
        return s

    return answer


def one_number_a_row(s, W, b, rng):
    u = rng.random(len(s))
    return sweep(lambda p, old, rng: u < p)(s, W, b, rng)


def distances(measure=lambda gap: np.abs(gap).sum() / 2, move=np.linalg.matrix_power):
    return lambda q, T, p, n: [measure(q @ move(T, t) - p) for t in range(n + 1)]


def backwards(T, t):
    return np.linalg.matrix_power(T.T, t)


WRONG = {
    "boltzmann_energy": [
        lambda s, W, b: energy(s, 2 * W, b),
        lambda s, W, b: energy(s, W, -b),
        lambda s, W, b: -energy(s, 2 * W, b),
        lambda s, W, b: -0.5 * (s @ W @ s.T).sum(1) - s @ b,
        lambda s, W, b: -0.5 * s @ W @ s.T - s @ b,
        lambda s, W, b: energy(s, np.triu(W), b),
        lambda s, W, b: -0.5 * (s @ W * s).sum() - s @ b,
        lambda s, W, b: -0.5 * (s @ W).sum(1) - s @ b,
        lambda s, W, b: energy(s, W, b / 2),
    ],
    "clamped_means": [
        means(weigh=lambda E, Z: shares(np.exp(E))),
        means(weigh=lambda E, Z: np.exp(-E) / Z),
        means(weigh=lambda E, Z: shares(np.exp(-E)) / len(E)),
        means(weigh=lambda E, Z: shares(-E)),
        means(pairs=lambda s, p: np.outer(p @ s, p @ s)),
        means(pairs=lambda s, p: s.T * p**2 @ s),
        means(pairs=lambda s, p: s.T * p @ s - np.diag(p @ s)),
        means(keep=lambda s, v: (s[:, s.shape[1] - len(v) :] == v).all(1)),
        means(keep=lambda s, v: (s[:, : len(v)] == v).any(1) | (len(v) == 0)),
        overwrites_after_scoring,
        lambda v, W, b: means()(v, W, b)[::-1],
    ],
    "boltzmann_gradient": [
        gradient(lambda plus, minus, data: len(data) * plus - minus),
        gradient(lambda plus, minus, data: minus - plus),
        gradient(lambda plus, minus, data: minus - plus, mask=np.ones_like),
        gradient(lambda plus, minus, data: (plus - minus) * len(data) / data.shape[1]),
        gradient(lambda plus, minus, data: plus - minus / len(data)),
        gradient(lambda plus, minus, data: (plus - minus) * (len(data) if plus.ndim == 1 else 1)),
        gradient(mask=np.ones_like),
        gradient(mask=lambda W: W != 0),
        gradient(free=lambda data: np.zeros(data.shape[1])),
        gradient(rows=lambda data: np.unique(data, axis=0)),
        gradient(rows=lambda data: data[-1:]),
    ],
    "chain_gradient": [
        chain(off=0),
        lambda ends, w: chain(off=0)((ends + 1) / 2, w),
        chain(keep=lambda s, e: (s[:, :2] == e).all(1)),
        chain(keep=lambda s, e: (s[:, 0] == e[0]) | (s[:, -1] == e[1])),
        lambda ends, w: chain()(ends, -w),
        lambda ends, w: chain()(ends, w / 2),
        lambda ends, w: chain()(ends, w) * len(ends),
        chain(free=np.zeros_like),
        chain(free=np.asarray),
        chain(clamped=lambda p, kept: shares(p) * kept),
        chain(pool=np.mean),
        pools_the_rows,
    ],
    "boltzmann_gibbs_sweep": [
        lambda s, W, b, rng: rng.random(s.shape) < expit(s @ W + b),
        sweep(start=np.asarray),
        sweep(start=np.zeros_like),
        sweep(lambda p, old, rng: rng.random() < p),
        sweep(lambda p, old, rng: rng.random(len(p)) > p),
        sweep(lambda p, old, rng: p > 0.5),
        sweep(lambda p, old, rng: rng.normal(size=len(p)) < p),
        sweep(lambda p, old, rng: np.where(rng.random(len(p)) < p, 1, old)),
        sweep(lambda p, old, rng: np.where(rng.random(len(p)) < p, 1 - old, old)),
        sweep(order=lambda n: reversed(range(n))),
        sweep(order=lambda n: [0]),
        lambda s, W, b, rng: sweep()(s, W, 0 * b, rng),
        lambda s, W, b, rng: sweep()(s, W / 2, b, rng),
        lambda s, W, b, rng: sweep()(s, W, b, np.random.default_rng(0)),
        one_number_a_row,
    ],
    "distance_to_equilibrium": [
        distances(move=backwards),
        distances(lambda gap: np.abs(gap).sum(), backwards),
        distances(lambda gap: np.abs(gap).sum()),
        distances(lambda gap: abs(gap.sum()) / 2),
        distances(lambda gap: np.abs(gap).max()),
        distances(lambda gap: np.abs(gap).mean() / 2),
        distances(lambda gap: np.linalg.norm(gap) / 2),
        distances(move=lambda T, t: T**t if t else np.eye(len(T))),
        distances(move=lambda T, t: T if t else np.eye(len(T))),
        lambda q, T, p, n: distances()(q, T, p, n - 1),
        lambda q, T, p, n: distances()(q @ T, T, p, n),
    ],
}
