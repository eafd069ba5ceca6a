from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.chains import GRADIENT, after, gradient_law, or_certain, soft_start
from partition_grader.chains.hard import DENSE_UNIFORM, HARD_UNIFORM, ladder
from partition_grader.spec import Exercise
from partition_grader.specs._phases import AWAY_ROWS, GRADIENT_ROWS, hidden_means, phase, sml
from partition_grader.specs.l05._gradients import aspects
from partition_grader.steps import ZERO, table, without
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check

CERTAIN = [
    lambda rng: (*ladder(rng, 3, [1], source=True), 3),
    lambda rng: (*ladder(rng, 8, [0, 1, 1, 2, 5], source=True), 8),
]


def law(v: Rows, W: Array, b: Array, c: Array, k: int) -> list[Check]:
    uniform = np.full((1, 2 ** len(b)), 0.5 ** len(b))
    return gradient_law(v, after(uniform, W, b, c, k), len(v), W, c)


def naive_mcmc_gradient(v: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Any:
    return sml(v, 1.0 * rng.integers(0, 2, v.shape), W, b, c, k, rng)[0]


# fmt: off
SPEC = Exercise(
    oracle=ref.naive_mcmc_gradient,
    returns=GRADIENT,
    law=or_certain(ref.naive_mcmc_gradient, GRADIENT, law),
    replay=lambda rng: (*soft_start(rng), 1),
    aspects=aspects(HARD_UNIFORM, DENSE_UNIFORM, CERTAIN),
    nudges=(
        "There are three jobs: start the chains, move them k times, and compare two phases.",
        "The start has the shape of `v`, but none of its values: each entry is a fair coin.",
    ),
    mistakes=table(naive_mcmc_gradient, [
        *GRADIENT_ROWS,
        *without(AWAY_ROWS, "negative phase before the move"),
        ("start at the data", "start", lambda v: v,
         "Your chains start at the data. Where does this method start them?"),
        ("start at zero", "start", ZERO,
         "Your chains start with every unit off. Can your start ever hold a 1?"),
        ("start between 0 and 1", "start", lambda rng, v: rng.random(v.shape),
         "Your chains start at fractions. Which values can a visible unit take?"),
        ("start at other values", "start",
         [lambda start: 2 * start - 1, lambda rng, v: rng.integers(0, 3, v.shape)],
         "Your chains start with values besides 0 and 1. Which can your start hold?"),
        ("chains never move", "fantasies", lambda start: start,
         "Your negative phase comes from the random start. Where do the Gibbs steps end up?"),
        ("data overwritten", "positive",
         lambda start, W, c: phase(start, hidden_means(start, W, c)),
         "Your positive phase comes from the random start. Does `v` still hold the data?"),
    ]),
)
