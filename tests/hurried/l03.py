"""Wrong answers to lesson 03, as written in a hurry. The functions they call are right."""

from itertools import product

import numpy as np

from tests.hurried._edits import edited

log_sum = np.logaddexp.reduce


def sigmoid(x):
    return (1 + np.tanh(x / 2)) / 2


def all_states(n):
    return np.array(list(product([0.0, 1.0], repeat=n)))


def log_z_gradient(theta, features):
    a = features @ theta
    return np.exp(a - np.logaddexp.reduce(a)) @ features


def free_energy(v, W, b, c):
    return -v @ b - np.logaddexp(0, v @ W + c).sum(1)


def rbm_log_z(W, b, c):
    return np.logaddexp.reduce(-free_energy(all_states(len(b)), W, b, c))


def statistics(v, W, c):
    h = sigmoid(v @ W + c)
    return v.T @ h / len(v), v.mean(0), h.mean(0)


def negative(W, b, c):
    v = all_states(len(b))
    p = np.exp(-free_energy(v, W, b, c) - rbm_log_z(W, b, c))
    h = sigmoid(v @ W + c)
    return (v.T * p) @ h, p @ v, p @ h


def particles(W, b, c, n, rng):
    v = all_states(len(b))
    a = -free_energy(v, W, b, c)
    p = np.exp(a - log_sum(a))
    drawn = rng.choice(len(v), size=n, p=p)
    return v[drawn]


def exact_gradient(v, W, b, c):
    return tuple(x - y for x, y in zip(statistics(v, W, c), negative(W, b, c), strict=True))


def expectation_plain(th, f):
    p = np.exp(f @ th)
    return p @ f / p.sum()


def expectation_unnorm(th, f):
    a = f @ th
    return np.exp(a - a.max()) @ f


def expectation_mean(th, f):
    a = f @ th
    return (np.exp(a - log_sum(a))[:, None] * f).mean(0)


def expectation_logp(th, f):
    a = f @ th
    return (a - log_sum(a)) @ f


def expectation_linear(th, f):
    a = f @ th
    return a @ f / a.sum()


def expectation_p_only(th, f):
    a = f @ th
    return np.exp(a - log_sum(a))


def expectation_over_logz(th, f):
    a = f @ th
    return np.exp(a) @ f / log_sum(a)


def expectation_energy(th, f):
    a = -f @ th
    return np.exp(a - log_sum(a)) @ f


def expectation_times_theta(th, f):
    a = f @ th
    return np.exp(a - log_sum(a)) @ f * th


def expectation_clip(th, f):
    a = np.clip(f @ th, -700, 700)
    return np.exp(a - log_sum(a)) @ f


def linear_fancy_add(th, f, data):
    q = np.zeros(len(f))
    q[data] += 1 / len(data)
    return q @ f - log_z_gradient(th, f)


def log_z_no_max_back(W, b, c):
    a = -free_energy(all_states(len(b)), W, b, c)
    return np.log(np.exp(a - a.max()).sum())


def log_z_zero_start(W, b, c):
    z = 0
    for a in -free_energy(all_states(len(b)), W, b, c):
        z = np.logaddexp(z, a)
    return z


def gradient_paste(v, W, b, c):
    p, n = statistics(v, W, c), negative(W, b, c)
    return p[0] - n[0], p[1] - n[1], p[2] - p[2]


def estimate_same_n(v, P, W, c):
    h, g = sigmoid(v @ W + c), sigmoid(P @ W + c)
    return (
        (v.T @ h - P.T @ g) / len(v),
        (v.sum(0) - P.sum(0)) / len(v),
        (h.sum(0) - g.sum(0)) / len(v),
    )


def estimate_dw_same_n(v, P, W, c):
    h, g = sigmoid(v @ W + c), sigmoid(P @ W + c)
    return (v.T @ h - P.T @ g) / len(v), v.mean(0) - P.mean(0), h.mean(0) - g.mean(0)


def estimate_paired(v, P, W, c):
    h, g = sigmoid(v @ W + c), sigmoid(P @ W + c)
    return v.T @ h / len(v) - P.T @ g / len(P), (v - P).mean(0), (h - g).mean(0)


