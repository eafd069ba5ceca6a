from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs.l03._models import GRADIENT, by_part, rbm, repeating_rows, with_data
from partition_grader.specs.l03._wrong_phases import (
    TUPLES,
    Average,
    average_mistakes,
    combination_mistakes,
    equally,
    one_part_mistakes,
    scaled,
)
from partition_grader.strategies import bits, rbms_with_data
from partition_lab.engine.calls import Array
from partition_reference.rbm import phase_difference


@st.composite
def examples(draw: st.DrawFn) -> Args:
    v, W, b, c = draw(rbms_with_data())
    return v, draw(bits((draw(st.integers(1, 6)), len(b)))), W, c


def hard(rows: int, particles: int, visible: int, hidden: int) -> HardCase:
    def case(rng: np.random.Generator) -> Args:
        v, W, _, c = with_data(rows, rbm(visible, hidden))(rng)
        return v, repeating_rows(rng, particles, visible), W, c

    return case


def phases(v: Array, x: Array, W: Array, c: Array) -> tuple[Any, Any, int]:
    return ref.rbm_statistics(v, W, c), ref.rbm_statistics(x, W, c), len(v)


def summed(which: tuple[int, ...]) -> Callable[..., Any]:
    def answer(v: Array, x: Array, W: Array, c: Array) -> Any:
        totals: Any = (scaled(ref.rbm_statistics(rows, W, c), len(rows), which) for rows in (v, x))
        return phase_difference(*totals)

    return answer


def built_on(way: Average) -> Callable[..., Any]:
    return lambda v, x, W, c: phase_difference(equally(way, v, W, c), equally(way, x, W, c))


def against(negative: Callable[..., Any]) -> Callable[..., Any]:
    return lambda v, x, W, c: phase_difference(ref.rbm_statistics(v, W, c), negative(v, x, W, c))


def times(factor: Callable[[int, int], float]) -> Callable[..., Any]:
    """The negative phase is off by a factor, given the numbers of examples and of particles."""
    return against(
        lambda v, x, W, c: scaled(ref.rbm_statistics(x, W, c), factor(len(v), len(x)), (1, 1, 1))
    )


INPUTS = Inputs(
    examples(), 5, [hard(3, 5, 4, 2), hard(4, 4, 4, 4), hard(1, 4, 3, 2), hard(5, 2, 3, 4)]
)

SPEC = Exercise(
    oracle=ref.monte_carlo_gradient,
    returns=GRADIENT,
    aspects=by_part(INPUTS, (0.5, 0.5, 0.5)),
    nudges=(
        "Likely states turn up more often among the particles. Do they need weights as well?",
        "One function that you have written gives both phases, from different rows.",
    ),
    mistakes=[
        *combination_mistakes(phases),
        *one_part_mistakes(phases),
        *average_mistakes(built_on),
        TUPLES,
        Mistake(
            "divided by the data's rows",
            times(lambda rows, particles: particles / rows),
            "It is right only with as many particles as examples. What is each phase a mean over?",
        ),
        Mistake(
            "particles averaged twice",
            times(lambda rows, particles: 1 / particles),
            "Your negative phase shrinks as particles are added. Was it a mean already?",
        ),
        Mistake(
            "repeats ignored",
            against(lambda v, x, W, c: ref.rbm_statistics(np.unique(x, axis=0), W, c)),
            "A state that was drawn twice counts only once. How else would its probability show?",
        ),
        *(
            Mistake(
                "both phases summed",
                summed(which),
                "Some of your result grows with the number of rows. Is every part a mean?",
            )
            for which in ((1, 0, 0), (1, 1, 1))
        ),
        Mistake(
            "particles ignored",
            lambda v, x, W, c: ref.rbm_log_likelihood_gradient(v, W, np.zeros(len(W)), c),
            "Your result does not depend on `particles`. What should the negative phase average?",
        ),
        Mistake(
            "rows subtracted first",
            lambda v, x, W, c: ref.rbm_statistics((v.mean(0) - x.mean(0))[None], W, c),
            "You subtract the rows before you find the hidden means. Does each row get its own?",
        ),
    ],
)
