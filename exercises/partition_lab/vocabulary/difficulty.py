"""How hard a model's Z is to estimate, read from its log-scores in a batch of contexts."""

from dataclasses import dataclass, fields

import numpy as np

from ..data import shipped

SHARES = (0.5, 0.9, 0.99)  # of a context's probability
DRAWS = (50, 500, 5000)  # words sampled for an estimate
_REPEATS = 40


@dataclass(frozen=True)
class Profile:
    """One model's measurements. The arrays have a last axis of contexts, or one for DRAWS."""

    name: str
    words: int
    time_share: float  # of a forward pass, spent on the scores and on Z
    weight_share: float  # of the parameters, in the output layer
    log_z: np.ndarray
    words_holding: np.ndarray  # for each of SHARES, the fewest words that hold it
    error_uniform: np.ndarray  # the mean of |estimate / Z - 1|
    error_fitted: np.ndarray  # the same, with the contexts' own mean p as the proposal


def profile(name: str, log_scores: np.ndarray, time_share: float, weight_share: float) -> Profile:
    """`log_scores` is (contexts, words)."""
    top = log_scores.max(axis=1, keepdims=True)
    p = np.exp(log_scores - top, dtype=np.float64)
    z = p.sum(axis=1, keepdims=True)
    p /= z
    held = (np.cumsum(np.sort(row)[::-1]) for row in p)
    words_holding = np.array([np.searchsorted(mass, SHARES) + 1 for mass in held]).T
    words, rng = p.shape[1], np.random.default_rng(0)
    errors = (_errors(p, q, rng) for q in (np.full(words, 1 / words), p.mean(axis=0)))
    log_z = (top + np.log(z))[:, 0]
    return Profile(name, words, time_share, weight_share, log_z, words_holding, *errors)


def real_models() -> list[Profile]:
    """The measurements that come with the lessons."""
    columns = shipped("real_vocabularies")
    rows = zip(*(columns[field.name] for field in fields(Profile)), strict=True)
    return [Profile(*(x.item() if x.ndim == 0 else x for x in row)) for row in rows]


def _errors(p: np.ndarray, q: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The mean of p / q over words drawn from q is the estimate of Z, divided by Z."""

    def error(draws: int) -> float:
        samples = rng.choice(len(q), size=(_REPEATS, draws), p=q)
        return float(np.mean([np.abs(np.mean(p[:, w] / q[w], axis=1) - 1) for w in samples]))

    return np.array([error(draws) for draws in DRAWS])
