from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l10._paths import WRONG_PATHS, Path
from partition_grader.strategies import distinct_rows, normal, rbms_with_data, reals
from partition_lab.engine.calls import Array
from partition_reference.annealing import tempered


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


def score(
    path: Path = tempered, term: Callable[[Array], Array] = ref.softplus
) -> Callable[..., Array]:
    def answer(v: Array, *model: Array) -> Array:
        W, b, c = path(*model)
        return np.asarray(v @ b + term(v @ W + c).sum(axis=1))

    return answer


def mixed_after_summing(v: Array, W: Array, b: Array, c: Array, b0: Array, beta: float) -> Array:
    return np.asarray((1 - beta) * v @ b0 - beta * ref.free_energy(v, W, b, c))


SPEC = Exercise(
    oracle=ref.tempered_log_score,
    returns="log_score",
    aspects=[
        Aspect("the two ends", 1, inputs(0.0, 1.0)),
        Aspect("in between", 1.5, inputs(0.3, 0.8)),
    ],
    nudges=(
        "There is one term for the visible biases, and one for each hidden unit. "
        "Which shape has each before you add them?",
        "`v @ W + c` holds every hidden unit's input in every row. Beta acts on all of it, "
        "before the unit is summed out.",
    ),
    mistakes=[
        *(Mistake(name, score(path), hint) for name, path, hint in WRONG_PATHS),
        Mistake("flipped sign", lambda *args: -ref.tempered_log_score(*args)),
        Mistake(
            "beta outside the log",
            mixed_after_summing,
            "You sum out the hidden units first and apply beta afterwards. That is another path. "
            "On ours, what does a hidden unit contribute at beta = 0?",
        ),
        Mistake(
            "sigmoid for the sum",
            score(term=ref.sigmoid),
            "You add the hidden units' probabilities. What is a unit's score, off plus on?",
        ),
        Mistake(
            "no log",
            score(term=lambda x: 1 + np.exp(x)),
            "The hidden units' factors are added as they are. What is the log of their product?",
        ),
        Mistake(
            "input negated",
            score(term=lambda x: ref.softplus(-x)),
            "A hidden unit with a large input adds almost nothing. What is its score when on?",
        ),
        Mistake(
            "one log for all hidden units",
            score(term=lambda x: ref.softplus(x.sum(axis=1, keepdims=True))),
            "You pool the hidden inputs before the log. Is each unit summed out on its own?",
        ),
        Mistake(
            "hidden units always on",
            score(term=lambda x: x),
            "This is the score with every hidden unit on. Which other states belong in the sum?",
        ),
        Mistake(
            "mean over hidden units",
            score(term=lambda x: ref.softplus(x) / x.shape[1]),
            "You average over the hidden units. What is the log of a product of their factors?",
        ),
        Mistake(
            "rows pooled",
            score(term=lambda x: ref.softplus(x).sum(axis=0, keepdims=True)),
            "Every row gets the hidden terms of all the rows. Over which axis should the sum run?",
        ),
        Mistake(
            "1 for its log",
            score(term=lambda x: np.logaddexp(1, x)),
            "A hidden unit that is off scores e, not 1. Does `np.logaddexp` take numbers or "
            "their logs?",
        ),
        *(
            Mistake(
                "one sum for all hidden units",
                function,
                "You add over the hidden units inside the log. Does each give a term of Z, or a "
                "factor?",
            )
            for function in (
                score(term=lambda x: ref.log_partition(x)[:, None]),
                score(term=lambda x: ref.log_partition(ref.softplus(x))[:, None]),
            )
        ),
        Mistake(
            "lost brackets",
            lambda v, W, b, c, b0, beta: ref.tempered_log_score(v, W, b, c, b0, beta) + 1 - v @ b0,
            "The base's term has a 1 added, and fades the wrong way. Is 1 - beta in brackets?",
        ),
        Mistake(
            "hidden bias missing",
            lambda v, W, b, c, b0, beta: ref.tempered_log_score(v, W, b, 0 * c, b0, beta),
            "Your result is as if `c` were zero. What makes up a hidden unit's input?",
        ),
    ],
)
