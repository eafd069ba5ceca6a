"""Experiments for the diagnoses, as students might write them: sound ones and shallow ones."""

import numpy as np

import partition_reference as ref

V = ref.all_states(3)


def least(measure):
    """The answer that picks the suspect whose runs make `measure` smallest."""
    return lambda runs, *setting: np.argmin([measure(own, *setting) for own in runs])


def first(passes):
    """The answer that picks the first suspect to pass a test."""
    return lambda runs, *setting: next(
        (i for i, own in enumerate(runs) if passes(own, *setting)), 0
    )


def consensus(runs, *_):
    return np.argmin([np.abs(own - np.median(runs, axis=0)).sum() for own in runs])


def exact_dW(*setting):
    return ref.rbm_log_likelihood_gradient(*setting)[0]


def standard_errors(dW, *setting):
    return np.abs(dW.mean(0) - exact_dW(*setting)) / (dW.std(0) / np.sqrt(len(dW)) + 1e-3)


def cosine(x, y):
    return np.sum(x * y) / np.linalg.norm(x) / np.linalg.norm(y)


def simulated_moves(moves, *model):
    ends = ref.gibbs_step(np.repeat(V, 4000, axis=0), *model, np.random.default_rng(1))
    tallies = [np.bincount(row, minlength=8) for row in ref.state_index(ends).reshape(8, -1)]
    return np.argmin(((moves - np.array(tallies) / 4000) ** 2).sum(axis=(1, 2)))


def swapped_moves(W, b, c):
    def chances(p, states):
        return np.prod(np.where(states == 0, p[:, None], 1 - p[:, None]), axis=2)

    H = ref.all_states(2)
    return chances(ref.sigmoid(V @ W + c), H) @ chances(ref.sigmoid(H @ W.T + b), V)


def replayed(v, start, *model):
    rng, chains, db = np.random.default_rng(1), np.tile(start, (10_000, 1)), []
    for _ in range(20):
        (_, slope, _), chains = ref.sml_gradient(v, chains, *model, 1, rng)
        db.append(slope)
    return np.array(db)


def followed(v, start, *model):
    law, T = np.all(start == V, axis=1) * 1.0, ref.gibbs_transition(*model)
    return np.array([v.mean(0) - ref.law_after(law, T, k) @ V for k in range(1, 21)])


def exact_db(v, _, *model):
    return ref.rbm_log_likelihood_gradient(v, *model)[1]


def log_ratio(W, b, c, b0):
    return ref.rbm_log_z(W, b, c) - np.log1p(np.exp(b0)).sum() - len(c) * np.log(2)


def against_a_long_run(log_w, *path):
    _, own = ref.ais(*path, np.linspace(0, 1, 31), 1000, np.random.default_rng(1))
    return np.argmin(np.abs(np.log(np.exp(log_w).mean(1) / np.exp(own).mean())))


def ranked(place):
    return lambda log_w, *_: np.argsort(np.exp(log_w).mean(1))[place]


def spreading(variances, eps):
    decay = (1 - eps / variances) ** (2 * np.arange(1, 16)[:, None])
    return (variances**2 / (variances - eps / 2) * (1 - decay))[:, None] * np.eye(2)


def simulated_spreading(covariances, variances, eps):
    rng, x, own = np.random.default_rng(1), np.zeros((50_000, 2)), []
    for _ in range(15):
        x = ref.langevin_step(x, lambda x: -x / variances, eps, rng)
        own.append(x.T @ x / len(x))
    return np.argmin(((covariances - own) ** 2).sum(axis=(1, 2, 3)))


SOUND = {
    "diagnose_langevin": {
        "simulated": simulated_spreading,
        "total error": least(lambda C, *s: np.abs(C - spreading(*s)).sum()),
        "threshold": first(lambda C, *s: np.allclose(C, spreading(*s), atol=0.02)),
    },
    "diagnose_gradients": {
        "length": least(lambda dW, *s: np.linalg.norm(dW.mean(0) - exact_dW(*s))),
        "total": least(lambda dW, *s: np.abs(dW.mean(0) - exact_dW(*s)).sum()),
        "threshold": first(lambda dW, *s: np.allclose(dW.mean(0), exact_dW(*s), atol=0.03)),
        "standard errors": least(lambda *args: standard_errors(*args).max()),
    },
    "diagnose_steps": {
        "simulated": simulated_moves,
        "total variation": least(lambda T, *m: np.abs(T - ref.gibbs_transition(*m)).sum(1).max()),
        "likelihood ratio": least(
            lambda T, *m: np.sum(T * np.log((T + 1e-12) / ref.gibbs_transition(*m)))
        ),
        "threshold": first(lambda T, *m: np.allclose(T, ref.gibbs_transition(*m), atol=0.01)),
    },
    "diagnose_sml": {
        "replayed": lambda db, *s: np.argmin(np.abs(db - replayed(*s)).mean(axis=(1, 2))),
        "exact": least(lambda db, *s: np.linalg.norm(db - followed(*s))),
        "threshold": first(lambda db, *s: np.allclose(db, followed(*s), atol=0.01)),
    },
    "diagnose_ais": {
        "a long run": against_a_long_run,
        "ratio": least(lambda w, *p: abs(np.exp(w - log_ratio(*p)).mean() - 1)),
        "threshold": first(lambda w, *p: abs(np.log(np.exp(w).mean()) - log_ratio(*p)) < 0.05),
    },
}

