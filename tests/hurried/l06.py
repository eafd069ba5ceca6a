"""Wrong answers to lesson 06, as written in a hurry."""

import numpy as np
from scipy.special import expit

from tests.hurried._edits import edited
from tests.hurried.l05 import COUNTS, DRAWS, PHASES, STEPS, coin, means, statistics  # noqa: F401


def advance(start, W, b, c, k, rng):
    x = start
    for _ in range(k):
        h = coin(expit(x @ W + c), rng)
        x = coin(expit(h @ W.T + b), rng)
    return x


def sml(v, start, W, b, c, k, rng):
    x = start
    for _ in range(k):
        h = coin(expit(x @ W + c), rng)
        x = coin(expit(h @ W.T + b), rng)
    p, q = expit(v @ W + c), expit(x @ W + c)
    return [plus - minus for plus, minus in zip(means(v, p), means(x, q), strict=True)], x


def train(data, start, W, b, c, k, rate, n, rng):
    x, first = start, (W, b, c)  # noqa: F841
    for _t in range(n):
        (dW, db, dc), x = sml(data, x, W, b, c, k, rng)
        W, b, c = W + rate * dW, b + rate * db, c + rate * dc
    return (W, b, c), x


def field(v, W, b, c, sweeps):
    n = v.shape[1]
    mu, nu = np.full((len(v), len(c)), 0.5), np.full((len(v), len(b) - n), 0.5)
    for _ in range(sweeps):
        nu = expit(mu @ W[n:].T + b[n:])
        mu = expit(v @ W[:n] + nu @ W[n:] + c)
    return mu, nu


def two_layers(v, x, W, b, c, sweeps, k, rng):
    nu = field(v, W, b, c, sweeps)[1]
    return sml(np.c_[v, nu], x, W, b, c, k, rng)


UPDATE = "W, b, c = W + rate * dW, b + rate * db, c + rate * dc"
NU = "nu = expit(mu @ W[n:].T + b[n:])"
MU = "mu = expit(v @ W[:n] + nu @ W[n:] + c)"

WRONG = {
    "advance_chains": edited(advance, STEPS | COUNTS | {"in_place": {"x = coin": "x[:] = coin"}}),
    "sml_gradient": edited(
        sml,
        DRAWS
        | COUNTS
        | PHASES
        | {
            "divided_by_the_data": {"- minus": "- minus * len(x) / len(v)"},
            "old_chains": {"], x": "], start"},
            "moved_twice": {"], x": "], advance(x, W, b, c, k, rng)"},
            "from_the_data": {"x = start": "x = v"},
            "from_noise": {"x = start": "x = rng.integers(0, 2, start.shape)"},
            "as_many_as_the_data": {"x = start": "x = start[: len(v)]"},
            "flat": {"return [": "return *["},
            "in_place": {"x = coin": "x[:] = coin"},
        },
    ),
    "train_sml": edited(
        train,
        {
            "one_short": {"range(n)": "range(n - 1)"},
            "one_more": {"range(n)": "range(n + 1)"},
            "one_update": {"range(n)": "range(1)"},
            "counts_swapped": {"k, rate, n,": "n, rate, k,"},
            "chains_reset": {"sml(data, x": "sml(data, start"},
            "chains_dropped": {"dc), x =": "dc), _ ="},
            "from_the_data": {"sml(data, x": "sml(data, data"},
            "from_noise": {"sml(data, x": "sml(data, rng.integers(0, 2, x.shape)"},
            "row_by_row": {"sml(data": "sml(data[[_t % len(data)]]"},
            "random_batches": {"sml(data": "sml(rng.choice(data, len(data))"},
            "stale_parameters": {"x, W, b, c, k": "x, *first, k"},
            "one_step": {"k, rng)": "1, rng)"},
            "seed_inside": {"k, rng)": "k, np.random.default_rng(0))"},
            "downhill": {"+ rate": "- rate"},
            "no_rate": {"rate * ": ""},
            "rate_falls": {"rate * ": "rate * (1 - _t / n) * "},
            "divided_twice": {"rate * ": "rate / len(data) * "},
            "rate_on_W_only": {"rate * db": "db", "rate * dc": "dc"},
            "in_place": {UPDATE: "W += rate * dW; b += rate * db; c += rate * dc"},
            "added_to_the_first": {UPDATE: f"W, b, c = first; {UPDATE}"},
            "assigned": {UPDATE: "W, b, c = rate * dW, rate * db, rate * dc"},
            "W_only": {UPDATE: "W = W + rate * dW"},
            "moved_twice": {UPDATE: f"{UPDATE}; x = advance(x, W, b, c, k, rng)"},
            "flat": {"return (W, b, c)": "return W, b, c"},
            "gradient_returned": {"return (W, b, c)": "return (dW, db, dc)"},
            "old_chains": {"b, c), x": "b, c), start"},
        },
    ),
    "mean_field": edited(
        field,
        {
            "from_zero": {"len(c)), 0.5": "len(c)), 0.0"},
            "from_the_data": {"np.full((len(v), len(c)), 0.5)": "expit(v @ W[:n] + c)"},
            "first_biases": {"b[n:]": "b[:-n]"},
            "no_top_bias": {" + b[n:]": ""},
            "no_feedback": {" + nu @ W[n:]": ""},
            "one_sweep": {"range(sweeps)": "range(1)"},
            "one_more": {"range(sweeps)": "range(sweeps + 1)"},
            "mu_first": {MU: "pass", NU: f"{MU}; {NU}"},
            "both_at_once": {"nu @ W": "old @ W", NU: f"old = nu; {NU}"},
            "nu_last": {"return": f"{NU}; return"},
            "swapped": {"return mu, nu": "return nu, mu"},
        },
    ),
    "two_layer_gradient": edited(
        two_layers,
        {
            "counts_swapped": {"sweeps, k, rng": "k, sweeps, rng"},
            "one_sweep": {"sweeps)": "1)"},
            "k_sweeps": {"sweeps)": "k)"},
            "one_step": {"c, k, rng": "c, 1, rng"},
            "top_off": {"v, nu]": "v, 0 * nu]"},
            "top_at_one_half": {"v, nu]": "v, 0 * nu + 0.5]"},
            "top_rounded": {"v, nu]": "v, nu.round()]"},
            "top_drawn": {"v, nu]": "v, coin(nu, rng)]"},
            "top_first": {"v, nu]": "nu, v]"},
            "from_the_data": {"nu], x": "nu], np.c_[v, nu]"},
        },
    ),
}
