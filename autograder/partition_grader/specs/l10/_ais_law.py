"""The exact law of AIS on a small RBM, which has finitely many paths of visible states."""

import numpy as np

import partition_reference as ref
from partition_grader.bounds import hoeffding, interval
from partition_grader.laws import INDEPENDENCE, exactly, mean_of
from partition_lab.engine.calls import Array
from partition_lab.engine.cases import Check
from partition_lab.engine.probes import SharesBelow, Ties, Value
from partition_reference.annealing import base_log_z, tempered

ROUNDING = 1e-4
"""How far a correct log-weight may be from its path's exact one. Even float32 stays within it."""
NEVER = 1e-16
"""If all other weights together have less chance than this, a weight counts as certain."""
LAW = "law"
"""The topic of the checks on the distribution of the log-weights."""


def atoms(W: Array, b: Array, c: Array, b0: Array, betas: Array) -> tuple[Array, Array]:
    """The log-weight of every path, in rising order, and its chance."""
    v = ref.all_states(len(b))
    scores = np.array([ref.tempered_log_score(v, W, b, c, b0, beta) for beta in betas])
    log_w, *gains = np.diff(scores, axis=0)
    p = ref.softmax(scores[0])
    for beta, gain in zip(betas[1:-1], gains, strict=True):  # each gain adds an axis to the paths
        p = p[..., None] * ref.gibbs_transition(*tempered(W, b, c, b0, beta))
        log_w = log_w[..., None] + gain
    order = np.argsort(log_w, axis=None)
    return log_w.ravel()[order], p.ravel()[order]


def ais_law(W: Array, b: Array, c: Array, b0: Array, betas: Array, n_runs: int) -> list[Check]:
    log_w, p = atoms(W, b, c, b0, betas)
    log_z0 = base_log_z(b0, len(c))
    usual = log_w[np.argmax(p)]
    if n_runs * p[np.abs(log_w - usual) > 1e-9].sum() < NEVER:
        known = {"log_w": np.full(n_runs, usual), "log_z": log_z0 + usual}
        return [exactly(part, value, 0, ROUNDING) for part, value in known.items()]
    cuts = _thresholds(log_w, p)
    lags = (1, n_runs // 2) if n_runs >= 100 else ()
    return [
        mean_of(SharesBelow("log_w", cuts), _below(log_w, p, cuts), n_runs, label=LAW),
        *(_ties(log_w, p, lag, n_runs) for lag in lags),
        _log_of_mean(log_z0 + log_w, p, n_runs),
    ]


def _below(log_w: Array, p: Array, cuts: Array) -> Array:
    return np.asarray(np.append(0, np.cumsum(p))[np.searchsorted(log_w, cuts)])


def _thresholds(log_w: Array, p: Array) -> Array:
    """Points in the gaps: on both sides of the likely atoms, and far out to tell mistakes apart."""
    likely = log_w[np.searchsorted(np.cumsum(p), (np.arange(16) + 0.5) / 16)]
    reach = 2.0 ** np.arange(-1, 5)
    cuts = np.r_[likely - 0.01, likely + 0.01, likely[0] - reach, likely[-1] + reach]
    cuts = np.unique(cuts.round(2))
    clear = np.searchsorted(log_w, cuts - ROUNDING) == np.searchsorted(log_w, cuts + ROUNDING)
    return np.asarray(cuts[clear])


def _ties(log_w: Array, p: Array, lag: int, n_runs: int) -> Check:
    """Rounding may decide whether two close atoms tie, so the interval covers both ways."""
    pairs = n_runs // (2 * lag) * lag
    least, likely, most = (
        p @ (_below(log_w, p, log_w + gap) - _below(log_w, p, log_w - gap))
        for gap in ROUNDING * np.array([1, 3, 5])
    )
    low, high = interval(least, pairs)[0], interval(most, pairs)[1]
    probe = Ties("log_w", lag, 3 * ROUNDING)
    return Check(probe, np.asarray(likely), low, high, hoeffding(pairs), INDEPENDENCE)


def _log_of_mean(log_z: Array, p: Array, n_runs: int) -> Check:
    """Each run's estimate of Z is bounded and has the right mean. The log keeps their order."""
    truth = ref.log_partition(np.log(p) + log_z)
    z = np.exp(log_z - truth)
    ends = np.clip(interval(1.0, n_runs, z[0], z[-1], p @ z**2 - 1), z[0], z[-1])
    low, high = truth + np.log(ends) + [-ROUNDING, ROUNDING]
    noise = float(max(truth - low, high - truth))
    return Check(Value("log_z"), np.asarray(truth), np.asarray(low), np.asarray(high), noise)
