import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args
from partition_grader.specs._diagnosis import Broken, Diagnosis, Run, once_a_setting, two_modes
from partition_lab.engine.calls import Array
from partition_reference.annealing import tempered

RUNS, STATES = 500, ref.all_states(3)
BETAS = np.linspace(0, 1, 4)


@once_a_setting
def links(W: Array, b: Array, c: Array, b0: Array) -> tuple[Array, dict[float, Array]]:
    """The log-scores at each beta, and the running sums of each beta's moves: (to, from)."""
    log_scores = np.array([ref.tempered_log_score(STATES, W, b, c, b0, t) for t in BETAS])
    sums = {t: ref.gibbs_transition(*tempered(W, b, c, b0, t)).T.cumsum(axis=0) for t in BETAS}
    return log_scores, sums


def annealer(moves: Array, finish: Run = lambda gains: gains.sum(axis=0)) -> Run:
    """It comes to each link by a Gibbs step at that link's beta in `moves`. Zero is a fresh start.

    `finish` makes the log-weights out of each link's gain.
    """

    def run(rng: Generator, *path: Array) -> Array:
        log_scores, sums = links(*path)
        at, gains = rng.choice(len(STATES), RUNS, p=ref.softmax(log_scores[0])), []
        for beta, gain in zip(moves, np.diff(log_scores, axis=0), strict=True):
            at = np.sum(rng.random(RUNS) > sums[beta][:-1].take(at, axis=1), axis=0)
            gains.append(gain[at])
        return finish(np.array(gains)).round(2)

    return run


def capped(gains: Array) -> Array:
    log_w = gains.sum(axis=0)
    return np.asarray(np.minimum(log_w, np.median(log_w)))


def setting(rng: Generator) -> Args:
    W, b, c = two_modes(rng, 2.5)
    return W, b + rng.normal(0, 1, 3).round(1), c, rng.normal(0, 0.7, 3).round(1)


def error(log_w: Array, W: Array, b: Array, c: Array, b0: Array) -> Array:
    log_ratio = ref.rbm_log_z(W, b, c) - ref.rbm_log_z(*tempered(W, b, c, b0, 0))
    return np.asarray(ref.log_partition(log_w) - np.log(log_w.shape[1]) - log_ratio)


TOO_HIGH = (
    ", which tends to raise its weights. Check both sides of your comparison. Does the exact "
    "number count both layers at both ends of the path? And which is unbiased for it, the mean of "
    "the weights or the mean of their logs?"
)
BROKEN = [
    Broken(
        "moves before it weighs",
        annealer(BETAS[1:]),
        "You trusted one that moves before it weighs" + TOO_HIGH,
    ),
    Broken(
        "moves at the target",
        annealer(np.array([0, 1, 1])),
        "You trusted one that makes every move at the target" + TOO_HIGH,
    ),
    Broken(
        "large weights capped",
        annealer(BETAS[:-1], capped),
        "You trusted one that caps its large weights, which makes them look steady. Does AIS "
        "promise that the weights agree, or something about their mean?",
    ),
    Broken(
        "last link left out",
        annealer(BETAS[:-1], lambda gains: gains[:-1].sum(axis=0)),
        "You trusted one that stops a link short of the target. What exact number do you hold "
        "the weights against, and does it count both layers at both ends of the path?",
    ),
    Broken(
        "links counted again",
        annealer(BETAS[:-1], lambda gains: np.cumsum(gains, axis=0).sum(axis=0)),
        "You trusted one that counts its early links more than once. Can the weights alone show "
        "a bug, with no exact number to hold them against?",
    ),
]
DIAGNOSIS = Diagnosis(error, setting, annealer(BETAS[:-1]), BROKEN, near=0.05, far=0.2)


def diagnose_ais(log_w: Array, W: Array, b: Array, c: Array, b0: Array) -> int:
    return DIAGNOSIS.find(log_w, W, b, c, b0)


SPEC = DIAGNOSIS.exercise(
    diagnose_ais,
    nudges=(
        "This model is small. Which number that AIS only estimates can you compute exactly?",
        "`tempered_log_score` on all the visible states gives log Z at either end of the path. "
        "Which end's do the log-weights leave out?",
        "Turn each suspect's log-weights into an estimate of log Z, as `ais` does, and compare.",
    ),
)
