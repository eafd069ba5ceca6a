from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.chains import after, point_law, soft_start, starts
from partition_grader.chains.hard import HARD, square
from partition_grader.laws import INDEPENDENCE, binary_samples
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.specs._gibbs import GIBBS_ROWS, gibbs
from partition_grader.specs.l10._paths import PATH_ROWS, rbm_at
from partition_grader.steps import table, without
from partition_grader.strategies import normal, reals
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check
from partition_reference import sigmoid
from partition_reference.annealing import tempered


def law(v: Rows, W: Array, b: Array, c: Array, b0: Array, beta: float) -> list[Check]:
    return binary_samples("v_new", after(point_law(v), *tempered(W, b, c, b0, beta), 1), v.times)


@st.composite
def cases(draw: st.DrawFn) -> Args:
    v, W, b, c = draw(starts())
    return v, W, b, c, draw(reals(len(b))), draw(st.sampled_from([0.5, 0.2, 0.9]))


def passing_through(rng: Generator, model: HardCase, beta: float) -> Args:
    """A path on which the RBM at beta is one of the hard models for a Gibbs step."""
    v, W, b, c = model(rng)
    b0 = np.round(rng.choice([-2.0, 2.0], len(b)) + normal(rng, len(b), 0.2), 2)
    return v, *(np.round(x / beta, 2) for x in (W, b - (1 - beta) * b0, c)), b0, beta


def at_an_end(rng: Generator, beta: float) -> Args:
    v, *model, _ = passing_through(rng, HARD[3], 1.0)
    return Rows(v.distinct, 700), *model, beta


INPUTS = Inputs(
    cases(),
    examples=4,
    hard=[
        partial(passing_through, model=HARD[1], beta=0.4),
        partial(passing_through, model=HARD[2], beta=0.7),
        partial(passing_through, model=square, beta=0.5),
        *(partial(at_an_end, beta=beta) for beta in (0.0, 1.0)),
    ],
)


def tempered_step(
    v: Array, W: Array, b: Array, c: Array, b0: Array, beta: float, rng: Generator
) -> Array:
    return gibbs(v, *rbm_at(W, b, c, b0, beta), rng)[1]


# fmt: off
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
        "Compare the joint log-score with one unit on and with it off, all others fixed. "
        "The difference is the unit's log-odds.",
        "Do that for a hidden unit and for a visible one. "
        "Which of them appears in the base's term too?",
        "To draw many coins at once, compare an array of uniform numbers with their probabilities.",
    ),
    mistakes=table(tempered_step, [
        *PATH_ROWS,
        *without(GIBBS_ROWS, "inputs too large", "inputs too small"),
        ("normal noise in one layer", "h",
         lambda rng, h, p_h: 1.0 * (rng.standard_normal(h.shape) < p_h),
         "One layer's units turn on at the wrong rate. "
         "Which distribution are your numbers drawn from?"),
        ("normal noise in one layer", "x_new",
         lambda rng, x, p_v: 1.0 * (rng.standard_normal(x.shape) < p_v)),
        ("one number for a whole row", "x_new",
         lambda rng, x, p_v: 1.0 * (rng.random((len(x), 1)) < p_v)),
        ("one layer untempered", "input_h", lambda x, given: x @ given.W + given.c,
         "One of your two draws is the target's own. Does beta reach both layers?"),
        ("one layer untempered", "input_v", lambda h, given: h @ given.W.T + given.b),
        ("weights untempered", "input_h", lambda x, given, c: x @ given.W + c,
         "In one of your two draws, `W` acts at full strength. What does beta multiply?"),
        ("weights untempered", "input_v", lambda h, given, b: h @ given.W.T + b),
        ("probabilities blended", "p_v", lambda beta, b0, h, given:
         (1 - beta) * sigmoid(b0) + beta * sigmoid(h @ given.W.T + given.b),
         "You blend the base's probabilities with the target's. "
         "Does beta act before the sigmoid or after it?"),
        ("beta outside the sigmoid", "p_h",
         lambda beta, x, given: beta * sigmoid(x @ given.W + given.c),
         "Beta scales your hidden probabilities. What should they be at beta = 0?"),
        ("no move", "x_new", lambda x: x,
         "The rows come back as they went in. Which array do you return?"),
    ]),
)
