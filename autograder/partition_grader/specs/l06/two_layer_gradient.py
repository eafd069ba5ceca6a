from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.chains import GRADIENT, LINK, sml_law, soft_start
from partition_grader.chains.hard import DENSE, HARD
from partition_grader.laws import INDEPENDENCE
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.specs._gibbs import COUNT_ROWS
from partition_grader.specs._phases import FLIPPED_PHASES, PERSISTENT_ROWS, sml
from partition_grader.specs.l06._cases import with_data
from partition_grader.steps import ZERO, steps, table
from partition_grader.strategies import nudged
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check
from partition_reference import bernoulli


def law(v: Rows, chains: Rows, W: Array, b: Array, c: Array, sweeps: int, k: int) -> list[Check]:
    _, nu = ref.mean_field(v.distinct, W, b, c, sweeps)
    return sml_law(Rows(np.hstack([v.distinct, nu]), v.times), chains, W, b, c, k)


def topped(start: HardCase, top: int, ratio: float, sweeps: int, k: int) -> HardCase:
    """A case of `sml_gradient`, whose last units become the top layer."""

    def case(rng: Generator) -> Args:
        v, *rest = with_data(start, ratio, sweeps, k)(rng)
        return Rows(v.distinct[:, :-top], v.times), *rest

    return case


def pulled(sweeps: int) -> HardCase:
    """Each sweep pulls the two hidden layers further from one half."""

    def case(rng: Generator) -> Args:
        W = nudged(rng, [[0.5, 0.3], [-0.4, -0.6], [3.0, 3.0]], 0.02)
        v, chains = Rows(np.array([[1.0, 0]]), 3000), Rows(np.eye(3)[1:], 2000)
        return v, chains, W, np.array([0.2, -0.3, -3]), np.array([-1.6, -1.5]), sweeps, 1

    return case


INPUTS = Inputs(
    hard=[
        *(pulled(sweeps) for sweeps in (1, 2, 4)),
        topped(HARD[1], 1, 1, 2, 1),
        topped(DENSE, 2, 0.5, 3, 1),
        topped(HARD[2], 1, 0.5, 1, 2),
        topped(HARD[3], 2, 1.5, 2, 3),
    ]
)


@steps
def two_layer_gradient(
    v: Array, chains: Array, W: Array, b: Array, c: Array, sweeps: int, k: int, rng: Generator
) -> Any:
    nu = ref.mean_field(v, W, b, c, sweeps)[1]
    outer = np.hstack([v, nu])
    return sml(outer, chains, W, b, c, k, rng)


# fmt: off
SPEC = Exercise(
    oracle=ref.two_layer_gradient,
    returns=(GRADIENT, "new_chains"),
    law=law,
    replay=topped(soft_start, 1, 1, 2, 1),
    aspects=[
        Aspect("new chains", 0.5, INPUTS, only=["new_chains", INDEPENDENCE]),
        Aspect("gradient", 1.5, INPUTS, only=[*GRADIENT, LINK]),
    ],
    nudges=(
        "With Q fixed, only the mean of -E and log Z depend on the parameters. "
        "What multiplies a weight in the first?",
        "`sml_gradient` wants rows with a value for every outer unit. Which columns does v lack?",
        "Put nu beside v. What is p(h | those rows), compared with mu?",
    ),
    mistakes=table(two_layer_gradient, [
        *COUNT_ROWS,
        *PERSISTENT_ROWS,
        FLIPPED_PHASES,
        ("wrong number of sweeps", "sweeps", [1, 50, lambda k: k],
         "The positive phase is that of another number of sweeps. "
         "Do you pass `sweeps` on as it is?"),
        ("sweeps and k swapped", "sweeps k", lambda sweeps, k, right: sweeps + k - right,
         "Your chains take `sweeps` steps, and mean field makes k sweeps. Which counts which?"),
        ("mean field in the negative phase", "h_model",
         lambda fantasies, given: ref.mean_field(
             fantasies[:, : given.v.shape[1]], given.W, given.b, given.c, given.sweeps)[0],
         "Your negative phase finds h by mean field, from the chains' visible units alone. "
         "What else does a chain's row hold?"),
        ("top layer left empty", "nu", ZERO,
         "In your positive phase the top layer is always off. What stands in for its state?"),
        ("top layer at one half", "nu", lambda nu: np.full_like(nu, 0.5),
         "In your positive phase every top unit is at 0.5. Where do the sweeps come in?"),
        ("top layer drawn", "nu", lambda nu, rng: bernoulli(nu, rng),
         "Your positive phase seems to draw the top layer, and to find h given that draw. "
         "Is the mean of a sigmoid the sigmoid of the mean?"),
        ("top layer rounded", "nu", lambda nu: nu.round(),
         "In your positive phase each top unit takes its likelier value. What is its mean?"),
        ("top layer first", "outer", lambda nu, v: np.hstack([nu, v]),
         "Your positive phase has nu before v. To which units do the first rows of W belong?"),
    ]),
)
