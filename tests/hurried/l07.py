"""Wrong answers to lesson 07, as written in a hurry."""

from itertools import product

import numpy as np
from scipy.special import expit


def shares(scores):
    return scores / scores.sum()


def value(pool):
    return lambda x, W, b: pool(x, expit(x @ W + b))


def terms(x, p):
    return x * np.log(p) + (1 - x) * np.log(1 - p)


def gradient(
    pair=lambda G: G + G.T,
    sum_=lambda e, x: e.T @ x / len(x),
    db=lambda e: e.mean(0),
    error=lambda x, z: x - expit(z),
    diagonal=0,
):
    def answer(x, W, b):
        e = error(x, x @ W + b)
        return pair(sum_(e, x)) * np.where(np.eye(len(b)), diagonal, 1), db(e)

    return answer


def blocked(
    term=lambda own, all_: np.log(own / sum(all_)).mean(), pool=sum, copy="each", reset=True
):
    def answer(x, W, b, blocks):
        def score(y):
            return np.exp((y @ W * y).sum(1) / 2 + y @ b)

        y, scores, values = x if copy == "never" else x.copy(), [], []
        for block in blocks:
            y, scores = x.copy() if copy == "each" else y, [] if reset else scores
            for setting in product([0, 1], repeat=len(block)):
                y[:, block] = setting
                scores.append(score(y))
            values.append(term(score(x), scores))
        return pool(values)

    return answer


def input_from_all_units(x, W, b, blocks):
    total = 0
    for block in blocks:
        y, z = np.array(list(product([0, 1], repeat=len(block)))), (x @ W + b)[:, block]
        inside, own = np.triu(W[np.ix_(block, block)]), x[:, block]
        rivals = np.exp(z @ y.T + (y @ inside * y).sum(1))
        total += ((z + own @ inside) * own).sum(1) - np.log(rivals.sum(1))
    return total.mean()


WRONG = {
    "table_conditional": [
        lambda t, given: t[:, given].sum(1) / t.sum(),
        lambda t, given: shares(t[:, given].sum(0)),
        lambda t, given: shares(t[given].sum(1)),
        lambda t, given: shares(t[:, :, given].sum(1)),
        lambda t, given: t[:, given].sum(1),
        lambda t, given: (t[:, given] / t[:, given].sum(0)).mean(1),
        lambda t, given: shares(np.exp(t[:, given]).sum(1)),
        lambda t, given: shares(t[:, 1].sum(1)),
        lambda t, given: t[:, given].sum(1) / t.sum((1, 2)),
        lambda t, given: shares(t[:, given]),
    ],
    "pseudo_log_likelihood": [
        value(lambda x, p: -terms(x, p).sum(1).mean()),
        value(lambda x, p: terms(x, p).mean()),
        value(lambda x, p: -terms(x, p).mean()),
        value(lambda x, p: terms(x, p).sum(0).mean()),
        value(lambda x, p: terms(x, 1 - p).sum(1).mean()),
        value(lambda x, p: (x * np.log(p)).sum(1).mean()),
        value(lambda x, p: np.log(p).sum(1).mean()),
        value(lambda x, p: np.log(np.where(x, p, 1 - p) + 1e-9).sum(1).mean()),
        value(lambda x, p: np.log(np.where(x, p, 1 - p).sum(1)).mean()),
        value(lambda x, p: np.where(x, np.log(p), 1 - np.log(p)).sum(1).mean()),
        lambda x, W, b: terms(x, expit(x @ W / 2 + b)).sum(1).mean(),
        lambda x, W, b: np.log(expit(x * (x @ W + b))).sum(1).mean(),
    ],
    "pseudo_gradient": [
        gradient(lambda G: G),
        gradient(lambda G: 2 * G),
        gradient(lambda G: (G + G.T) / 2),
        gradient(lambda G: (G + G.T) / 2, diagonal=1),
        gradient(diagonal=1),
        gradient(error=lambda x, z: expit(z) - x),
        gradient(error=lambda x, z: x - z),
        gradient(sum_=lambda e, x: e.T @ x),
        gradient(sum_=lambda e, x: e.T @ e / len(x)),
        gradient(sum_=lambda e, x: e.T @ x / x.shape[1]),
        gradient(db=lambda e: e.sum(0)),
        lambda x, W, b: gradient()(x, W, 0 * b),
        lambda x, W, b: gradient(lambda G: (G + G.T) * (W != 0))(x, W, b),
        gradient(error=lambda x, z: expit((1 - 2 * x) * z)),
        gradient(error=lambda x, z: expit(-z)),
    ],
    "block_pseudo_log_likelihood": [
        blocked(copy="once"),
        blocked(copy="never"),
        blocked(reset=False),
        blocked(pool=np.mean),
        blocked(pool=lambda values: values[-1]),
        blocked(lambda own, all_: np.log(own / sum(all_)).sum()),
        blocked(lambda own, all_: np.log(own / sum(all_, own)).mean()),
        blocked(lambda own, all_: (np.log(own) - sum(np.log(all_))).mean()),
        blocked(lambda own, all_: np.log(all_[-1] / sum(all_)).mean()),
        blocked(lambda own, all_: np.log(own / np.sum(all_)).mean()),
        blocked(lambda own, all_: (own / sum(all_)).mean()),
        lambda x, W, b, blocks: blocked()(x, 2 * W, b, blocks),
        lambda x, W, b, blocks: blocked()(x, -W, -b, blocks),
        input_from_all_units,
    ],
}
