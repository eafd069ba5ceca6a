"""Wrong answers to lesson 03, as written in a hurry. The functions they call are right."""

from itertools import product

import numpy as np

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


def listed(W, b, c):
    V = all_states(len(b))
    return V, np.exp(-free_energy(V, W, b, c) - rbm_log_z(W, b, c))


def statistics(v, W, c):
    h = sigmoid(v @ W + c)
    return v.T @ h / len(v), v.mean(0), h.mean(0)


def negative(W, b, c):
    v = all_states(len(b))
    p = np.exp(-free_energy(v, W, b, c) - rbm_log_z(W, b, c))
    h = sigmoid(v @ W + c)
    return (v.T * p) @ h, p @ v, p @ h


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


def statistics_dw_sum(v, W, c):
    h = sigmoid(v @ W + c)
    return v.T @ h, v.mean(0), h.mean(0)


def statistics_outer_means(v, W, c):
    h = sigmoid(v @ W + c)
    return np.outer(v.mean(0), h.mean(0)), v.mean(0), h.mean(0)


def statistics_no_sig(v, W, c):
    h = v @ W + c
    return v.T @ h / len(v), v.mean(0), h.mean(0)


def statistics_neg(v, W, c):
    h = sigmoid(v @ W + c)
    return -v.T @ h / len(v), -v.mean(0), -h.mean(0)


def statistics_c_outside(v, W, c):
    h = sigmoid(v @ W) + c
    return v.T @ h / len(v), v.mean(0), h.mean(0)


def statistics_order(v, W, c):
    h = sigmoid(v @ W + c)
    return v.T @ h / len(v), h.mean(0), v.mean(0)


def statistics_by_visible(v, W, c):
    h = sigmoid(v @ W + c)
    return v.T @ h / len(W), v.mean(0), h.mean(0)


def statistics_no_axis(v, W, c):
    h = sigmoid(v @ W + c)
    return v.T @ h / len(v), v.mean(), h.mean()


def statistics_t(v, W, c):
    h = sigmoid(v @ W + c)
    return h.T @ v / len(v), v.mean(0), h.mean(0)


def statistics_sum_no_c(v, W, c):
    h = sigmoid(v @ W)
    return v.T @ h, v.mean(0), h.mean(0)


def negative_weighted_v(W, b, c):
    V, p = listed(W, b, c)
    return statistics(V * p[:, None], W, c)


def negative_p_twice(W, b, c):
    V, p = listed(W, b, c)
    h = sigmoid(V @ W + c)
    return (V * p[:, None]).T @ (h * p[:, None]), p @ V, p @ h


def negative_also_mean(W, b, c):
    V, p = listed(W, b, c)
    h = sigmoid(V @ W + c)
    return (V.T * p) @ h / len(V), p @ V / len(V), p @ h / len(V)


def negative_dw_mean(W, b, c):
    V, p = listed(W, b, c)
    h = sigmoid(V @ W + c)
    return (V.T * p) @ h / len(V), p @ V, p @ h


def negative_outer(W, b, c):
    V, p = listed(W, b, c)
    h = sigmoid(V @ W + c)
    return np.outer(p @ V, p @ h), p @ V, p @ h


def negative_dw_unweighted(W, b, c):
    V, p = listed(W, b, c)
    h = sigmoid(V @ W + c)
    return V.T @ h / len(V), p @ V, p @ h


def negative_plus_f(W, b, c):
    V = all_states(len(b))
    a = free_energy(V, W, b, c)
    p = np.exp(a - rbm_log_z(W, b, c))
    h = sigmoid(V @ W + c)
    return (V.T * p) @ h, p @ V, p @ h


def negative_over_logz(W, b, c):
    V = all_states(len(b))
    p = np.exp(-free_energy(V, W, b, c)) / rbm_log_z(W, b, c)
    h = sigmoid(V @ W + c)
    return (V.T * p) @ h, p @ V, p @ h


def negative_plain(W, b, c):
    V = all_states(len(b))
    p = np.exp(-free_energy(V, W, b, c)) / np.exp(rbm_log_z(W, b, c))
    h = sigmoid(V @ W + c)
    return (V.T * p) @ h, p @ V, p @ h


def negative_logp(W, b, c):
    V = all_states(len(b))
    p = -free_energy(V, W, b, c) - rbm_log_z(W, b, c)
    h = sigmoid(V @ W + c)
    return (V.T * p) @ h, p @ V, p @ h


def gradient_paste(v, W, b, c):
    p, n = statistics(v, W, c), negative(W, b, c)
    return p[0] - n[0], p[1] - n[1], p[2] - p[2]


def particles_indices(W, b, c, n, rng):
    V, p = listed(W, b, c)
    return rng.choice(len(V), size=n, p=p)


def particles_no_p(W, b, c, n, rng):
    V, p = listed(W, b, c)
    return V[rng.choice(len(V), size=n)]


def particles_reseed(W, b, c, n, rng):
    V, p = listed(W, b, c)
    return V[np.random.default_rng(0).choice(len(V), size=n, p=p)]


def particles_sorted(W, b, c, n, rng):
    V, p = listed(W, b, c)
    return np.repeat(V, rng.multinomial(n, p / p.sum()), axis=0)


def particles_plus_f(W, b, c, n, rng):
    V = all_states(len(b))
    a = free_energy(V, W, b, c)
    return V[rng.choice(len(V), size=n, p=np.exp(a - log_sum(a)))]


def particles_marginals(W, b, c, n, rng):
    V, p = listed(W, b, c)
    return 1.0 * (rng.random((n, len(b))) < p @ V)


def particles_one_draw(W, b, c, n, rng):
    V, p = listed(W, b, c)
    return np.tile(V[rng.choice(len(V), p=p)], (n, 1))


def particles_bits_reversed(W, b, c, n, rng):
    V, p = listed(W, b, c)
    return (rng.choice(len(V), size=n, p=p)[:, None] >> np.arange(len(b))) & 1


def particles_no_replace(W, b, c, n, rng):
    V, p = listed(W, b, c)
    return V[rng.choice(len(V), size=n, p=p, replace=False)]


def particles_linear(W, b, c, n, rng):
    V = all_states(len(b))
    a = np.abs(free_energy(V, W, b, c))
    return V[rng.choice(len(V), size=n, p=a / a.sum())]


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
    "rbm_statistics": [
        statistics_dw_sum,
        statistics_outer_means,
        statistics_no_sig,
        statistics_neg,
        statistics_c_outside,
        statistics_order,
        statistics_by_visible,
        statistics_no_axis,
        statistics_t,
        statistics_sum_no_c,
    ],
    "rbm_log_z_gradient": [
        lambda W, b, c: statistics(all_states(len(b)), W, c),
        negative_weighted_v,
        negative_p_twice,
        negative_also_mean,
        negative_dw_mean,
        negative_outer,
        negative_dw_unweighted,
        negative_plus_f,
        negative_over_logz,
        negative_plain,
        negative_logp,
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
    "fantasy_particles": [
        particles_indices,
        particles_no_p,
        particles_reseed,
        particles_sorted,
        particles_plus_f,
        particles_marginals,
        particles_one_draw,
        particles_bits_reversed,
        particles_no_replace,
        particles_linear,
    ],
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
