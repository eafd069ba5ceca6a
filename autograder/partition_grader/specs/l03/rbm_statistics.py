from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.chains import GRADIENT
from partition_grader.spec import Args, Exercise, HardCase, Inputs
from partition_grader.specs.l03._averages import AVERAGE_ROWS, equally, in_some_parts
from partition_grader.specs.l03._models import WITH_DATA, by_part
from partition_grader.steps import NEGATED, table
from partition_grader.strategies import rbms_with_data
from partition_lab.engine.calls import Array


def without_b(args: Args) -> Args:
    v, W, _, c = args
    return v, W, c


def hard(case: HardCase) -> HardCase:
    return lambda rng: without_b(case(rng))


INPUTS = Inputs(rbms_with_data().map(without_b), 5, [hard(case) for case in WITH_DATA.hard])


def rbm_statistics(v: Array, W: Array, c: Array) -> Any:
    return equally(v, W, c)


# fmt: off
SPEC = Exercise(
    oracle=ref.rbm_statistics,
    returns=GRADIENT,
    aspects=by_part(INPUTS, (1, 0.5, 0.5)),
    nudges=(
        "Differentiate your own -F(v). Which of its terms hold b_i, which c_j, and which W_ij?",
        "A hidden unit's term is the log Z of a coin, so its slope in the unit's input is the "
        "unit's mean. How does that input move with c_j, and with W_ij?",
        "dW pairs every visible unit with every hidden unit, within each row. "
        "A matrix product that sums over the rows does all the pairs at once.",
    ),
    mistakes=table(rbm_statistics, [
        *AVERAGE_ROWS,
        ("flipped sign", "average", NEGATED,
         "Your result is right but for the sign. Which sign does the exercise ask for?"),
        ("rows averaged first", "v", lambda v: v.mean(0, keepdims=True),
         "You average the rows before you find the hidden means. Does each row get its own?"),
        ("repeats ignored", "v", lambda v: np.unique(v, axis=0),
         "A row that occurs twice counts only once. Should it pull no harder than the others?"),
        ("sum for mean", "average", in_some_parts(lambda given: len(given.v)),
         "Some of your result grows with the number of rows. Is every part a mean?"),
        ("divided by the wrong size", "mean_vh",
         [lambda right, v, W: right * len(v) / len(W), lambda right, v, c: right * len(v) / len(c)],
         "dW is divided by a number of units. What is it a mean over?"),
    ]),
)
