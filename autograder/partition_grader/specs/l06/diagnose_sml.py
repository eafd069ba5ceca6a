from itertools import accumulate

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args
from partition_grader.specs._diagnosis import (
    SIGNS_KEPT,
    Broken,
    Diagnosis,
    Run,
    once_a_setting,
    two_modes,
)
from partition_lab.engine.calls import Array

CHAINS, STATES = 1_000_000, ref.all_states(3)
CALLS = np.arange(1, 21)


@once_a_setting
def means_after(*model: Array) -> Array:
    """The mean state after each number of steps from each state: (steps, states, visible)."""
    T = ref.gibbs_transition(*model)
    return np.array([*accumulate(range(5 * len(CALLS)), lambda x, _: T @ x, initial=STATES)])


def chain_means(rows: Array, steps: Array, *model: Array) -> Array:
    """The mean state of chains that began at `rows`, after each number of steps."""
    return np.asarray(means_after(*model)[steps][:, ref.state_index(rows)].mean(axis=1))


def sampled(means: Run) -> Run:
    def run(rng: Generator, v: Array, start: Array, *model: Array) -> Array:
        shares = rng.binomial(CHAINS, means(v, start[None], *model)) / CHAINS
        return np.asarray(v.mean(axis=0) - shares)

    return run


def after(steps: Array) -> Run:
    """Each call's negative phase comes from chains that are so many steps from their start."""
    return sampled(lambda v, start, *model: chain_means(start, steps, *model).clip(0, 1))


def never_drawn(v: Array, start: Array, W: Array, b: Array, c: Array) -> Array:
    means = [start]
    for _ in CALLS:
        means.append(ref.visible_probabilities(ref.hidden_probabilities(means[-1], W, c), W, b))
    return np.vstack(means[1:])


def setting(rng: Generator) -> Args:
    """Its chains burn in before the last call, so a look at that one alone cannot decide."""
    while True:
        model = two_modes(rng, 3)
        if np.sort(np.abs(np.linalg.eigvals(ref.gibbs_transition(*model))))[-2] < 0.65:
            return STATES[rng.integers(8, size=4)], STATES[rng.integers(8)], *model


def error(db: Array, v: Array, start: Array, W: Array, b: Array, c: Array) -> Array:
    return np.asarray(db - (v.mean(axis=0) - chain_means(start[None], CALLS, W, b, c)))


BROKEN = [
    Broken(
        "restarts at the data",
        sampled(lambda v, start, *model: chain_means(v, np.ones_like(CALLS), *model)),
        "You trusted one that restarts its chains at the data, which is CD. Where do sound chains "
        "begin, and should their gradient be the same in every call?",
    ),
    Broken(
        "returns the old chains",
        after(np.ones_like(CALLS)),
        "You trusted one that moves its chains and returns the old ones, so only its first call "
        "is right. Do the chains in your experiment carry on from call to call?",
    ),
    Broken(
        "negative phase before the move",
        after(CALLS - 1),
        "You trusted one that takes its negative phase before it moves the chains, and so is one "
        "step behind. Do you look at the early calls, and how far has a chain come by the first?",
    ),
    Broken(
        "five steps a call",
        after(5 * CALLS),
        "You trusted one that takes five steps a call, and so nears the exact gradient sooner. "
        "Only the early calls give it away. Do you hold each of them against chains that began at "
        "`start`, and have come just as far as sound ones?",
    ),
    Broken(
        "nothing drawn",
        sampled(never_drawn),
        "You trusted one whose chains hold probabilities and never draw. Does the chain that you "
        "compare with draw both of its layers?",
    ),
]
DIAGNOSIS = Diagnosis(error, setting, after(CALLS), BROKEN, near=0.01, far=0.1, slips=SIGNS_KEPT)


def diagnose_sml(db: Array, v: Array, start: Array, W: Array, b: Array, c: Array) -> int:
    return DIAGNOSIS.find(db, v, start, W, b, c)


SPEC = DIAGNOSIS.exercise(
    diagnose_sml,
    nudges=(
        "With the model frozen, how many Gibbs steps from `start` are sound chains when the first "
        "call takes its negative phase? And the last?",
        "You have a sound implementation of your own. Can you put it through the same trial?",
        "`np.tile(start, (10_000, 1))` makes the chains. Compare every call and every unit, in "
        "such a way that no two errors can cancel.",
    ),
)
