"""Wrong answers to lesson 05, as written in a hurry."""

import numpy as np
from numpy.linalg import matrix_power
from scipy.special import expit, softmax

from tests.hurried._edits import edited


def coin(p, rng):
    return 1.0 * (rng.random(p.shape) < p)


def means(v, h):
    return v.T @ h / len(v), v.mean(0), h.mean(0)


def statistics(v, W, c):
    h = expit(v @ W + c)
    return v.T @ h / len(v), v.mean(0), h.mean(0)


def step(v, W, b, c, rng):
    h = coin(expit(v @ W + c), rng)
    x = coin(expit(h @ W.T + b), rng)
    return x


def cd(v, W, b, c, k, rng):
    x = start = v  # noqa: F841
    for _ in range(k):
        h = coin(expit(x @ W + c), rng)
        x = coin(expit(h @ W.T + b), rng)
    p, q = expit(v @ W + c), expit(x @ W + c)
    dW, db, dc = (plus - minus for plus, minus in zip(means(v, p), means(x, q), strict=True))
    return dW, db, dc


def drawing(test):
    """Both layers are drawn by `test` of the probabilities p and the generator r."""
    return {"coin(": f"(lambda p, r: 1.0 * ({test}))("}


def starting(rows):
    return {"start = v": f"start = {rows}"}


def returning(parts):
    return {"return dW, db, dc": f"return {parts}"}


DRAWS = {
    "hidden_means": {"h = coin(": "h = (lambda p, r: p)("},
    "visible_means": {"x = coin(": "x = (lambda p, r: p)("},
    "reversed": drawing("r.random(p.shape) > p"),
    "noise_for_each_unit": drawing("r.random(p.shape[1]) < p"),
    "noise_for_each_row": drawing("r.random((len(p), 1)) < p"),
    "seed_inside": {"h = coin": "rng = np.random.default_rng(0); h = coin"},
}
STEPS = DRAWS | {
    "hidden_rounded": {"h = coin(": "h = (lambda p, r: p.round())("},
    "visible_rounded": {"x = coin(": "x = (lambda p, r: p.round())("},
    "visible_cast": {"x = coin(": "x = (lambda p, r: p.astype(int))("},
    "hidden_reversed": {"h = coin": "h = 1 - coin"},
    "one_number": drawing("r.random() < p"),
    "normal_noise": drawing("r.normal(size=p.shape) < p"),
    "no_sigmoid": {"expit": ""},
    "no_b": {" + b": ""},
    "biases_subtracted": {" + b": " - b", " + c": " - c"},
    "hidden_means_and_no_b": DRAWS["hidden_means"] | {" + b": ""},
}
COUNTS = {
    "one_short": {"range(k)": "range(k - 1)"},
    "one_more": {"range(k)": "range(k + 1)"},
    "one_step": {"range(k)": "range(1)"},
    "restarts": {"coin(expit(x @": "coin(expit(start @"},
}
PHASES = {
    "stale_hiddens": {"means(x, q)": "means(x, h)"},
    "last_step_not_drawn": {"p, q =": "x = expit(h @ W.T + b); p, q ="},
    "before_the_move": {"means(x, q)": "statistics(start, W, c)"},
    "data_hiddens": {"means(x, q)": "means(x, p)"},
    "rounded": {"(v, p)": "(v, p.round())", "(x, q)": "(x, q.round())"},
    "no_c": {"expit(v @ W + c), expit(x @ W + c)": "expit(v @ W), expit(x @ W)"},
    "boolean_product": {"means(x, q)": "means(x > 0, coin(q, rng) > 0)"},
    "sums": {"plus - minus": "len(v) * (plus - minus)"},
    "divided_twice": {"plus - minus": "(plus - minus) / len(v)"},
    "divided_by_k": {"plus - minus": "(plus - minus) / k"},
    "downhill": {"plus - minus": "minus - plus"},
    "added": {"plus - minus": "plus + minus"},
}
GRADIENTS = DRAWS | COUNTS | PHASES
GRADIENTS |= {
    "downhill_with_hidden_means": PHASES["downhill"] | DRAWS["hidden_means"],
    "sums_and_one_step": PHASES["sums"] | COUNTS["one_step"],
    "outer": returning("np.outer(v.mean(0), p.mean(0)) - np.outer(x.mean(0), q.mean(0)), db, dc"),
    "sum_in_dW": returning("len(v) * dW, db, dc"),
    "swapped": returning("dW, dc, db"),
    "transposed": returning("dW.T, db, dc"),
    "no_axis": returning("dW, db.mean(), dc.mean()"),
    "biases_downhill": returning("dW, -db, -dc"),
}
NAIVE_STARTS = {
    "data": "v",
    "zeros": "rng.integers(0, 1, v.shape)",
    "fractions": "rng.random(v.shape)",
    "up_to_two": "rng.integers(0, 3, v.shape)",
    "spins": "rng.choice([-1, 1], v.shape)",
    "one_chain": "rng.integers(0, 2, (1, len(b)))",
    "all_alike": "np.tile(rng.integers(0, 2, len(b)), (len(v), 1))",
}

