from collections.abc import Callable

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.strategies import distinct_rows, normal, rbms_with_data
from partition_lab.engine.calls import Array


def sized(rows: int, n: int, m: int) -> HardCase:
    def case(rng: Generator) -> Args:
        return distinct_rows(rng, rows, n), normal(rng, (n, m)), normal(rng, m)

    return case


def wrong(name: str, means: Callable[[Array, Array], tuple[Array, ...]], hint: str) -> Mistake:
    return Mistake(name, lambda v, W, c: means(v, ref.hidden_probabilities(v, W, c)), hint)


def right(v: Array, h: Array) -> tuple[Array, ...]:
    return v.T @ h / len(v), v.mean(0), h.mean(0)


INPUTS = Inputs(
    rbms_with_data().map(lambda model: (model[0], model[1], model[3])),
    hard=[sized(5, 4, 3), sized(3, 3, 3), sized(1, 2, 5), sized(2, 8, 1)],
)

SPEC = Exercise(
    oracle=ref.phase_statistics,
    returns=("mean_vh", "mean_v", "mean_h"),
    aspects=[
        Aspect("pairs", 1, INPUTS, only=["mean_vh"]),
        Aspect("single units", 0.5, INPUTS, only=["mean_v", "mean_h"]),
    ],
    nudges=(
        "Start from p(h | v) for every row. Each row then gives a (visible, hidden) table.",
        "A matrix product can sum those tables over the rows. What turns the sum into a mean?",
    ),
    mistakes=[
        wrong(
            "sum for mean",
            lambda v, h: (v.T @ h, v.sum(0), h.sum(0)),
            "Your statistics grow with the number of rows. Are they sums or means?",
        ),
        wrong(
            "sum in the pairs",
            lambda v, h: (v.T @ h, v.mean(0), h.mean(0)),
            "mean_vh grows with the number of rows. Does a matrix product sum them, or average?",
        ),
        wrong(
            "sum in the single units",
            lambda v, h: (v.T @ h / len(v), v.sum(0), h.sum(0)),
            "mean_v and mean_h grow with the number of rows. Are they sums or means?",
        ),
        wrong(
            "product of means",
            lambda v, h: (np.outer(v.mean(0), h.mean(0)), v.mean(0), h.mean(0)),
            "mean_vh misses which units are on together. Do you average before you multiply?",
        ),
        wrong(
            "divided by the units",
            lambda v, h: (v.T @ h / v.shape[1], v.mean(0), h.mean(0)),
            "mean_vh is divided by the number of visible units. Which axis of `v` counts the rows?",
        ),
        wrong(
            "wrong axis",
            lambda v, h: (v.T @ h / len(v), v.mean(1), h.mean(1)),
            "You get one mean for each row, not for each unit. Which axis should disappear?",
        ),
        wrong(
            "threshold at 0.5",
            lambda v, h: right(v, 1.0 * (h > 0.5)),
            "Each hidden unit takes its likelier value. What is its mean?",
        ),
        Mistake(
            "bias missing",
            lambda v, W, c: right(v, ref.sigmoid(v @ W)),
            "Your result does not depend on `c`. What makes up the input of a hidden unit?",
        ),
        Mistake(
            "sigmoid of the mean row",
            lambda v, W, c: (*ref.phase_statistics(v, W, c)[:2], ref.sigmoid(v.mean(0) @ W + c)),
            "mean_h is that of one average row. Is the sigmoid of a mean the mean of the sigmoids?",
        ),
        Mistake(
            "no sigmoid",
            lambda v, W, c: right(v, v @ W + c),
            "The hidden units' inputs stand in for their means. What turns one into the other?",
        ),
    ],
)
