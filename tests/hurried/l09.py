"""Wrong answers to lesson 09, as written in a hurry: each is a right one with a slip or two."""

import numpy as np

from tests.hurried._edits import edited


def sigmoid(u):
    return np.exp(-np.logaddexp(0, np.negative(u)))


def nce_log_odds(log_p_tilde, log_z, log_q, k):
    u = log_p_tilde - log_z - log_q - np.log(k)
    return u


def nce_objective(u_data, u_noise):
    a = -np.logaddexp(0, -u_data)
    b = -np.logaddexp(0, u_noise)
    return np.mean(a + b.sum(1))


def nce_gradient(u_data, u_noise):
    n = len(u_data)
    a = sigmoid(-u_data) / n
    b = -sigmoid(u_noise) / n
    return a, b, -(a.sum() + b.sum())


def log_z_votes(x, log_p_tilde, log_z, q, k, rng):
    u = log_p_tilde - log_z - np.log(k * q)
    y = rng.choice(len(q), size=(len(x), k), p=q)
    return sigmoid(u[y]).sum(1) - sigmoid(-u[x])


def nce_word_gradient(contexts, words, noise, embeddings, biases, log_q):
    n, k = noise.shape
    w = np.column_stack([words, noise])
    u = np.einsum("rjd,rd->rj", embeddings[w], contexts) + biases[w] - log_q[w] - np.log(k)
    g = -sigmoid(u)
    g[:, 0] += 1
    g /= n
    dE, db = np.zeros_like(embeddings), np.zeros_like(biases)
    np.add.at(dE, w, g[:, :, None] * contexts[:, None])
    np.add.at(db, w, g)
    return dE, db


def exact_word_gradient(contexts, words, embeddings, biases):
    n = len(words)
    p = np.exp(contexts @ embeddings.T + biases)
    g = -p / p.sum(1, keepdims=True)
    g[np.arange(n), words] += 1
    return g.T @ contexts / n, g.mean(0)


