from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.steps import NEGATED, ZERO, scaled, steps, table
from partition_grader.strategies import distinct_rows, normal, rbms_with_data
from partition_lab.engine.calls import Array
from partition_reference import sigmoid


def sized(rows: int, n: int, m: int) -> HardCase:
    def case(rng: Generator) -> Args:
        return distinct_rows(rng, rows, n), normal(rng, (n, m)), normal(rng, m)

    return case


INPUTS = Inputs(
    rbms_with_data().map(lambda model: (model[0], model[1], model[3])),
    hard=[sized(5, 4, 3), sized(3, 3, 3), sized(1, 2, 5), sized(2, 8, 1)],
)


@steps
def phase_statistics(v: Array, W: Array, c: Array) -> Any:
    inputs = v @ W + c
    h = sigmoid(inputs)
    mean_vh, mean_v, mean_h = v.T @ h / len(v), v.mean(0), h.mean(0)
    return mean_vh, mean_v, mean_h


# fmt: off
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
    mistakes=table(phase_statistics, [
        ("sum for mean", "result", lambda right, v: scaled(right, len(v)),
         "Your statistics grow with the number of rows. Are they sums or means?"),
        ("sum in the pairs", "mean_vh", lambda v, right: len(v) * right,
         "mean_vh grows with the number of rows. Does a matrix product sum them, or average?"),
        ("sum in the single units", "mean_v mean_h", lambda v, right: len(v) * right,
         "mean_v and mean_h grow with the number of rows. Are they sums or means?"),
        ("product of means", "mean_vh", lambda mean_v, mean_h: np.outer(mean_v, mean_h),
         "mean_vh misses which units are on together. Do you average before you multiply?"),
        ("divided by the units", "mean_vh", lambda right, v, W: right * len(v) / len(W),
         "mean_vh is divided by the number of visible units. Which axis of `v` counts the rows?"),
        ("wrong axis", "result", lambda mean_vh, v, h: (mean_vh, v.mean(1), h.mean(1)),
         "You get one mean for each row, not for each unit. Which axis should disappear?"),
        ("sigmoid of the mean row", "mean_h", lambda inputs: sigmoid(inputs.mean(0)),
         "mean_h is that of one average row. Is the sigmoid of a mean the mean of the sigmoids?"),
        ("bias missing", "c", ZERO,
         "Your result does not depend on `c`. What makes up the input of a hidden unit?"),
        ("threshold at 0.5", "h", lambda h: 1.0 * (h > 0.5),
         "Each hidden unit takes its likelier value. What is its mean?"),
        ("no sigmoid", "h", lambda inputs: inputs,
         "The hidden units' inputs stand in for their means. What turns one into the other?"),
        ("probability of off", "inputs", NEGATED,
         "A large input turns your hidden units off. Which of the two values do you count?"),
    ]),
)
