"""Wrong answers to lesson 02, as written in a hurry. The functions they call are right."""

import numpy as np

log_sum = np.logaddexp.reduce


def word_log_scores(contexts, embeddings, biases):
    return contexts @ embeddings.T + biases


def vocabulary_log_z(contexts, embeddings, biases, chunk):
    total = np.full(len(contexts), -np.inf)
    for s in range(0, len(biases), chunk):
        a = word_log_scores(contexts, embeddings[s : s + chunk], biases[s : s + chunk])
        total = np.logaddexp(total, np.logaddexp.reduce(a, axis=1))
    return total


def log_z_zero_start(x, E, b, k):
    z = np.zeros(len(x))
    for i in range(0, len(b), k):
        z = np.logaddexp(z, log_sum(x @ E[i : i + k].T + b[i : i + k], axis=1))
    return z


def log_z_early_return(x, E, b, k):
    for i in range(0, len(b), k):
        return log_sum(x @ E[i : i + k].T + b[i : i + k], axis=1)


def log_z_small_start(x, E, b, k):
    z = np.full(len(x), -1000.0)
    for i in range(0, len(b), k):
        z = np.logaddexp(z, log_sum(x @ E[i : i + k].T + b[i : i + k], axis=1))
    return z


def log_z_no_rescale(x, E, b, k):
    m = np.full(len(x), -np.inf)
    s = np.zeros(len(x))
    for i in range(0, len(b), k):
        a = x @ E[i : i + k].T + b[i : i + k]
        m = np.maximum(m, a.max(1))
        s = s + np.exp(a - m[:, None]).sum(1)
    return m + np.log(s)


def log_z_zero_start_no_bias(x, E, b, k):
    z = np.zeros(len(x))
    for i in range(0, len(b), k):
        z = np.logaddexp(z, log_sum(x @ E[i : i + k].T, axis=1))
    return z


WRONG = {
    "word_log_scores": [
        lambda x, E, b: x @ E.T,
        lambda x, E, b: np.exp(x @ E.T + b),
        lambda x, E, b: E @ x.T + b[:, None],
        lambda x, E, b: x @ E + b,
        lambda x, E, b: np.log(x @ E.T + b),
        lambda x, E, b: x @ (E + b[:, None]).T,
        lambda x, E, b: np.squeeze(x @ E.T + b),
        lambda x, E, b: x @ E.reshape(x.shape[1], -1) + b,
        lambda x, E, b: np.array([E @ x[0] + b for r in x]),
        lambda x, E, b: (x[:, None, :] * E + b[:, None]).sum(-1),
    ],
    "vocabulary_log_z": [
        log_z_zero_start,
        lambda x, E, b, k: sum(
            log_sum(x @ E[i : i + k].T + b[i : i + k], axis=1) for i in range(0, len(b), k)
        ),
        lambda x, E, b, k: log_sum(
            [
                log_sum(x @ E[i * k : i * k + k].T + b[i * k : i * k + k], axis=1)
                for i in range(max(1, len(b) // k))
            ],
            axis=0,
        ),
        lambda x, E, b, k: log_sum(
            [
                log_sum(x @ E[i : i + k - 1].T + b[i : i + k - 1], axis=1)
                for i in range(0, len(b), k)
            ],
            axis=0,
        ),
        lambda x, E, b, k: log_sum(
            [log_sum(x @ E[i : i + k].T + b[i : i + k], axis=1) for i in range(0, len(b) - 1, k)],
            axis=0,
        ),
        log_z_early_return,
        lambda x, E, b, k: log_sum(
            np.hstack([x @ E[i : i + k].T + b[i : i + k] for i in range(0, len(b), k)]), axis=1
        ),
        lambda x, E, b, k: np.log(
            sum(np.exp(x @ E[i : i + k].T + b[i : i + k]).sum(1) for i in range(0, len(b), k))
        ),
        log_z_small_start,
        lambda x, E, b, k: log_sum(
            [(x @ E[i : i + k].T + b[i : i + k]).sum(1) for i in range(0, len(b), k)], axis=0
        ),
        lambda x, E, b, k: log_sum(
            [log_sum(x @ E[i : i + k].T + b[i : i + k], axis=1) for i in range(0, len(x), k)],
            axis=0,
        ),
        lambda x, E, b, k: log_sum(
            [log_sum(x @ E[i : i + k].T + b[i : i + k], axis=1) for i in range(-(-len(b) // k))],
            axis=0,
        ),
        log_z_no_rescale,
        log_z_zero_start_no_bias,
    ],
    "next_word_log_p": [
        lambda x, t, E, b, k: vocabulary_log_z(x, E, b, k) - (x * E[t]).sum(1) - b[t],
        lambda x, t, E, b, k: (x * E[t]).sum(1) - vocabulary_log_z(x, E, b, k),
        lambda x, t, E, b, k: x @ E[t].T + b[t] - vocabulary_log_z(x, E, b, k),
        lambda x, t, E, b, k: (
            word_log_scores(x, E, b)[np.arange(len(t)), t] - vocabulary_log_z(x, E, b, k)
        ),
        lambda x, t, E, b, k: (x * E[t]).sum(1) + b[t] - np.log(vocabulary_log_z(x, E, b, k)),
        lambda x, t, E, b, k: ((x * E[t]).sum(1) + b[t]) / vocabulary_log_z(x, E, b, k),
        lambda x, t, E, b, k: np.sum(x * E[t]) + b[t] - vocabulary_log_z(x, E, b, k),
        lambda x, t, E, b, k: (x @ E[t].T).sum(1) + b[t] - vocabulary_log_z(x, E, b, k),
        lambda x, t, E, b, k: (x * E[t]).sum(1) + b[t] - vocabulary_log_z(x, E[t], b[t], k),
        lambda x, t, E, b, k: (x * E[t - 1]).sum(1) + b[t - 1] - vocabulary_log_z(x, E, b, k),
    ],
    "importance_z": [
        lambda lp, lq: np.exp(lp - lq).sum(-1),
        lambda lp, lq: (np.exp(lp) / np.exp(lq)).mean(-1),
        lambda lp, lq: (lp / lq).mean(-1),
        lambda lp, lq: np.exp(lp / lq).mean(-1),
        lambda lp, lq: np.exp((lp - lq).mean(-1)),
        lambda lp, lq: np.exp(lp - lq).sum(-1) / len(lp),
        lambda lp, lq: np.exp(lp - lq).mean(),
        lambda lp, lq: np.exp(lp - lq).mean(axis=1),
        lambda lp, lq: log_sum(lp - lq, axis=-1) - np.log(lp.shape[-1]),
        lambda lp, lq: np.exp(log_sum(lp - lq, axis=-1) / lp.shape[-1]),
        lambda lp, lq: log_sum(lp - lq, axis=-1),
        lambda lp, lq: np.exp(log_sum(lp, axis=-1) - log_sum(lq, axis=-1)),
    ],
}
