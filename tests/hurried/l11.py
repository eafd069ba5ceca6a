"""Wrong answers to lesson 11, as written in a hurry: each is a right one with a slip or two."""

import numpy as np

from tests.hurried._edits import edited


def langevin_step(x, grad_log_p, eps, rng):
    return x + eps * grad_log_p(x) + np.sqrt(2 * eps) * rng.normal(size=x.shape)


def settled_variance(variance, eps):
    a = 1 - eps / variance
    return 2 * eps / (1 - a**2)


def log_acceptance(x, y, log_p_tilde, grad_log_p, eps):
    out = -((y - x - eps * grad_log_p(x)) ** 2).sum(1) / (4 * eps)
    back = -((x - y - eps * grad_log_p(y)) ** 2).sum(1) / (4 * eps)
    return np.minimum(0, log_p_tilde(y) - log_p_tilde(x) + back - out)


def mala_step(x, log_p_tilde, grad_log_p, eps, rng):
    y = x + eps * grad_log_p(x) + np.sqrt(2 * eps) * rng.normal(size=x.shape)
    out = -((y - x - eps * grad_log_p(x)) ** 2).sum(1) / (4 * eps)
    back = -((x - y - eps * grad_log_p(y)) ** 2).sum(1) / (4 * eps)
    a = np.exp(log_p_tilde(y) - log_p_tilde(x) + back - out)[:, None]
    return np.where(rng.random(a.shape) < a, y, x)


def energy_gradient(data, fantasies, energy_slopes):
    return -energy_slopes(data).mean(0) + energy_slopes(fantasies).mean(0)


def replay(buffer, chosen, grad_log_p, eps, k, restart, rng):
    new, x = buffer.copy(), buffer[chosen]
    x = np.where(rng.random((len(x), 1)) < restart, rng.uniform(-3, 3, x.shape), x)
    for _ in range(k):
        x = x + eps * grad_log_p(x) + np.sqrt(2 * eps) * rng.normal(size=x.shape)
    new[chosen] = x
    return new


WRONG = {
    "langevin_step": edited(
        langevin_step,
        {
            "root eps": {"2 * eps": "eps"},
            "half drift": {"+ eps": "+ eps / 2"},
            "other convention": {"2 * eps": "eps", "+ eps": "+ eps / 2"},
            "descent": {"+ eps": "- eps"},
            "one row of noise": {"x.shape": "x.shape[1]"},
            "one number": {"size=x.shape": ""},
            "seeded": {"rng.normal": "np.random.default_rng(0).normal"},
            "in place": {"return x +": "x +=", "x.shape)": "x.shape); return x"},
        },
    ),
    "settled_variance": edited(
        settled_variance,
        {
            "no square": {"a**2": "a"},
            "eps": {"2 * eps": "eps"},
            "times": {"eps / variance": "eps * variance"},
            "sd": {"/ variance": "/ variance**2"},
        },
    ),
    "log_acceptance": edited(
        log_acceptance,
        {
            "swapped": {"back - out": "out - back"},
            "two eps": {"4 * eps": "2 * eps"},
            "stale": {"grad_log_p(y)": "grad_log_p(x)"},
            "cap": {"minimum(0": "minimum(1"},
            "no axis": {".sum(1)": ".sum()"},
            "builtin": {"np.minimum": "min"},
        },
    ),
    "mala_step": edited(
        mala_step,
        {
            "metropolis": {" + back - out": ""},
            "swapped": {"back - out": "out - back"},
            "one uniform": {"a.shape": ""},
            "per coordinate": {"a.shape": "x.shape"},
            "no exp": {"np.exp": ""},
            "greater": {"< a": "> a"},
            "root eps": {"2 * eps": "eps"},
            "no axis": {".sum(1)": ".sum()"},
        },
    ),
    "energy_gradient": edited(
        energy_gradient,
        {
            "loss": {"-energy": "energy", "+ energy": "- energy"},
            "sums": {"mean": "sum"},
            "no axis": {"mean(0)": "mean()"},
            "one minus": {"+ energy": "- energy"},
        },
    ),
    "replay": edited(
        replay,
        {
            "one coin": {"(len(x), 1)": ""},
            "per coordinate": {"(len(x), 1)": "x.shape"},
            "greater": {"< restart": "> restart"},
            "no copy": {"buffer.copy()": "buffer"},
            "one point": {"3, x.shape": "3, x.shape[1]"},
            "unit square": {"-3, 3": "-1, 1"},
            "fantasies only": {"return new": "return x"},
            "root eps": {"2 * eps": "eps"},
        },
    ),
}
