from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.spec import Args, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs.l03._models import GRADIENT, WITH_DATA, by_part
from partition_grader.specs.l03._wrong_phases import SOME_PARTS, average_mistakes, equally, scaled
from partition_grader.strategies import rbms_with_data
from partition_lab.engine.calls import Array


def without_b(args: Args) -> Args:
    v, W, _, c = args
    return v, W, c


def hard(case: HardCase) -> HardCase:
    return lambda rng: without_b(case(rng))


def hidden_of_mean(v: Array, W: Array, c: Array) -> Any:
    return ref.rbm_statistics(v.mean(0, keepdims=True), W, c)


INPUTS = Inputs(rbms_with_data().map(without_b), 5, [hard(case) for case in WITH_DATA.hard])

SPEC = Exercise(
    oracle=ref.rbm_statistics,
    returns=GRADIENT,
    aspects=by_part(INPUTS, (1, 0.5, 0.5)),
    nudges=(
        "Start with the hidden means, of shape (rows, hidden). Two parts are then plain averages.",
        "dW pairs every visible unit with every hidden unit, within each row. A matrix product "
        "that sums over the rows does all the pairs at once.",
    ),
    mistakes=[
        *average_mistakes(lambda way: lambda v, W, c: equally(way, v, W, c)),
        Mistake("flipped sign", lambda *args: [-part for part in ref.rbm_statistics(*args)]),
        *(
            Mistake(
                "sum for mean",
                lambda v, W, c, which=which: scaled(ref.rbm_statistics(v, W, c), len(v), which),
                "Some of your result grows with the number of rows. Is every part a mean?",
            )
            for which in SOME_PARTS
        ),
        *(
            Mistake(
                "divided by the wrong size",
                lambda v, W, c, axis=axis: scaled(
                    ref.rbm_statistics(v, W, c), len(v) / W.shape[axis], (1, 0, 0)
                ),
                "dW is divided by a number of units. What is it a mean over?",
            )
            for axis in (0, 1)
        ),
        Mistake(
            "hidden units reversed",
            lambda v, W, c: ref.rbm_statistics(v, -W, -c),
            "A large input turns your hidden units off. Which of the two values do you count?",
        ),
        Mistake(
            "rows averaged first",
            hidden_of_mean,
            "You average the rows before you find the hidden means. Does each row get its own?",
        ),
        Mistake(
            "repeats ignored",
            lambda v, W, c: ref.rbm_statistics(np.unique(v, axis=0), W, c),
            "A row that occurs twice counts only once. Should it pull no harder than the others?",
        ),
    ],
)
