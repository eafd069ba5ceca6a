from typing import Any

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.specs.l03._averages import DIFFERENCE_ROWS, difference
from partition_grader.specs.l03._models import log_linear, log_linear_models
from partition_grader.steps import NEGATED, steps, table
from partition_grader.strategies import generators
from partition_lab.engine.calls import Array


@st.composite
def examples(draw: st.DrawFn) -> Args:
    theta, features = draw(log_linear_models())
    return theta, features, draw(generators).integers(len(features), size=draw(st.integers(1, 7)))


def seeing(data: list[int], states: int, d: int) -> HardCase:
    return lambda rng: (*log_linear(states, d)(rng), np.array(data))


HARD = [
    seeing([2, 0], 4, 3),
    seeing([1, 1, 2], 3, 3),
    seeing([3, 0, 3, 1, 3], 4, 2),
    seeing([1], 2, 1),
]


@steps
def log_linear_gradient(theta: Array, features: Array, data: Array) -> Any:
    observed, expected = features[data].mean(0), ref.log_z_gradient(theta, features)
    return difference(observed, expected, len(data))


# fmt: off
SPEC = Exercise(
    oracle=ref.log_linear_gradient,
    returns="gradient",
    aspects=[Aspect("values", 2, Inputs(examples(), 6, HARD))],
    nudges=(
        "Both phases are averages of the rows of `features`. Which one have you written already?",
        "`features[data]` has one row for each example, repeats included.",
    ),
    mistakes=table(log_linear_gradient, [
        *DIFFERENCE_ROWS,
        ("repeats ignored", "data", lambda data: np.unique(data),
         "A state that occurs several times in the data counts only once. "
         "Should it pull no harder than a state seen once?"),
        ("repeats ignored", "observed",
         lambda features, data: features[np.unique(data)].sum(0) / len(data)),
        ("data ignored", "observed", lambda features: features.mean(0),
         "Your positive phase covers every state equally. Which states were observed?"),
        ("no axis", "observed", lambda theta, observed: np.full(len(theta), observed.mean()),
         "Your positive phase is the same for every feature. Along which axis do you average?"),
        ("divided by the states", "observed",
         lambda observed, data, features: observed * len(data) / len(features),
         "Your positive phase is divided by the number of states. What is it a mean over?"),
        ("indices averaged", "observed", lambda theta, data: np.full(len(theta), data.mean()),
         "You average the numbers in `data` themselves. What do they point to?"),
        ("Z over the data", "expected",
         lambda theta, features, data: ref.log_z_gradient(theta, features[data]),
         "Your negative phase sees only the states in the data. Which states does Z sum over?"),
        ("model ignored", "expected", lambda features: features.mean(0),
         "Your result does not depend on `theta`. How does the negative phase weight states?"),
        ("energies for log-scores", "theta", NEGATED,
         "Low-scoring states get the most weight in your negative phase. "
         "Is `features @ theta` an energy?"),
        ("not normalised", "expected", lambda features, theta: np.exp(features @ theta) @ features,
         "Your negative phase is the gradient of Z, not of log Z. Do its weights sum to 1?"),
    ]),
)