WRONG = {
    "nce_log_odds": edited(
        nce_log_odds,
        {
            "k": {"np.log(k)": "k"},
            "+logk": {"- np.log": "+ np.log"},
            "k*logq": {"log_q - np.log(k)": "k*log_q"},
            "+c": {"- log_z": "+ log_z"},
            "log log z": {"- log_z": "- np.log(log_z)"},
            "naive": {
                "return u": "return np.log(np.exp(log_p_tilde - log_z) / (k * np.exp(log_q)))"
            },
            "k+1": {"log(k)": "log(k+1)"},
            "sigmoid": {"return u": "return sigmoid(u)"},
            "brackets": {"- log_q - np.log(k)": "- np.log(k) + log_q"},
            "divide": {"return u": "return (log_p_tilde - log_z) / (log_q + np.log(k))"},
            "in place": {"u = log_p_tilde - log_z": "log_p_tilde -= log_z; u = log_p_tilde"},
        },
    ),
    "nce_objective": edited(
        nce_objective,
        {
            "neg": {"return ": "return -"},
            "swapped": {"0, -u_data": "0, u_data", "0, u_noise": "0, -u_noise"},
            "noise sign": {"0, u_noise": "0, -u_noise"},
            "mean noise": {"b.sum(1)": "b.mean(1)"},
            "sum all": {"b.sum(1)": "b.sum()"},
            "naive": {
                "-np.logaddexp(0, -u_data)": "np.log(sigmoid(u_data))",
                "-np.logaddexp(0, u_noise)": "np.log(sigmoid(-u_noise))",
            },
            "eps": {
                "-np.logaddexp(0, -u_data)": "np.log(sigmoid(u_data)+1e-12)",
                "-np.logaddexp(0, u_noise)": "np.log(sigmoid(-u_noise)+1e-12)",
            },
            "softplus as logsig": {
                "-np.logaddexp(0, -u_data)": "np.logaddexp(0,u_data)",
                "-np.logaddexp(0, u_noise)": "np.logaddexp(0,-u_noise)",
            },
            "broadcast": {"a + b.sum(1)": "(a[:,None]+b).sum(1)"},
            "minus noise": {"b = -np.logaddexp(0, u_noise)": "b = np.logaddexp(0,-u_noise)"},
            "logaddexp1": {"logaddexp(0": "logaddexp(1"},
            "sum inside": {"0, u_noise)": "0, u_noise.sum(1,keepdims=True))"},
        },
    ),
    "nce_gradient": edited(
        nce_gradient,
        {
            "no mean": {" / n": ""},
            "c sign": {"-(a.sum()": "(a.sum()"},
            "twice": {"-(a.sum() + b.sum())": "-(a.sum()+b.sum())/n"},
            "means": {"a.sum() + b.sum()": "a.mean()+b.mean()"},
            "noise +": {"b = -": "b = "},
            "data sig": {"(-u_data)": "(u_data)"},
            "noise sig": {"(u_noise) / n": "(-u_noise) / n"},
            "size": {"(u_noise) / n": "(u_noise) / u_noise.size"},
            "only c mean": {" / n": "", "b.sum())": "b.sum())/n"},
            "bracket": {"-(a.sum() + b.sum())": "-a.sum()+b.sum()"},
            "per round": {"a.sum() + b.sum()": "a+b.sum(1)"},
            "downhill+sum": {"a = ": "a = -", "b = -": "b = ", " / n": ""},
        },
    ),
    "log_z_votes": edited(
        log_z_votes,
        {
            "shared": {"(len(x), k)": "(1, k)"},
            "uniform": {", p=q": ""},
            "one repeated": {"(len(x), k), p=q)": "(len(x), 1), p=q).repeat(k, 1)"},
            "q not log": {"np.log(k * q)": "np.log(k) - q"},
            "no k": {"k * q": "q"},
            "mean": {".sum(1)": ".mean(1)"},
            "sign": {"return sigmoid(u[y]).sum(1) - ": "return -sigmoid(u[y]).sum(1) + "},
            "seeded": {"rng.choice": "np.random.default_rng(0).choice"},
            "inside sum": {"sigmoid(-u[x])": "k * sigmoid(-u[x])"},
            "data sig": {"(-u[x])": "(u[x])"},
            "expected": {"sigmoid(u[y]).sum(1)": "k*q@sigmoid(u)"},
            "divided": {"return ": "return (", "(-u[x])": "(-u[x])) / len(x)"},
            "no replace": {
                "y = ": "y = np.array([",
                "size=(len(x), k), p=q)": "k, False, q) for _ in x])",
            },
            "range k": {"u[y]": "u[y[:,1:]]"},
        },
    ),
    "nce_word_gradient": edited(
        nce_word_gradient,
        {
            "+=": {"np.add.at(db, w, g)": "db[w] += g", "np.add.at(dE, w, ": "dE[w] += ("},
            "+= bias only": {"np.add.at(db, w, g)": "db[w] += g"},
            "no k": {" - np.log(k)": ""},
            "k+1": {"log(k)": "log(k+1)"},
            "k=rows": {"log(k)": "log(n)"},
            "no bias": {" + biases[w]": ""},
            "no mean": {"g /= n": "pass"},
            "twice": {"g /= n": "g /= n*n"},
            "q of data": {"log_q[w]": "log_q[words][:,None]"},
            "embedding not h": {"* contexts[:, None]": "* embeddings[w]"},
            "noise up": {"g /= n": "g /= n; g[:,1:]*=-1"},
            "start from params": {"np.zeros_like": "np.copy"},
            "log log q": {"log_q[w]": "np.exp(log_q[w])"},
            "no q+downhill": {" - log_q[w] - np.log(k)": "", "g /= n": "g /= -n"},
        },
    ),
    "exact_word_gradient": edited(
        exact_word_gradient,
        {
            "axis0": {"p.sum(1,": "p.sum(0,"},
            "total": {"p.sum(1, keepdims=True)": "p.sum()"},
            "colon": {"np.arange(n), words": ":, words"},
            "=1": {"+= 1": "= 1"},
            "no bias": {" + biases)": ")"},
            "E sum": {" / n,": ","},
            "b sum": {"g.mean(0)": "g.sum(0)"},
            "down": {"g = -p": "g = p", "+= 1": "-= 1"},
            "eye": {"g[np.arange(n), words] += 1": "g += np.eye(len(biases))[words]"},
            "3d": {"g.T @ contexts / n": "(g[:,:,None]*contexts[:,None]).mean(0)"},
            "plus p": {"g = -p": "g = p"},
            "unnormalised": {" / p.sum(1, keepdims=True)": ""},
            "down+sum": {"return g.T @ contexts / n, g.mean(0)": "return -g.T@contexts,-g.sum(0)"},
        },
    ),
}