SLIPS = {
    "diagnose_gradients": {
        "single runs": least(lambda dW, *s: np.mean((dW - exact_dW(*s)) ** 2)),
        "signs kept": least(lambda dW, *s: np.max(exact_dW(*s) - dW.mean(0))),
        "entries ignored": least(lambda dW, *s: abs(dW[:, 0, 0].mean() - exact_dW(*s)[0, 0])),
        "held against one phase": least(
            lambda dW, v, *model: np.abs(dW.mean(0) - ref.rbm_log_z_gradient(*model)[0]).max()
        ),
    },
    "diagnose_steps": {
        "one start only": least(lambda T, *m: np.abs(T - ref.gibbs_transition(*m))[0].max()),
        "bits reversed": least(
            lambda T, *m: np.abs(T - ref.gibbs_transition(*m)[:, [0, 4, 2, 6, 1, 5, 3, 7]]).sum()
        ),
        "from and to swapped": least(lambda T, *m: np.sum((T.T - ref.gibbs_transition(*m)) ** 2)),
        "on and off swapped": least(lambda T, *m: np.abs(T - swapped_moves(*m)).max()),
    },
    "diagnose_sml": {"signs kept": least(lambda db, *s: np.max(db - followed(*s)))},
}
"""Flawed experiments that are recognised, under the cause that each must be given."""

SHALLOW = {
    "diagnose_langevin": {
        "nearest to p": least(lambda C, v, _: np.abs(C[-1] - np.diag(v)).sum()),
        "first call": least(lambda C, *s: np.abs(C - spreading(*s))[0].sum()),
        "last call": least(lambda C, *s: np.abs(C - spreading(*s))[-1].sum()),
        "variances": least(lambda C, *s: np.abs((C - spreading(*s)) * np.eye(2)).sum()),
        "consensus": consensus,
    },
    "diagnose_gradients": {
        "steadiest": least(lambda dW, *_: dW.std(0).sum()),
        "noisiest": least(lambda dW, *_: -dW.std(0).sum()),
        "grand mean": least(lambda dW, *s: abs(np.mean(dW - exact_dW(*s)))),
        "direction": least(lambda dW, *s: -cosine(dW.mean(0), exact_dW(*s))),
        "consensus": lambda dW, *_: consensus(dW.mean(1)),
        "first row": least(lambda dW, *s: np.abs(dW.mean(0) - exact_dW(*s))[0].max()),
        "last column": least(lambda dW, *s: np.abs(dW.mean(0) - exact_dW(*s))[:, -1].sum()),
    },
    "diagnose_steps": {
        "stationary": least(lambda T, *m: np.abs(ref.rbm_visible_law(*m) @ (T - np.eye(8))).sum()),
        "nearest to p": least(lambda T, *m: np.abs(T - ref.rbm_visible_law(*m)).sum()),
        "unit means": least(lambda T, *m: np.abs((T - ref.gibbs_transition(*m)) @ V).max()),
        "consensus": consensus,
    },
    "diagnose_sml": {
        "exact gradient": least(lambda db, *s: np.abs(db - exact_db(*s)).sum()),
        "ends exact": least(lambda db, *s: np.abs(db[-1] - exact_db(*s)).sum()),
        "first call": least(lambda db, *s: np.abs(db - followed(*s))[0].sum()),
        "last call": least(lambda db, *s: np.abs(db - followed(*s))[-1].sum()),
        "consensus": consensus,
    },
    "diagnose_ais": {
        "highest ESS": least(lambda w, *_: -ref.effective_sample_size(w)),
        "lowest ESS": least(lambda w, *_: ref.effective_sample_size(w)),
        "mean of the logs": least(lambda w, *p: abs(w.mean() - log_ratio(*p))),
        "median": least(lambda w, *p: abs(np.median(w) - log_ratio(*p))),
        "no Z0": least(lambda w, *p: abs(np.log(np.exp(w).mean()) - ref.rbm_log_z(*p[:3]))),
        **{f"place {place}": ranked(place) for place in range(9)},
    },
}
