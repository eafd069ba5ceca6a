"""Wrong answers to lesson 10, as written in a hurry."""

from functools import partial

import numpy as np
from scipy.special import expit, logsumexp


def lme(a):
    return logsumexp(a) - np.log(len(a))


def softplus(a):
    return np.logaddexp(0, a)


def coin(p, rng):
    return (rng.random(p.shape) < p) * 1.0


def bridge(w0, w1, r, n, slip=None):
    guess = r
    for _ in range(n + (slip == "one more")):
        at = guess if slip == "stale" else r
        s0, s1 = np.logaddexp(at, w0), np.logaddexp(at, w1)
        if slip == "product":
            s0, s1 = at + w0, at + w1
        if slip == "r for its log":
            s0, s1 = np.logaddexp(np.exp(at), w0), np.logaddexp(np.exp(at), w1)
        top, bottom = lme(w0 - s0), lme(-s1)
        r = {
            "sums": logsumexp(w0 - s0) - logsumexp(-s1),
            "mean of logs": np.mean(w0 - s0) - np.mean(-s1),
            "one over mean": top + lme(s1),
            "one for log one": top - lme(1 - s1),
            "divides logs": top / bottom,
            "adds": r + top - bottom,
            "lost bracket": top - logsumexp(-s1) - np.log(len(w1)),
        }.get(slip, top - bottom)
    return np.exp(r) if slip == "not log" else r


def linear(v, b, b0, t):
    return v @ (b0 + t * (b - b0))


def score(v, W, b, c, b0, beta):
    return v @ ((1 - beta) * b0 + beta * b) + softplus(beta * (c + v @ W)).sum(1)


def step(v, W, b, c, b0, beta, rng, slip=None):
    if slip == "own seed":
        rng = np.random.default_rng(0)
    p = expit(c + beta * v @ W if slip == "c outside" else beta * (c + v @ W))
    h = {"mean h": p, "shared h": (rng.random(len(c)) < p) * 1.0}.get(slip, coin(p, rng))
    q = expit((1 - beta) * b0 + beta * b + (1 if slip == "W outside" else beta) * h @ W.T)
    if slip == "blends p":
        q = (1 - beta) * expit(b0) + beta * expit(b + h @ W.T)
    if slip == "normal":
        return (rng.standard_normal(q.shape) < q) * 1.0
    if slip == "row number":
        return (rng.random((len(v), 1)) < q) * 1.0
    return {"flipped": 1 - coin(q, rng), "round": q.round(), "old": v}.get(slip, coin(q, rng))


def ais(W, b, c, b0, betas, n, rng, slip=None):
    p = {"fair start": 0.5, "raw start": b0, "start at b": expit(b)}.get(slip, expit(b0))
    v = (rng.random(len(b) if slip == "one start" else (n, len(b))) < p) * np.ones((n, 1))
    log_w = np.ones(n) if slip == "ones" else np.zeros(n)
    ks = {"wraps": range(len(betas)), "short": range(1, len(betas) - 1)}
    for k in ks.get(slip, range(1, len(betas))):
        gain = score(v, W, b, c, b0, betas[k]) - score(v, W, b, c, b0, betas[k - 1])
        log_w = gain if slip == "overwrites" else log_w + gain
        moved = step(v, W, b, c, b0, betas[k - (slip == "old beta")], rng)
        v = v if slip == "drops move" else moved
    log_z0 = softplus(b0).sum() + len(c) * np.log(2)
    log_z0 = {
        "no hidden": softplus(b0).sum(),
        "all coins": (len(b) + len(c)) * np.log(2),
        "softplus c": softplus(b0).sum() + softplus(c).sum(),
        "visible count": softplus(b0).sum() + len(b) * np.log(2),
        "log of sum": np.log(np.sum(1 + np.exp(b0))) + len(c) * np.log(2),
        "broadcast": np.sum(softplus(b0) + len(c) * np.log(2)),
    }.get(slip, log_z0)
    return log_z0 + (log_w.mean() if slip == "mean log" else lme(log_w)), log_w


def slips(f, names):
    return [partial(f, slip=name) for name in names.split(", ")]


WRONG = {
    "estimate_log_z": [
        lambda w, z: z + logsumexp(w),
        lambda w, z: z + logsumexp(w) / len(w),
        lambda w, z: z * lme(w),
        lambda w, z: z + logsumexp(w) - len(w),
        lambda w, z: np.logaddexp(z, lme(w)),
        lambda w, z: z + np.log(np.mean(np.exp(w - w.max()))),
        lambda w, z: z + logsumexp(w / len(w)),
        lambda w, z: np.log(z) + lme(w),
    ],
    "effective_sample_size": [
        lambda w: 2 * logsumexp(w) - logsumexp(2 * w),
        lambda w: np.exp(2 * logsumexp(w) - logsumexp(w**2)),
        lambda w: np.exp(logsumexp(w) ** 2 - logsumexp(w**2)),
        lambda w: np.exp(2 * logsumexp(w)) / np.exp(logsumexp(2 * w)),
        lambda w: w.sum() ** 2 / (w**2).sum(),
        lambda w: 2 * logsumexp(w) / logsumexp(2 * w),
        lambda w: np.exp(logsumexp(w) - logsumexp(2 * w)),
        lambda w: np.exp(2 * logsumexp(w) - 2 * logsumexp(w)),
    ],
    "bridge_log_ratio": slips(
        bridge,
        "one more, stale, product, r for its log, sums, mean of logs, one over mean, one for "
        "log one, divides logs, adds, lost bracket, not log",
    ),
    "tempered_log_score": [
        lambda v, W, b, c, b0, t: linear(v, b, b0, t) + t * softplus(c + v @ W).sum(1),
        lambda v, W, b, c, b0, t: linear(v, b, b0, t) + softplus(t * (c + v @ W)).sum(),
        lambda v, W, b, c, b0, t: linear(v, b, b0, t) + softplus(c + t * v @ W).sum(1),
        lambda v, W, b, c, b0, t: linear(v, b, b0, t) + np.logaddexp(1, t * (c + v @ W)).sum(1),
        lambda v, W, b, c, b0, t: linear(v, b, b0, t) + logsumexp(t * (c + v @ W), 1),
        lambda v, W, b, c, b0, t: linear(v, b, b0, t) + (1 + np.exp(t * (c + v @ W))).sum(1),
        lambda v, W, b, c, b0, t: 1 - t * v @ b0 + t * v @ b + softplus(t * (c + v @ W)).sum(1),
        lambda v, W, b, c, b0, t: linear(v, b, b0, t) + softplus(t * (c + v @ W).sum(1)),
    ],
    "tempered_step": slips(
        step,
        "own seed, c outside, mean h, shared h, W outside, blends p, normal, row number, "
        "flipped, round, old",
    ),
    "ais": slips(
        ais,
        "fair start, raw start, start at b, one start, ones, wraps, short, overwrites, old "
        "beta, drops move, no hidden, all coins, softplus c, visible count, log of sum, "
        "broadcast, mean log",
    ),
}
