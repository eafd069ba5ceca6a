from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.chains import HARD, after, point_law, soft_start, starts
from partition_grader.laws import INDEPENDENCE, binary_samples
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.specs._wrong_steps import Step, step_mistakes
from partition_grader.specs.l10._paths import WRONG_PATHS, Path
from partition_grader.specs.l10._wrong_moves import MISTAKES
from partition_grader.strategies import normal, reals
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check
from partition_reference.annealing import tempered


def law(v: Rows, W: Array, b: Array, c: Array, b0: Array, beta: float) -> list[Check]:
    return binary_samples("v_new", after(point_law(v), *tempered(W, b, c, b0, beta), 1), v.times)


@st.composite
def cases(draw: st.DrawFn) -> Args:
    v, W, b, c = draw(starts())
    return v, W, b, c, draw(reals(len(b))), draw(st.sampled_from([0.5, 0.2, 0.9]))


def passing_through(rng: Generator, model: int, beta: float) -> Args:
    """A path on which the RBM at beta is one of the hard models for a Gibbs step."""
    v, W, b, c = HARD[model](rng)
    b0 = np.round(rng.choice([-2.0, 2.0], len(b)) + normal(rng, len(b), 0.2), 2)
    return v, *(np.round(x / beta, 2) for x in (W, b - (1 - beta) * b0, c)), b0, beta


def at_an_end(rng: Generator, beta: float) -> Args:
    v, *model, _ = passing_through(rng, 3, 1.0)
    return Rows(v.distinct, 700), *model, beta


def answer(gibbs: Step = ref.gibbs_step, path: Path = tempered) -> Callable[..., Array]:
    return lambda v, W, b, c, b0, beta, rng: gibbs(v, *path(W, b, c, b0, beta), rng)


INPUTS = Inputs(
    cases(),
    examples=4,
    hard=[
        partial(passing_through, model=1, beta=0.4),
        partial(passing_through, model=2, beta=0.7),
        *(partial(at_an_end, beta=beta) for beta in (0.0, 1.0)),
    ],
)

SPEC = Exercise(
    oracle=ref.tempered_step,
    returns="v_new",
    law=law,
    replay=lambda rng: (*soft_start(rng), normal(rng, 4, 0.3), 0.5),
    aspects=[
        Aspect("distribution", 2, INPUTS, only=["v_new"]),
        Aspect("independent rows", 0.5, INPUTS, only=["v_new", INDEPENDENCE]),
    ],
    nudges=(
        "Draw the hidden layer, then the visible layer. What is each unit's input at this beta?",
        "To draw many coins at once, compare an array of uniform numbers with their probabilities.",
    ),
    mistakes=[
        *(Mistake(name, answer(path=path), hint) for name, path, hint in WRONG_PATHS),
        *step_mistakes(answer),
        *MISTAKES,
    ],
)
