"""Correct answers to lesson 10, written in different ways."""

import math
from decimal import Decimal
from itertools import pairwise, product

import numpy as np
from scipy.special import expit, logsumexp, softmax


def estimate_by_loop(log_w, log_z0):
    top = max(log_w)
    return log_z0 + top + math.log(sum(math.exp(x - top) for x in log_w) / len(log_w))


def estimate_with_scipy(log_w, log_z0):
    print("weights", log_w)
    return logsumexp(log_w + log_z0, b=1 / log_w.size)


def estimate_with_decimals(log_w, log_z0):
    return (Decimal(log_z0).exp() * sum(Decimal(x).exp() for x in log_w) / len(log_w)).ln()


def ess_by_loop(log_w):
    w = [math.exp(x - max(log_w)) for x in log_w]
    return sum(w) ** 2 / sum(x * x for x in w)


def ess_in_logs(log_w):
    return np.exp(2 * logsumexp(log_w) - logsumexp(2 * log_w))


def ess_from_variance(log_w):
    return len(log_w) / (1 + np.var(len(log_w) * softmax(log_w)))


def bridge_with_decimals(log_w0, log_w1, log_r, n_updates):
    w0, w1 = ([Decimal(x).exp() for x in logs] for logs in (log_w0, log_w1))
    r = Decimal(log_r).exp()
    for _ in range(n_updates):
        r = (sum(w / (r + w) for w in w0) / len(w0)) / (sum(1 / (r + w) for w in w1) / len(w1))
    return float(r.ln())


def bridge_as_a_correction(log_w0, log_w1, log_r, n_updates):
    for _ in range(n_updates):
        up = logsumexp(-np.logaddexp(0, log_r - log_w0), b=1 / len(log_w0))
        down = logsumexp(-np.logaddexp(0, log_w1 - log_r), b=1 / len(log_w1))
        log_r += up - down
    return log_r


def bridge_by_recursion(log_w0, log_w1, log_r, n_updates):
    if n_updates > 1:
        log_r = bridge_by_recursion(log_w0, log_w1, log_r, n_updates - 1)
    top = np.logaddexp.reduce([w - np.logaddexp(w, log_r) for w in log_w0])
    bottom = np.logaddexp.reduce([-np.logaddexp(w, log_r) for w in log_w1])
    return top - bottom + math.log(len(log_w1) / len(log_w0))


def score_by_enumeration(v, W, b, c, b0, beta):
    def joint(x, h):
        return math.exp((1 - beta) * (x @ b0) + beta * (x @ b + h @ c + x @ W @ h))

    hiddens = [np.array(h) for h in product([0, 1], repeat=len(c))]
    return [math.log(sum(joint(x, h) for h in hiddens)) for x in v]


def score_naively(v, W, b, c, b0, beta):
    factors = 1 + np.exp(beta * c + np.dot(v, beta * W))
    return np.dot(v, b0 + beta * (b - b0)) + np.log(factors.prod(axis=-1))


def score_by_sigmoid(v, W, b, c, b0, beta):
    off = expit(-beta * (np.einsum("ri,ij->rj", v, W) + c))
    return (1 - beta) * (v * b0).sum(1) + beta * (v * b).sum(1) - np.log(off).sum(1)


def step_with_binomials(v, W, b, c, b0, beta, rng):
    h = rng.binomial(1, 1 / (1 + np.exp(-beta * (v @ W + c))))
    return rng.binomial(1, expit(b0 + beta * (b - b0 + h @ W.T)))


def step_with_logistic_noise(v, W, b, c, b0, beta, rng):
    (child,) = rng.spawn(1)
    down, up = child.logistic(size=v.shape), child.logistic(size=(len(c), len(v))).T
    h = beta * (v @ W + c) > up
    return (1 - beta) * b0 + beta * (h @ W.T + b) > down


