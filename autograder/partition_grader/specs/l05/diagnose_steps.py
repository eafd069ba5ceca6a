from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args
from partition_grader.specs._diagnosis import (
    ENTRIES_IGNORED,
    Broken,
    Diagnosis,
    Run,
    Setting,
    Slip,
    once_a_setting,
    two_modes,
)
from partition_lab.engine.calls import Array

CHAINS, V, H = 100_000, ref.all_states(3), ref.all_states(2)
true_step = once_a_setting(ref.gibbs_transition)


def tallied(transition: Callable[..., Array]) -> Run:
    def run(rng: Generator, W: Array, b: Array, c: Array) -> Array:
        return rng.multinomial(CHAINS, transition(W, b, c)) / CHAINS

    return run


def coins(p: Array, states: Array = V) -> Array:
    """The chance of each state, for each row of independent coins."""
    return np.asarray(np.prod(np.where(states == 1, p[:, None], 1 - p[:, None]), axis=2))


def hidden_means(W: Array, b: Array, c: Array) -> Array:
    return coins(ref.visible_probabilities(ref.hidden_probabilities(V, W, c), W, b))


def hidden_for_each_unit(W: Array, b: Array, c: Array) -> Array:
    return coins(true_step(W, b, c) @ V)


def one_uniform(W: Array, b: Array, c: Array) -> Array:
    """A state comes up if the number is below its on units' chances, and above the others'."""
    p = ref.visible_probabilities(H, W, b)[:, None]
    down = np.where(V == 1, p, 1).min(axis=2) - np.where(V == 0, p, 0).max(axis=2)
    return np.asarray(coins(ref.hidden_probabilities(V, W, c), H) @ np.maximum(down, 0))


def setting(rng: Generator) -> Args:
    W, b, c = two_modes(rng, 4)
    c[0] += rng.choice([-2, 2])  # so that some state leaves this unit in doubt
    return W, b, c


def error(moves: Array, W: Array, b: Array, c: Array) -> Array:
    return np.asarray(moves - true_step(W, b, c))


STATIONARY = " It leaves p(v) as it is. Is the Gibbs step the only move that does?"
MEANS = (
    " Each unit by itself is on as often as it should be. Does your experiment see which units "
    "are on together?"
)
BROKEN = [
    Broken(
        "hidden means passed on",
        tallied(hidden_means),
        "You trusted one that passes p(h | v) down in place of a drawn h. Does the step that you "
        "compare with go through every hidden state, each with its chance?",
    ),
    Broken(
        "five steps",
        tallied(lambda *model: np.linalg.matrix_power(true_step(*model), 5)),
        "You trusted one that takes five steps in a call." + STATIONARY,
    ),
    Broken(
        "half of the rows left behind",
        tallied(lambda *model: (np.eye(8) + true_step(*model)) / 2),
        "You trusted one that moves only half of its chains." + STATIONARY,
    ),
    Broken(
        "a hidden draw for each visible unit",
        tallied(hidden_for_each_unit),
        "You trusted one that draws h afresh for each visible unit." + MEANS,
    ),
    Broken(
        "one uniform number a row",
        tallied(one_uniform),
        "You trusted one whose visible units share one random number." + MEANS,
    ),
]


def on_and_off_swapped(W: Array, b: Array, c: Array) -> Array:
    up = coins(1 - ref.hidden_probabilities(V, W, c), H)
    return np.asarray(up @ coins(1 - ref.visible_probabilities(H, W, b)))


def lopsided(rng: Generator) -> Args:
    """In the usual models, swapping on and off in both halves of a step nearly cancels."""
    W, b, c = setting(rng)
    return W, (b + rng.choice([-1, 1], 3)).round(1), c


def misread(name: str, wrong: Run, hint: str, own: Setting | None = None) -> list[Slip]:
    """The suspects are held against a `wrong` table, by the total, length or worst error."""

    def measure(order: float, _: Array, moves: Array, *model: Array) -> Array:
        return np.asarray(np.linalg.norm((moves - wrong(*model)).ravel(), order))

    return [Slip(name, partial(measure, order), hint, own) for order in (1, 2, np.inf)]


SLIPS = [
    *ENTRIES_IGNORED,
    Slip(
        "one start only",
        lambda errors, *_: np.abs(errors[0]).max(),
        "You name the same suspects as an experiment that starts every chain with all units off. "
        "Must a bug show from that state?",
    ),
    *misread(
        "bits reversed",
        lambda *model: true_step(*model)[:, ref.state_index(V[:, ::-1])],
        "You name the same suspects as an experiment that numbers the states from the wrong end. "
        "Which row of `all_states(3)` is [1, 0, 0]?",
    ),
    *misread(
        "from and to swapped",
        lambda *model: true_step(*model).T,
        "You name the same suspects as an experiment whose table is transposed. In yours, is it "
        "the rows that sum to 1?",
    ),
    *misread(
        "on and off swapped",
        on_and_off_swapped,
        "You name the same suspects as an experiment that gives each unit the chance of its other "
        "value. In the chance of a state, which units have the factor p, and which 1 - p?",
        lopsided,
    ),
]
DIAGNOSIS = Diagnosis(error, setting, tallied(true_step), BROKEN, near=0.01, far=0.15, slips=SLIPS)


def diagnose_steps(moves: Array, W: Array, b: Array, c: Array) -> int:
    return DIAGNOSIS.find(moves, W, b, c)


SPEC = DIAGNOSIS.exercise(
    diagnose_steps,
    nudges=(
        "Each suspect's table is a transition matrix. What would that of a true Gibbs step be?",
        "Your own `gibbs_step` is sound. Start many chains in one state: which row of the table "
        "does their tally give you? Or work exactly: a move goes through some hidden state, and "
        "its two halves each have a chance.",
        "A row of 0s and 1s, read as a binary number, is its index in `all_states`. Compare whole "
        "tables, in such a way that no two errors can cancel.",
    ),
)
