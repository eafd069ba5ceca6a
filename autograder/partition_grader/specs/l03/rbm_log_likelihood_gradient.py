from collections.abc import Callable
from typing import Any

import partition_reference as ref
from partition_grader.spec import Exercise, Mistake
from partition_grader.specs.l03._models import GRADIENT, WITH_DATA, by_part
from partition_grader.specs.l03._wrong_phases import (
    TUPLES,
    Average,
    average,
    average_mistakes,
    combination_mistakes,
    equally,
    one_part_mistakes,
)
from partition_lab.engine.calls import Array
from partition_reference.rbm import phase_difference


def phases(v: Array, W: Array, b: Array, c: Array) -> tuple[Any, Any, int]:
    return ref.rbm_statistics(v, W, c), ref.rbm_log_z_gradient(W, b, c), len(v)


def built_on(way: Average) -> Callable[..., Any]:
    def answer(v: Array, W: Array, b: Array, c: Array) -> Any:
        negative = way(ref.all_states(len(b)), ref.rbm_visible_law(W, b, c), W, c)
        return phase_difference(equally(way, v, W, c), negative)

    return answer


def against(negative: Callable[..., Any]) -> Callable[..., Any]:
    return lambda v, W, b, c: phase_difference(ref.rbm_statistics(v, W, c), negative(v, W, b, c))


SPEC = Exercise(
    oracle=ref.rbm_log_likelihood_gradient,
    returns=GRADIENT,
    aspects=by_part(WITH_DATA, (1, 0.5, 0.5)),
    nudges=(
        "You have written both phases. Which function is which?",
        "Each phase is a tuple of three arrays, and tuples cannot be subtracted. Take them part "
        "by part.",
    ),
    mistakes=[
        *combination_mistakes(phases),
        *one_part_mistakes(phases),
        *average_mistakes(built_on),
        TUPLES,
        Mistake(
            "states weighted equally",
            against(lambda v, W, b, c: ref.rbm_statistics(ref.all_states(len(b)), W, c)),
            "Your negative phase counts every visible state the same. Does the model?",
        ),
        Mistake(
            "Z over the data",
            against(lambda v, W, b, c: average(v, ref.softmax(-ref.free_energy(v, W, b, c)), W, c)),
            "Your negative phase sees only the rows of the data. Which states does Z sum over?",
        ),
        Mistake(
            "b for c",
            lambda v, W, b, c: phase_difference(
                ref.rbm_statistics(v, W, b), ref.rbm_log_z_gradient(W, b, c)
            ),
            "Your positive phase gives the hidden units the visible biases. "
            "Which arguments does `rbm_statistics` take?",
        ),
        Mistake(
            "log Z for its gradient",
            against(lambda v, W, b, c: [ref.rbm_log_z(W, b, c)] * 3),
            "You subtract log Z itself from every entry. What is the negative phase?",
        ),
    ],
)
