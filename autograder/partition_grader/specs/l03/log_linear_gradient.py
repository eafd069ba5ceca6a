import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs.l03._models import log_linear, log_linear_models
from partition_grader.specs.l03._wrong_phases import combination_mistakes
from partition_grader.strategies import generators
from partition_lab.engine.calls import Array


@st.composite
def examples(draw: st.DrawFn) -> Args:
    theta, features = draw(log_linear_models())
    return theta, features, draw(generators).integers(len(features), size=draw(st.integers(1, 7)))


def seeing(data: list[int], states: int, d: int) -> HardCase:
    return lambda rng: (*log_linear(states, d)(rng), np.array(data))


def repeats_ignored(theta: Array, features: Array, data: Array) -> Array:
    return np.asarray(
        features[np.unique(data)].sum(0) / len(data) - ref.log_z_gradient(theta, features)
    )


HARD = [
    seeing([2, 0], 4, 3),
    seeing([1, 1, 2], 3, 3),
    seeing([3, 0, 3, 1, 3], 4, 2),
    seeing([1], 2, 1),
]

SPEC = Exercise(
    oracle=ref.log_linear_gradient,
    returns="gradient",
    aspects=[Aspect("values", 2, Inputs(examples(), 6, HARD))],
    nudges=(
        "Both phases are averages of the rows of `features`. Which one have you written already?",
        "`features[data]` has one row for each example, repeats included.",
    ),
    mistakes=[
        *combination_mistakes(
            lambda theta, f, data: (f[data].mean(0), ref.log_z_gradient(theta, f), len(data))
        ),
        *(
            Mistake(
                "repeats ignored",
                answer,
                "A state that occurs several times in the data counts only once. "
                "Should it pull no harder than a state seen once?",
            )
            for answer in (
                repeats_ignored,
                lambda theta, f, data: ref.log_linear_gradient(theta, f, np.unique(data)),
            )
        ),
        Mistake(
            "data ignored",
            lambda theta, f, data: f.mean(0) - ref.log_z_gradient(theta, f),
            "Your positive phase covers every state equally. Which states were observed?",
        ),
        Mistake(
            "Z over the data",
            lambda theta, f, data: f[data].mean(0) - ref.log_z_gradient(theta, f[data]),
            "Your negative phase sees only the states in the data. Which states does Z sum over?",
        ),
        Mistake(
            "model ignored",
            lambda theta, f, data: f[data].mean(0) - f.mean(0),
            "Your result does not depend on `theta`. How does the negative phase weight states?",
        ),
        Mistake(
            "no axis",
            lambda theta, f, data: f[data].mean() - ref.log_z_gradient(theta, f),
            "Your positive phase is the same for every feature. Along which axis do you average?",
        ),
        Mistake(
            "divided by the states",
            lambda theta, f, data: f[data].sum(0) / len(f) - ref.log_z_gradient(theta, f),
            "Your positive phase is divided by the number of states. What is it a mean over?",
        ),
        Mistake(
            "indices averaged",
            lambda theta, f, data: data.mean() - ref.log_z_gradient(theta, f),
            "You average the numbers in `data` themselves. What do they point to?",
        ),
    ],
)
