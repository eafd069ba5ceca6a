"""Wrong answers to lesson 01, as written in a hurry."""

import numpy as np
from scipy import special
from scipy.integrate import trapezoid


def in_place(scores):
    scores /= scores.sum()
    return scores


def shifted(a):
    return np.exp(a - a.max(-1, keepdims=True))


def lse(a):
    return special.logsumexp(a, axis=-1)


def shifts_in_place(a):
    m = a.max(-1, keepdims=True)
    a -= m
    return m[..., 0] + np.log(np.exp(a).sum(-1))


def returns_in_loop(x, p):
    z = 0
    for i in range(len(x) - 1):
        z += (x[i + 1] - x[i]) * (p[i] + p[i + 1]) / 2
        return z


def from_zero(x, p):
    return sum((x[i] - x[i - 1]) * (p[i] + p[i - 1]) / 2 for i in range(len(x)))


WRONG = {
    "normalize": [
        in_place,
        lambda s: s / (s.sum() + 1e-12),
        lambda s: s / np.linalg.norm(s),
        lambda s: s / s.mean(),
        lambda s: np.round(s / s.sum(), 3),
        lambda s: (s - s.min()) / (s.max() - s.min()),
        lambda s: special.softmax(s),
        lambda s: s.sum(),
        lambda s: s / max(s.sum(), 1e-30),
    ],
    "log_partition": [
        shifts_in_place,
        lambda a: np.log(shifted(a).sum(-1)),
        lambda a: a.max() + np.log(np.exp(a - a.max()).sum(-1)),
        lambda a: a.max(-1, keepdims=True) + np.log(shifted(a).sum(-1)),
        lambda a: a.max(-1) + np.log(np.exp(a - a.max(-1)).sum(-1)),
        lambda a: a.max(-1) + np.log(shifted(a).sum()),
        lambda a: a.max(-1) + shifted(a).sum(-1),
        lambda a: a.max(-1) + np.log(shifted(a).sum(-1) + 1e-10),
        lambda a: np.log(np.exp(a.max(-1)) * shifted(a).sum(-1)),
        lambda a: np.logaddexp.reduce(a),
        lambda a: a.max(-1) + np.log(shifted(a)).sum(-1),
        lambda a: np.abs(a).max(-1) + np.log(np.exp(a - np.abs(a).max(-1)[..., None]).sum(-1)),
    ],
    "softmax": [
        lambda a: np.exp(a) / np.exp(lse(a))[..., None],
        lambda a: np.exp(a - lse(a)),
        lambda a: a - lse(a)[..., None],
        lambda a: np.exp(a) / lse(a)[..., None],
        lambda a: a / lse(a)[..., None],
        lambda a: shifted(a) / shifted(a).sum(),
        lambda a: shifted(a) / np.exp(a).sum(-1, keepdims=True),
        lambda a: np.exp(a - lse(a)[:, None]),
        lambda a: shifted(a) / np.exp(lse(a))[..., None],
        lambda a: special.softmax(np.clip(a, -700, 700), -1),
    ],
    "integrate_z": [
        returns_in_loop,
        from_zero,
        lambda x, p: trapezoid(x, p),
        lambda x, p: trapezoid(p),
        lambda x, p: np.diff(x) @ np.diff(p) / 2,
        lambda x, p: np.diff(x) @ (p[:-1] + p[1:] / 2),
        lambda x, p: np.diff(x) * (p[1:] + p[:-1]) / 2,
        lambda x, p: trapezoid(p[:-1], x[:-1]),
        lambda x, p: np.gradient(x) @ p,
        lambda x, p: (x[-1] - x[0]) * p.mean(),
    ],
}
