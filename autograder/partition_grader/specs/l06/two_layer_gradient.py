from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.chains import GRADIENT, LINK, sml_law, soft_start
from partition_grader.chains.hard import DENSE, HARD, HardModel
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs._wrong_phases import FLIPPED, Sml, count_mistakes
from partition_grader.specs.l06._cases import with_data
from partition_grader.specs.l06._two_layers import Field
from partition_grader.specs.l06._wrong_chains import chain_mistakes
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check


def law(v: Rows, chains: Rows, W: Array, b: Array, c: Array, sweeps: int, k: int) -> list[Check]:
    _, nu = ref.mean_field(v.distinct, W, b, c, sweeps)
    return sml_law(Rows(np.hstack([v.distinct, nu]), v.times), chains, W, b, c, k)


def topped(start: HardModel | HardCase, top: int, ratio: float, sweeps: int, k: int) -> HardCase:
    """A case of `sml_gradient`, whose last units become the top layer."""

    def case(rng: Generator) -> Args:
        v, *rest = with_data(start, ratio, sweeps, k)(rng)
        return Rows(v.distinct[:, :-top], v.times), *rest

    return case


def pulled(sweeps: int) -> HardCase:
    """Each sweep pulls the two hidden layers further from one half."""

    def case(rng: Generator) -> Args:
        W = np.array([[0.5, 0.3], [-0.4, -0.6], [3.0, 3.0]]) + normal(rng, (3, 2), 0.02)
        v, chains = Rows(np.array([[1.0, 0]]), 3000), Rows(np.eye(3)[1:], 2000)
        return v, chains, W.round(2), np.array([0.2, -0.3, -3]), np.array([-1.6, -1.5]), sweeps, 1

    return case


def answer(sml: Sml = ref.sml_gradient, field: Callable[..., Any] = ref.mean_field) -> Sml:
    def gradient(v: Array, chains: Array, W: Array, b: Array, c: Array, *rest: Any) -> Any:
        sweeps, k, rng = rest
        return sml(np.hstack([v, field(v, W, b, c, sweeps)[1]]), chains, W, b, c, k, rng)

    return gradient


def swapped(*args: Any) -> Any:
    *start, sweeps, k, rng = args
    return answer()(*start, k, sweeps, rng)


def top_first(v: Array, *rest: Any) -> Any:
    def sml(outer: Array, *others: Any) -> Any:
        return ref.sml_gradient(np.roll(outer, -v.shape[1], axis=1), *others)

    return answer(sml)(v, *rest)


def top_drawn(v: Array, *rest: Any) -> Any:
    def field(*args: Any) -> list[Array]:
        return [ref.bernoulli(means, rest[-1]) for means in ref.mean_field(*args)]

    return answer(field=field)(v, *rest)


INPUTS = Inputs(
    hard=[
        *(pulled(sweeps) for sweeps in (1, 2, 4)),
        topped(HARD[1], 1, 1, 2, 1),
        topped(DENSE, 2, 0.5, 3, 1),
        topped(HARD[2], 1, 0.5, 1, 2),
        topped(HARD[3], 2, 1.5, 2, 3),
    ]
)
_COUNT = "The positive phase is that of another number of sweeps. Do you pass `sweeps` on as it is?"

SPEC = Exercise(
    oracle=ref.two_layer_gradient,
    returns=(GRADIENT, "new_chains"),
    law=law,
    replay=topped(soft_start, 1, 1, 2, 1),
    aspects=[
        Aspect("new chains", 0.5, INPUTS, only=["new_chains", "independence"]),
        Aspect("gradient", 1.5, INPUTS, only=[*GRADIENT, LINK]),
    ],
    nudges=(
        "`sml_gradient` wants rows with a value for every outer unit. Which columns does v lack?",
        "Put nu beside v. What is p(h | those rows), compared with mu?",
    ),
    mistakes=[
        *count_mistakes(answer),
        *chain_mistakes(answer),
        Mistake("flipped sign", answer(FLIPPED)),
        Mistake("wrong number of sweeps", answer(field=Field(sweeps=lambda n: 1)), _COUNT),
        Mistake("wrong number of sweeps", answer(field=Field(sweeps=lambda n: 50)), _COUNT),
        Mistake(
            "top layer left empty",
            answer(field=lambda *args: [0 * x for x in ref.mean_field(*args)]),
            "In your positive phase the top layer is always off. What stands in for its state?",
        ),
        Mistake(
            "top layer at one half",
            answer(field=Field(sweeps=lambda n: 0)),
            "In your positive phase every top unit is at 0.5. Where do the sweeps come in?",
        ),
        Mistake(
            "top layer drawn",
            top_drawn,
            "Your positive phase seems to draw the top layer, and to find h given that draw. "
            "Is the mean of a sigmoid the sigmoid of the mean?",
        ),
        Mistake(
            "top layer first",
            top_first,
            "Your positive phase has nu before v. To which units do the first rows of W belong?",
        ),
        Mistake(
            "sweeps and k swapped",
            swapped,
            "Your chains take `sweeps` steps, and mean field makes k sweeps. Which counts which?",
        ),
        Mistake(
            "top layer rounded",
            answer(field=lambda *args: [1.0 * (x > 0.5) for x in ref.mean_field(*args)]),
            "In your positive phase each top unit takes its likelier value. What is its mean?",
        ),
    ],
)
