from collections.abc import Callable

import numpy as np

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs, Mistake
from partition_grader.specs._machines import gaps_skipped, unjoined
from partition_grader.specs.l07._conditionals import Field, case, field, field_mistakes, problems
from partition_lab.engine.calls import Array

Pair = tuple[Array, Array]


def both_ways(G: Array) -> Array:
    return np.asarray(G + G.T - 2 * np.diag(np.diag(G)))


def answer(
    inputs: Field = field,
    error: Callable[[Array, Array], Array] = np.subtract,
    pair: Callable[[Array, Array], Array] = lambda x, e: both_ways(x.T @ e / len(x)),
) -> Callable[[Array, Array, Array], Pair]:
    """`error(x, p)` is the slope with respect to an input, and `pair(x, errors)` is dW."""

    def gradient(x: Array, W: Array, b: Array) -> Pair:
        errors = error(x, ref.sigmoid(inputs(x, W, b)))
        return pair(x, errors), errors.mean(0)

    return gradient


def scaled(scales: Callable[[int, int], tuple[float, float]]) -> Callable[..., Pair]:
    """The right dW and db, times `scales(rows, units)`."""

    def gradient(x: Array, W: Array, b: Array) -> Pair:
        (dW, db), (first, second) = ref.pseudo_gradient(x, W, b), scales(*x.shape)
        return first * dW, second * db

    return gradient


def one_way(x: Array, errors: Array) -> Array:
    return np.asarray(x.T @ errors * (1 - np.eye(x.shape[1])) / len(x))


WRONG: list[tuple[str, list[Callable[..., Pair]], str]] = [
    ("flipped sign", [scaled(lambda rows, _: (-1, -1))], ""),
    (
        "sum for mean",
        [scaled(lambda n, _: (n, n)), scaled(lambda n, _: (n, 1)), scaled(lambda n, _: (1, n))],
        "What is wrong is too large by a factor of the number of rows. "
        "Is it the gradient of a sum or of a mean?",
    ),
    (
        "mean over units",
        [
            scaled(lambda _, n: (1 / n, 1 / n)),
            scaled(lambda rows, n: (rows / n, rows / n)),
            scaled(lambda rows, n: (rows / n, 1)),
            scaled(lambda rows, n: (1, rows / n)),
        ],
        "You divide by the number of units. Which axis of `x` is the mean taken over?",
    ),
    (
        "one conditional only",
        [
            answer(pair=one_way),
            answer(pair=lambda x, e: one_way(x, e).T),
            answer(pair=lambda x, e: x.T @ e / len(x)),
            answer(pair=lambda x, e: e.T @ x / len(x)),
        ],
        "dW is not symmetric. In the conditionals of how many units does one weight appear?",
    ),
    (
        "dW halved",
        [scaled(lambda *_: (0.5, 1)), answer(pair=lambda x, e: (x.T @ e + e.T @ x) / len(x) / 2)],
        "Off the diagonal, dW is half of what it should be. When one parameter acts in two "
        "places, are the two slopes averaged or added?",
    ),
    (
        "one conditional doubled",
        [
            answer(pair=lambda x, e: 2 * one_way(x, e)),
            answer(pair=lambda x, e: 2 * one_way(x, e).T),
        ],
        "dW is not symmetric. Do the two units of a weight have the same error?",
    ),
    (
        "diagonal kept",
        [answer(pair=lambda x, e: (x.T @ e + e.T @ x) / len(x))],
        "Only the diagonal of dW is wrong. Does a unit have a weight to itself?",
    ),
    (
        "product of means",
        [answer(pair=lambda x, e: both_ways(np.outer(x.mean(0), e.mean(0))))],
        "You multiply a mean error by a mean value. Which comes first, the product or the average?",
    ),
    (
        "probabilities for neighbours",
        [answer(pair=lambda x, e: both_ways(x.T @ x - (x - e).T @ (x - e)) / len(x) / 2)],
        "Your second term multiplies two probabilities. In a unit's conditional, is the neighbour "
        "predicted or given?",
    ),
    (
        "errors times errors",
        [
            answer(pair=lambda x, e: both_ways(e.T @ e) / len(x)),
            answer(pair=lambda x, e: one_way(e, e)),
        ],
        "You multiply two errors. How fast does a unit's input change with one of its weights?",
    ),
    (
        "no sigmoid",
        [answer(error=lambda x, p: x - np.log(p / (1 - p)))],
        "You take the input itself from each unit's value. What turns an input into a prediction?",
    ),
    (
        "only units that are on",
        [answer(error=lambda x, p: x * (1 - p))],
        "Only the units that are on contribute. What is the error of a unit that is off?",
    ),
    (
        "slope of the sigmoid",
        [answer(error=lambda x, p: (x - p) * p * (1 - p))],
        "Each error is multiplied by the slope of the sigmoid. What does the log do to that?",
    ),
]

INPUTS = Inputs(
    problems(1, 6), 5, [case(1, 2), case(2, 3), case(4, 4), case(7, 3), case(5, 8), unjoined]
)

SPEC = Exercise(
    oracle=ref.pseudo_gradient,
    returns=("dW", "db"),
    aspects=[Aspect("db", 1, INPUTS, only=["db"]), Aspect("dW", 2, INPUTS, only=["dW"])],
    nudges=(
        "Begin with the table of errors, which has the shape of `x`. `db` needs nothing more.",
        "A product of `x.T` with the errors pairs every unit's value with every unit's error. "
        "Which two entries of it belong to one weight?",
    ),
    mistakes=[
        *(Mistake(name, way, hint) for name, ways, hint in WRONG for way in ways),
        *field_mistakes(answer),
        gaps_skipped(ref.pseudo_gradient),
    ],
)
