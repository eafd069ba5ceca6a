import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args
from partition_grader.specs._diagnosis import (
    ENTRIES_IGNORED,
    SIGNS_KEPT,
    Broken,
    Diagnosis,
    Run,
    Slip,
    once_a_setting,
    two_modes,
)
from partition_lab.engine.calls import Array

RUNS, STATES = 100, ref.all_states(3)


@once_a_setting
def phases(v: Array, W: Array, b: Array, c: Array) -> tuple[Array, Array, Array]:
    """The positive phase of dW, what each state adds to the negative one, and its chance."""
    terms = STATES[:, :, None] * ref.hidden_probabilities(STATES, W, c)[:, None]
    return ref.rbm_statistics(v, W, c)[0], terms, ref.rbm_visible_law(W, b, c)


def estimator(particles: int, bend: Run = lambda p: p, finish: Run = lambda dW: dW) -> Run:
    """It draws its particles from `bend(p)`, and returns `finish(dW)`."""

    def run(rng: Generator, *setting: Array) -> Array:
        positive, terms, p = phases(*setting)
        shares = rng.multinomial(particles, ref.normalize(bend(p)), RUNS) / particles
        return finish(positive - np.tensordot(shares, terms, 1)).round(2)

    return run


def one_entry_off(rng: Generator, v: Array, W: Array, b: Array, c: Array) -> Array:
    """Which entry it is depends on the model, so an experiment has to read them all."""
    entry = np.outer(b == b.max(), c == c.max())
    return estimator(400, finish=lambda dW: dW + 0.12 * entry)(rng, v, W, b, c)


def independent(p: Array) -> Array:
    return np.asarray(np.prod(np.where(STATES == 1, p @ STATES, 1 - p @ STATES), axis=1))


def setting(rng: Generator) -> Args:
    return STATES[rng.integers(8, size=3)], *two_modes(rng, 5)


def bias(estimates: Array, v: Array, W: Array, b: Array, c: Array) -> Array:
    return np.asarray(estimates.mean(axis=1) - ref.rbm_log_likelihood_gradient(v, W, b, c)[0])


BROKEN = [
    Broken(
        "likely states favoured",
        estimator(400, bend=lambda p: p**3),
        "You trusted one whose particles crowd into the likeliest states. It uses many, so its "
        "runs agree closely. Which kind of error do more runs remove, and which do they not?",
    ),
    Broken(
        "independent units",
        estimator(400, bend=independent),
        "You trusted one that draws each unit by itself. It uses many particles, so single runs "
        "can beat the sound one's. Is a sound estimator close every time, or right on average?",
    ),
    Broken(
        "uniform particles",
        estimator(10, bend=np.ones_like),
        "You trusted one whose particles are fair coins, whatever the model. What do you hold "
        "the estimates against, and does it depend on all of W, b and c?",
    ),
    Broken(
        "hidden units swapped",
        estimator(10, finish=lambda dW: dW[..., ::-1]),
        "You trusted one that has the right numbers in the wrong columns. Could errors of "
        "opposite signs, in different entries, cancel in what you measure?",
    ),
    Broken(
        "too long",
        estimator(100, finish=lambda dW: 1.5 * dW),
        "You trusted one whose gradient has the right direction and the wrong length. Does your "
        "experiment see both?",
    ),
    Broken(
        "one entry off",
        one_entry_off,
        "You trusted one that is right in most entries of `dW`. It uses many particles, so its "
        "runs agree closely. Would a bias in any single entry show in what you measure?",
    ),
]


def single_runs(order: float) -> Slip:
    def measure(errors: Array, dW: Array, *_: Array) -> Array:
        return np.asarray(np.linalg.norm((dW - dW.mean(0) + errors).ravel(), order))

    hint = (
        "You name the same suspects as an experiment that asks how close single runs come. That "
        "favours a suspect that uses many particles. Is a sound estimator close every time, or "
        "right on average?"
    )
    return Slip("single runs", measure, hint)


SLIPS = [
    *map(single_runs, (1, 2, np.inf)),
    *SIGNS_KEPT,
    *ENTRIES_IGNORED,
    Slip(
        "held against one phase",
        lambda _, dW, v, *model: np.abs(dW.mean(0) - ref.rbm_log_z_gradient(*model)[0]).max(),
        "You name the same suspects as an experiment that holds them against the gradient of "
        "log Z. Of what are they estimates?",
    ),
]
DIAGNOSIS = Diagnosis(bias, setting, estimator(10), BROKEN, near=0.03, far=0.1, slips=SLIPS)


def diagnose_gradients(estimates: Array, v: Array, W: Array, b: Array, c: Array) -> int:
    return DIAGNOSIS.find(estimates, v, W, b, c)


SPEC = DIAGNOSIS.exercise(
    diagnose_gradients,
    nudges=(
        "This model is small. What can you compute exactly, to hold the suspects against?",
        "A sound estimator with few particles is far off in every single run. What is it that "
        "equals the exact gradient?",
        "Deal with the runs first, and take sizes of errors only afterwards. Then find one number "
        "for each suspect, in which no two entries can cancel.",
    ),
)