WRONG = {
    "law_after": [
        lambda p, T, k: matrix_power(T, k) @ p,
        lambda p, T, k: p @ T**k,
        lambda p, T, k: p @ T,
        lambda p, T, k: p @ matrix_power(T, k - 1),
        lambda p, T, k: p @ T * k,
        lambda p, T, k: p * matrix_power(T, k),
        lambda p, T, k: T**k @ p,
        lambda p, T, k: matrix_power(T, k)[p.argmax()],
    ],
    "hidden_probabilities": [
        lambda v, W, c: expit(v @ W),
        lambda v, W, c: expit(v @ W) + c,
        lambda v, W, c: expit(-v @ W - c),
        lambda v, W, c: v @ W + c,
        lambda v, W, c: expit(v @ W.T + c),
        lambda v, W, c: 1 / (1 + np.exp(-v @ W + c)),
        lambda v, W, c: softmax(v @ W + c, axis=1),
        lambda v, W, c: expit(v @ (W + c)),
        lambda v, W, c: np.exp(v @ W + c) / (1 + np.exp(v @ W + c).sum(1, keepdims=True)),
    ],
    "visible_probabilities": [
        lambda h, W, b: expit(h @ W.T),
        lambda h, W, b: expit(h @ W + b),
        lambda h, W, b: expit(h @ W.reshape(W.shape[::-1]) + b),
        lambda h, W, b: expit(h @ W.T - b),
        lambda h, W, b: expit(W @ h.T + b[:, None]),
        lambda h, W, b: expit(h @ W.T + b).round(),
        lambda h, W, b: 0.5 + 0.5 * np.tanh(h @ W.T + b),
    ],
    "gibbs_step": edited(
        step,
        STEPS
        | {
            "hiddens_returned": {"return x": "return h"},
            "two_steps": {
                "return x": "return coin(expit(coin(expit(x @ W + c), rng) @ W.T + b), rng)"
            },
            "in_place": {"return x": "v[:] = x; return v"},
        },
    ),
    "phase_statistics": edited(
        statistics,
        {
            "sums": {" / len(v)": "", ".mean(": ".sum("},
            "outer": {"v.T @ h / len(v)": "np.outer(v.mean(0), h.mean(0))"},
            "sum_of_pairs": {" / len(v)": ""},
            "divided_by_units": {"len(v)": "v.shape[1]"},
            "other_axis": {"mean(0)": "mean(1)"},
            "no_sigmoid": {"expit": ""},
            "rounded": {"+ c)": "+ c).round()"},
            "mean_first": {"h.mean(0)": "expit(v.mean(0) @ W + c)"},
        },
    ),
    "naive_mcmc_gradient": edited(
        cd,
        {name: edits | starting("rng.integers(0, 2, v.shape)") for name, edits in GRADIENTS.items()}
        | {name: starting(rows) for name, rows in NAIVE_STARTS.items()},
    ),
    "cd_gradient": edited(
        cd,
        GRADIENTS
        | {
            "from_noise": starting("rng.integers(0, 2, v.shape)"),
            "from_the_first_row": starting("v[[0] * len(v)]"),
            "in_place": {"x = coin": "x[:] = coin"},
            "one_copy_for_both": {"start = v": "v = v.copy()", "x = coin": "x[:] = coin"},
        },
    ),
}
