"""The exact law of the votes on log Z, found by listing every draw of the noise."""

from itertools import product

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.laws import exactly, mean_of
from partition_grader.spec import Args
from partition_grader.strategies import generators, normal, sizes
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check
from partition_lab.engine.probes import SharesBelow, Ties, Value

_BESIDE = 1e-4
_LIKELIEST = 8


def law(x: Rows, log_p_tilde: Array, log_z: float, q: Array, k: int) -> list[Check]:
    u = ref.nce_log_odds(log_p_tilde, log_z, np.log(q), k)
    noise = np.array(list(product(range(len(q)), repeat=k)))
    votes = ref.sigmoid(u)[noise].sum(1) - ref.sigmoid(-u)[x.distinct, None]  # (groups, draws)
    chances = q[noise].prod(1)
    mean, low, high = (np.tile(v, x.times) for v in (votes @ chances, votes.min(1), votes.max(1)))
    if np.ptp(u) < 1e-9:
        return [exactly("votes", mean)]
    if x.times == 1:  # too few for a distribution, but each must be possible for its own row
        return [mean_of(Value("votes"), mean, 1, low - _BESIDE, high + _BESIDE)]
    thresholds = _thresholds(votes, chances)
    below = [np.mean((votes < threshold) @ chances) for threshold in thresholds]
    checks = [mean_of(SharesBelow("votes", thresholds), below, len(x))]
    if len(votes) == k == 1 and np.diff(np.sort(votes)).min() > 2 * _BESIDE:
        # Two rounds then tie just when their noise is the same.
        for lag in (1, x.times // 2):
            checks.append(mean_of(Ties("votes", lag, _BESIDE), chances @ chances, x.times // 2))
    return checks


def _thresholds(votes: Array, chances: Array) -> Array:
    """Either side of the likeliest votes and evenly between, but never within rounding of one."""
    atoms, which = np.unique(votes.ravel().round(9), return_inverse=True)
    likeliest = atoms[np.argsort(-np.bincount(which, np.tile(chances, len(votes))))[:_LIKELIEST]]
    even = np.linspace(atoms[0] - 0.05, atoms[-1] + 0.05, 10)
    wanted = np.unique(np.concatenate([likeliest - _BESIDE, likeliest + _BESIDE, even]))
    return np.asarray(wanted[np.abs(wanted[:, None] - atoms).min(1) > _BESIDE / 10])


def played(
    x: list[int], q: list[float], u: list[float], k: int, times: int, rng: Generator
) -> Args:
    """Rounds whose log-odds are about u, with the outcomes renumbered."""
    order, log_z = rng.permutation(len(q)), round(rng.uniform(0.8, 1.6), 2)
    log_p_tilde = np.round(u + np.log(k * np.array(q)) + log_z + normal(rng, len(q), 0.1), 2)
    return Rows(np.argsort(order)[x], times), log_p_tilde[order], log_z, np.array(q)[order], k


def level(k: int, rng: Generator) -> Args:
    """All outcomes are alike, so the votes, right or wrong, do not depend on the draws."""
    log_z = round(rng.uniform(0.8, 1.2), 2)
    log_p_tilde = np.full(5, round(rng.uniform(0.1, 0.5), 2))
    return Rows(rng.integers(5, size=2), 1), log_p_tilde, log_z, np.full(5, 0.2), k


@st.composite
def few_rounds(draw: st.DrawFn) -> Args:
    (rows, n, k), rng = draw(sizes(4, 4, 3)), draw(generators)
    q = (1 + rng.multinomial(10 - n, np.full(n, 1 / n))) / 10
    u = normal(rng, n, 1).tolist()
    return played(rng.integers(n, size=rows).tolist(), q.tolist(), u, k, 1, rng)