def estimate_dw_sums(v, P, W, c):
    h, g = sigmoid(v @ W + c), sigmoid(P @ W + c)
    return v.T @ h - P.T @ g, v.mean(0) - P.mean(0), h.mean(0) - g.mean(0)


WRONG = {
    "log_z_gradient": [
        expectation_plain,
        expectation_unnorm,
        expectation_mean,
        expectation_logp,
        expectation_linear,
        expectation_p_only,
        expectation_over_logz,
        expectation_energy,
        lambda th, f: f.mean(0),
        expectation_times_theta,
        expectation_clip,
    ],
    "log_linear_gradient": [
        lambda th, f, data: log_z_gradient(th, f) - f[data].mean(0),
        lambda th, f, data: f[data].sum(0) - log_z_gradient(th, f),
        lambda th, f, data: data.mean() - log_z_gradient(th, f),
        lambda th, f, data: f[data].mean() - log_z_gradient(th, f),
        lambda th, f, data: f[data].mean(0) - log_z_gradient(th, f[data]),
        linear_fancy_add,
        lambda th, f, data: f[data].sum(0) / len(f) - log_z_gradient(th, f),
        lambda th, f, data: (f[data].sum(0) - log_z_gradient(th, f)) / len(data),
        lambda th, f, data: np.bincount(data) / len(data) @ f - log_z_gradient(th, f),
        lambda th, f, data: f.mean(0) - log_z_gradient(th, f),
    ],
    "free_energy": [
        lambda v, W, b, c: v @ b + np.logaddexp(0, v @ W + c).sum(1),
        lambda v, W, b, c: -(v @ b - np.logaddexp(0, v @ W + c).sum(1)),
        lambda v, W, b, c: -v @ b - np.logaddexp(1, v @ W + c).sum(1),
        lambda v, W, b, c: -v @ b - log_sum(v @ W + c, axis=1),
        lambda v, W, b, c: -v @ b - np.log1p(np.exp(v @ W + c)).sum(1),
        lambda v, W, b, c: -v @ b - np.logaddexp(0, v @ W + c).sum(),
        lambda v, W, b, c: -v @ b - np.logaddexp(0, (v @ W + c).sum(1)),
        lambda v, W, b, c: -v @ b - np.logaddexp(0, v @ W).sum(1),
        lambda v, W, b, c: -v @ b + np.log(sigmoid(-(v @ W + c))).sum(1),
        lambda v, W, b, c: -v @ b - sigmoid(v @ W + c).sum(1),
        lambda v, W, b, c: v @ b + np.logaddexp(0, v @ W).sum(1),
    ],
    "rbm_log_z": [
        lambda W, b, c: log_sum(free_energy(all_states(len(b)), W, b, c)),
        lambda W, b, c: -log_sum(free_energy(all_states(len(b)), W, b, c)),
        lambda W, b, c: np.log(np.exp(-free_energy(all_states(len(b)), W, b, c)).sum()),
        lambda W, b, c: np.sum(-free_energy(all_states(len(b)), W, b, c)),
        lambda W, b, c: np.exp(log_sum(-free_energy(all_states(len(b)), W, b, c))),
        lambda W, b, c: log_sum(-free_energy(all_states(len(c)), W, b, c)),
        log_z_no_max_back,
        lambda W, b, c: log_sum(np.exp(-free_energy(all_states(len(b)), W, b, c))),
        lambda W, b, c: np.log(log_sum(-free_energy(all_states(len(b)), W, b, c))),
        log_z_zero_start,
    ],
    "rbm_statistics": edited(
        statistics,
        {
            "dW summed": {" / len(v)": ""},
            "outer": {"v.T @ h / len(v)": "np.outer(v.mean(0), h.mean(0))"},
            "no sigmoid": {"sigmoid": ""},
            "negated": {"return v": "return -v", ", v.": ", -v.", ", h.": ", -h."},
            "c outside": {"W + c)": "W) + c"},
            "order": {"v.mean(0), h.mean(0)": "h.mean(0), v.mean(0)"},
            "by the visible units": {"len(v)": "len(W)"},
            "no axis": {"mean(0)": "mean()"},
            "transposed": {"v.T @ h": "h.T @ v"},
            "dW summed+no c": {" / len(v)": "", " + c": ""},
        },
    ),
    "rbm_log_z_gradient": [
        lambda W, b, c: statistics(all_states(len(b)), W, c),
        *edited(
            negative,
            {
                "states scaled": {
                    "(v.T * p) @ h, p @ v, p @ h": "statistics(v * p[:, None], W, c)"
                },
                "p twice": {"v.T * p": "v.T * p**2"},
                "also a mean": {"return": "p = p / len(v); return"},
                "dW a mean": {"p) @ h": "p) @ h / len(v)"},
                "outer": {"(v.T * p) @ h": "np.outer(p @ v, p @ h)"},
                "dW unweighted": {"(v.T * p) @ h": "v.T @ h / len(v)"},
                "plus F": {"-free": "free"},
                "over log Z": {" - rbm_log_z(W, b, c))": ") / rbm_log_z(W, b, c)"},
                "plain": {" - rbm_log_z": ") / np.exp(rbm_log_z"},
                "log p": {"np.exp": ""},
            },
        ),
    ],
    "rbm_log_likelihood_gradient": [
        lambda v, W, b, c: [
            y - x for x, y in zip(statistics(v, W, c), negative(W, b, c), strict=True)
        ],
        lambda v, W, b, c: [
            y + x for x, y in zip(statistics(v, W, c), negative(W, b, c), strict=True)
        ],
        lambda v, W, b, c: statistics(v, W, c) - negative(W, b, c),
        lambda v, W, b, c: [
            (x - y) / len(v) for x, y in zip(statistics(v, W, c), negative(W, b, c), strict=True)
        ],
        lambda v, W, b, c: [x - rbm_log_z(W, b, c) for x in statistics(v, W, c)],
        lambda v, W, b, c: (
            x + y for x, y in zip(statistics(v, W, c), negative(W, b, c), strict=True)
        ),
        gradient_paste,
        lambda v, W, b, c: [
            x - y for x, y in zip(statistics(v, W, b), negative(W, b, c), strict=True)
        ],
        lambda v, W, b, c: [
            x / len(v) - y for x, y in zip(statistics(v, W, c), negative(W, b, c), strict=True)
        ],
    ],
    "fantasy_particles": edited(
        particles,
        {
            "indices": {"v[drawn]": "drawn"},
            "no p": {", p=p": ""},
            "seeded": {"rng.choice": "np.random.default_rng(0).choice"},
            "sorted": {"v[drawn]": "np.repeat(v, rng.multinomial(n, p / p.sum()), axis=0)"},
            "plus F": {"-free": "free"},
            "marginals": {"v[drawn]": "1.0 * (rng.random((n, len(b))) < p @ v)"},
            "one draw": {"v[drawn]": "np.tile(v[drawn[0]], (n, 1))"},
            "bits reversed": {"v[drawn]": "(drawn[:, None] >> np.arange(len(b))) & 1"},
            "no replace": {"p=p": "p=p, replace=False"},
            "linear": {"np.exp(a - log_sum(a))": "np.abs(a) / np.abs(a).sum()"},
        },
    ),
    "monte_carlo_gradient": [
        lambda v, P, W, c: [
            y - x for x, y in zip(statistics(v, W, c), statistics(P, W, c), strict=True)
        ],
        estimate_same_n,
        estimate_dw_same_n,
        estimate_paired,
        lambda v, P, W, c: exact_gradient(v, W, np.zeros(len(W)), c),
        lambda v, P, W, c: [
            x - y
            for x, y in zip(
                statistics(v, W, c), statistics(np.unique(P, axis=0), W, c), strict=True
            )
        ],
        lambda v, P, W, c: statistics(P, W, c),
        lambda v, P, W, c: [
            x - y / len(P) for x, y in zip(statistics(v, W, c), statistics(P, W, c), strict=True)
        ],
        lambda v, P, W, c: statistics((v.mean(0) - P.mean(0))[None], W, c),
        estimate_dw_sums,
    ],
}
