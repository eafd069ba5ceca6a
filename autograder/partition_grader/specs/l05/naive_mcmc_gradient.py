import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.chains import GRADIENT, after, gradient_law, or_certain, soft_start
from partition_grader.chains.hard import DENSE_UNIFORM, HARD_UNIFORM, ladder
from partition_grader.spec import Exercise, Mistake
from partition_grader.specs._wrong_phases import DATA_HIDDENS, reading
from partition_grader.specs.l05._gradients import Begin, aspects, mistakes, started
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check

CERTAIN = [
    lambda rng: (*ladder(rng, 3, [1], source=True), 3),
    lambda rng: (*ladder(rng, 8, [0, 1, 1, 2, 5], source=True), 8),
]


def law(v: Rows, W: Array, b: Array, c: Array, k: int) -> list[Check]:
    uniform = np.full((1, 2 ** len(b)), 0.5 ** len(b))
    return gradient_law(v, after(uniform, W, b, c, k), len(v), W, c)


def coins(v: Array, rng: Generator) -> Array:
    return 1.0 * rng.integers(0, 2, v.shape)


def wrong_start(name: str, begin: Begin, hint: str) -> Mistake:
    return Mistake(name, started(begin, ref.sml_gradient), hint)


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
    mistakes=[
        *mistakes(coins),
        wrong_start(
            "start at the data",
            lambda v, rng: v,
            "Your chains start at the data. Where does this method start them?",
        ),
        wrong_start(
            "start at zero",
            lambda v, rng: np.zeros_like(v),
            "Your chains start with every unit off. Can your start ever hold a 1?",
        ),
        wrong_start(
            "start between 0 and 1",
            lambda v, rng: rng.random(v.shape),
            "Your chains start at fractions. Which values can a visible unit take?",
        ),
        *(
            wrong_start(
                "start at other values",
                begin,
                "Your chains start with values besides 0 and 1. Which can your start hold?",
            )
            for begin in (
                lambda v, rng: 2 * coins(v, rng) - 1,
                lambda v, rng: rng.integers(0, 3, v.shape),
            )
        ),
        Mistake(
            "chains never move",
            started(coins, reading(lambda r: r.minus(r.phase(r.path[0])))),
            "Your negative phase comes from the random start. Where do the Gibbs steps end up?",
        ),
        Mistake(DATA_HIDDENS[0], started(coins, DATA_HIDDENS[1]), DATA_HIDDENS[2]),
        Mistake(
            "data overwritten",
            started(coins, reading(lambda r: r.minus(r.phase(r.path[-1]), r.phase(r.path[0])))),
            "Your positive phase comes from the random start. Does `v` still hold the data?",
        ),
    ],
)