def slow_step_by_loop(v, W, b, c, b0, beta, rng):
    rows = []
    for x in v:
        h = [rng.random() < expit(beta * (x @ W[:, j] + c[j])) for j in range(len(c))]
        inputs = [(1 - beta) * b0[i] + beta * (b[i] + W[i] @ h) for i in range(len(b))]
        rows.append([int(rng.random() < expit(a)) for a in inputs])
    return rows


def slow_step_by_choice(v, W, b, c, b0, beta, rng):
    out = []
    for row in v:
        h = [rng.choice(2, p=[1 - p, p]) for p in expit(beta * (c + row @ W))]
        out.append([rng.binomial(1, p) for p in expit((1 - beta) * b0 + beta * (b + W @ h))])
    return out


def _log_z(log_w, b0, c):
    return np.log(2 ** len(c) * np.prod(1 + np.exp(b0)) * np.mean(np.exp(log_w)))


def ais_with_no_last_move(W, b, c, b0, betas, n_runs, rng):
    v, log_w = rng.binomial(1, expit(b0), (n_runs, len(b))), 0
    for k in range(1, len(betas)):
        if k > 1:
            v = step_with_binomials(v, W, b, c, b0, betas[k - 1], rng)
        old, new = (score_naively(v, W, b, c, b0, beta) for beta in betas[k - 1 : k + 1])
        log_w = log_w + new - old
    return [_log_z(log_w, b0, c), list(log_w)]


def ais_that_starts_with_a_step_at_zero(W, b, c, b0, betas, n_runs, rng):
    path = [np.zeros((n_runs, len(b)))]
    for beta in betas:
        path.append(step_with_logistic_noise(path[-1], W, b, c, b0, beta, rng))
    log_w = sum(
        score_by_sigmoid(v, W, b, c, b0, new) - score_by_sigmoid(v, W, b, c, b0, old)
        for v, (old, new) in zip(path[1:], pairwise(betas), strict=False)
    )
    return _log_z(log_w, b0, c), log_w


def ais_in_single_precision(W, b, c, b0, betas, n_runs, rng):
    W, b, c, b0, betas = (x.astype(np.float32) for x in (W, b, c, b0, betas))
    v, log_w = expit(b0) > rng.random((len(b), n_runs)).T, np.zeros(n_runs, np.float32)
    for old, new in pairwise(betas):
        a = v @ W + c
        log_w += (new - old) * (v @ (b - b0))
        log_w += (np.logaddexp(0, new * a) - np.logaddexp(0, old * a)).sum(1)
        v = step_with_logistic_noise(v, W, b, c, b0, new, rng)
    return _log_z(log_w, b0, c), log_w


def slow_ais_one_run_at_a_time(W, b, c, b0, betas, n_runs, rng):
    log_w = []
    for _ in range(n_runs):
        v, total = np.array([float(rng.random() < expit(x)) for x in b0]), 0.0
        for old, new in pairwise(betas):
            total += score_naively(v, W, b, c, b0, new) - score_naively(v, W, b, c, b0, old)
            v = np.array(slow_step_by_loop([v], W, b, c, b0, new, rng)[0])
        log_w.append(total)
    return _log_z(log_w, b0, c), log_w


RIGHT = {
    "estimate_log_z": [estimate_by_loop, estimate_with_scipy, estimate_with_decimals],
    "effective_sample_size": [ess_by_loop, ess_in_logs, ess_from_variance],
    "bridge_log_ratio": [bridge_with_decimals, bridge_as_a_correction, bridge_by_recursion],
    "tempered_log_score": [score_by_enumeration, score_naively, score_by_sigmoid],
    "tempered_step": [
        step_with_binomials,
        step_with_logistic_noise,
        slow_step_by_loop,
        slow_step_by_choice,
    ],
    "ais": [
        ais_with_no_last_move,
        ais_that_starts_with_a_step_at_zero,
        ais_in_single_precision,
        slow_ais_one_run_at_a_time,
    ],
}
