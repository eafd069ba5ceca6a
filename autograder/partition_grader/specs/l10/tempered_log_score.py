from functools import partial

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.specs.l10._paths import PATH_ROWS, rbm_at
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table
from partition_grader.strategies import distinct_rows, normal, rbms_with_data, reals
from partition_lab.engine.calls import Array
from partition_reference import log_partition, sigmoid, softplus


@st.composite
def cases(draw: st.DrawFn, betas: tuple[float, ...]) -> Args:
    v, W, b, c = draw(rbms_with_data())
    return v, W, b, c, draw(reals(len(b))), draw(st.sampled_from(betas))


def hard(rng: np.random.Generator, beta: float, rows: int, hidden: int) -> Args:
    model = (normal(rng, shape) for shape in ((4, hidden), (4,), (hidden,), (4,)))
    return distinct_rows(rng, rows, 4), *model, beta


def inputs(low: float, high: float) -> Inputs:
    shapes = [(low, 5, 3), (high, 2, 3), (high, 4, 4), (low, 1, 2)]
    chosen = [partial(hard, beta=beta, rows=rows, hidden=hidden) for beta, rows, hidden in shapes]
    return Inputs(cases((low, high)), examples=4, hard=chosen)


@steps
def tempered_log_score(v: Array, W: Array, b: Array, c: Array, b0: Array, beta: float) -> Array:
    weights, visible_bias, hidden_bias = rbm_at(W, b, c, b0, beta)
    x = v @ weights + hidden_bias
    terms = softplus(x)
    hidden = terms.sum(1)
    return v @ visible_bias + hidden


# fmt: off
SPEC = Exercise(
    oracle=ref.tempered_log_score,
    returns="log_score",
    aspects=[
        Aspect("the two ends", 1, inputs(0.0, 1.0)),
        Aspect("in between", 1.5, inputs(0.3, 0.8)),
    ],
    nudges=(
        "Fix v, and collect the joint log-score by hidden unit. "
        "Which part has no h in it, and what multiplies h_j?",
        "With two hidden units, write out the four scores and add them. "
        "Can you factor the sum into one bracket for each unit?",
        "`v @ W + c` holds every hidden unit's input in every row. "
        "Does beta act on it before or after the unit is summed out?",
    ),
    mistakes=table(tempered_log_score, [
        *PATH_ROWS,
        FLIPPED_SIGN,
        ("lost brackets", "result", lambda right, v, b0: right + 1 - v @ b0,
         "The base's term has a 1 added, and fades the wrong way. Is 1 - beta in brackets?"),
        ("hidden bias missing", "c", ZERO,
         "Your result is as if `c` were zero. What makes up a hidden unit's input?"),
        ("input negated", "x", NEGATED,
         "A hidden unit with a large input adds almost nothing. What is its score when on?"),
        ("beta outside the log", "terms", lambda beta, v, W, c: beta * softplus(v @ W + c),
         "You sum out the hidden units first and apply beta afterwards. That is another path. "
         "On ours, what does a hidden unit contribute at beta = 0?"),
        ("sigmoid for the sum", "terms", lambda x: sigmoid(x),
         "You add the hidden units' probabilities. What is a unit's score, off plus on?"),
        ("no log", "terms", lambda x: 1 + np.exp(x),
         "The hidden units' factors are added as they are. What is the log of their product?"),
        ("hidden units always on", "terms", lambda x: x,
         "This is the score with every hidden unit on. Which other states belong in the sum?"),
        ("1 for its log", "terms", lambda x: np.logaddexp(1, x),
         "A hidden unit that is off scores e, not 1. "
         "Does `np.logaddexp` take numbers or their logs?"),
        ("one log for all hidden units", "hidden", lambda x: softplus(x.sum(1)),
         "You pool the hidden inputs before the log. Is each unit summed out on its own?"),
        ("one sum for all hidden units", "hidden",
         [lambda x: log_partition(x), lambda terms: log_partition(terms)],
         "You add over the hidden units inside the log. Does each give a term of Z, or a factor?"),
        ("mean over hidden units", "hidden", lambda terms: terms.mean(1),
         "You average over the hidden units. What is the log of a product of their factors?"),
        ("rows pooled", "hidden", lambda terms: terms.sum(),
         "Every row gets the hidden terms of all the rows. Over which axis should the sum run?"),
        ("visible bias missing", "from_target", ZERO,
         "Your result is as if `b` were zero. What drives the visible units at beta = 1?"),
    ]),
)
