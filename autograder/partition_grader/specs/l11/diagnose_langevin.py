from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from partition_grader.spec import Args
from partition_grader.specs._diagnosis import Broken, Diagnosis, Run
from partition_lab.engine.calls import Array

CHAINS, CALLS = 1_000_000, 15


def stand_ins(rng: Generator) -> Array:
    """Noise (calls, rows, 2) for a few rows, whose sums of products have the law of the means of
    products over all the chains (Bartlett's decomposition). A linear step keeps that so."""
    n = 2 * CALLS
    lengths = np.sqrt(rng.chisquare(CHAINS - np.arange(n)))
    factor = np.triu(rng.standard_normal((n, n)), 1) + np.diag(lengths)
    return np.asarray(factor.reshape(n, CALLS, 2).swapaxes(0, 1) / CHAINS**0.5)


def run(size: float = 1, steps: int = 1, noise: Callable[[Array], Array] = np.asarray) -> Run:
    """Each call takes `steps` steps of `size` times eps, which add up to one Gaussian move."""

    def covariances(rng: Generator, variances: Array, eps: Array) -> Array:
        a = 1 - size * eps / variances
        spread = np.sqrt(2 * size * eps * (1 - a ** (2 * steps)) / (1 - a**2))
        path = [np.zeros(2)]
        for z in noise(stand_ins(rng)):
            path.append(a**steps * path[-1] + spread * z)
        return np.einsum("tri,trj->tij", path[1:], path[1:]).round(4)

    return covariances


def setting(rng: Generator) -> Args:
    variances = rng.permutation([rng.uniform(0.45, 0.7), rng.uniform(1.4, 1.8)]).round(2)
    return variances, rng.integers(38, 50) / 100


def error(covariances: Array, variances: Array, eps: Array) -> Array:
    kept = (1 - eps / variances) ** 2
    exact = 2 * eps * np.cumsum(kept ** np.arange(CALLS)[:, None], axis=0)
    return np.asarray(covariances - exact[:, :, None] * np.eye(2))


NEARER = (
    " It ends nearer to p than a true step does. Do you compare with a true step of this size, "
    "with all its noise and its bias?"
)
BROKEN = [
    Broken("half the step size", run(size=0.5), "You trusted one that halves eps." + NEARER),
    Broken(
        "many small steps",
        run(size=0.01, steps=100),
        "You trusted one that splits its step into a hundred small ones." + NEARER,
    ),
    Broken(
        "two steps",
        run(steps=2),
        "You trusted one that takes two steps in a call. It settles where a true step does, only "
        "sooner. Do you compare each call with where a true step would be by then?",
    ),
    Broken(
        "noise shared by coordinates",
        run(noise=lambda z: z[:, :, :1]),
        "You trusted one that gives both coordinates the same noise. Each by itself spreads as it "
        "should. Does your experiment look off the diagonal?",
    ),
    Broken(
        "the same noise in every call",
        run(noise=lambda z: z[[0] * CALLS]),
        "You trusted one that sets its seed in every call, so that only its first call is right. "
        "Does your experiment look at the later ones?",
    ),
]
DIAGNOSIS = Diagnosis(error, setting, run(), BROKEN, near=0.02, far=0.3)


def diagnose_langevin(covariances: Array, variances: Array, eps: Array) -> int:
    return DIAGNOSIS.find(covariances, variances, eps)


SPEC = DIAGNOSIS.exercise(
    diagnose_langevin,
    nudges=(
        "A true Langevin step is biased, so p itself is the wrong thing to compare with. What "
        "would the table of a true step be?",
        "Your own `langevin_step` is sound. Or follow each coordinate's variance from call to "
        "call, as you did for `settled_variance`. What should two coordinates' covariance be?",
        "Compare every entry after every call, in such a way that no two errors can cancel.",
    ),
)
