from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.strategies import bits, boltzmann_machines, distinct_rows, normal
from partition_lab.engine.calls import Array

loss = ref.ratio_matching_loss


@st.composite
def machines(draw: st.DrawFn) -> Args:
    W, b = draw(boltzmann_machines())
    return draw(bits((draw(st.integers(1, 5)), len(b)))), W, b


def hard(rows: int, n: int, rng: Generator) -> Args:
    upper = np.triu(normal(rng, (n, n)), 1)
    return distinct_rows(rng, rows, n), upper + upper.T, normal(rng, n)


def uncoupled(args: Args) -> Args:
    return args[0], np.zeros_like(args[1]), args[2]


def one_unit(rng: Generator) -> Args:
    return np.array([[1.0], [0.0], [1.0]]), np.zeros((1, 1)), normal(rng, 1, 0.2) + 1


def from_errors(name: str, hint: str, *totals: Callable[[Array, Array], Array]) -> list[Mistake]:
    """Mistakes made after the errors e are found: each total takes (e, x) and gives the rows'."""

    def wrong(total: Callable[[Array, Array], Array], x: Array, W: Array, b: Array) -> float:
        return float(np.mean(total(ref.sigmoid((1 - 2 * x) * (x @ W + b)), x)))

    return [Mistake(name, partial(wrong, total), hint) for total in totals]


def log_p_tilde(x: Array, W: Array, b: Array) -> Array:
    return np.asarray(np.sum(x @ W * x, -1) / 2 + x @ b)


def from_states(name: str, hint: str, *pairs: Callable[[Array, Array], Any]) -> list[Mistake]:
    """Each pair makes the two states to compare from x and `at`, each unit's place after i."""

    def wrong(pair: Callable[[Array, Array], Any], x: Array, W: Array, b: Array) -> float:
        states = np.array([pair(x, np.arange(len(b)) - i) for i in range(len(b))])
        own, other = log_p_tilde(states, W, b).swapaxes(0, 1)
        return float(np.sum(ref.sigmoid(other - own) ** 2) / len(x))

    return [Mistake(name, partial(wrong, pair), hint) for pair in pairs]


def logs_divided(x: Array, W: Array, b: Array) -> float:
    flips = abs(x[:, None] - np.eye(len(b)))
    return float(
        np.sum((1 + log_p_tilde(x[:, None], W, b) / log_p_tilde(flips, W, b)) ** -2.0) / len(x)
    )


UNCOUPLED = Inputs(machines().map(uncoupled), 3, [one_unit, lambda rng: uncoupled(hard(5, 3, rng))])

SPEC = Exercise(
    oracle=loss,
    returns="loss",
    aspects=[
        Aspect("biases only", 1, UNCOUPLED),
        Aspect("couplings", 2, Inputs(machines(), 4, [partial(hard, 3, 5), partial(hard, 4, 4)])),
    ],
    nudges=(
        "Brute force is fine: for each unit, copy x, flip that column, and compare log p~.",
        "The ratio of two p~ is the exp of the difference of their logs. An error should be small "
        "when the data row is the likelier of the two.",
    ),
    mistakes=[
        Mistake("flipped sign", lambda *args: -loss(*args)),
        Mistake("constant factor", lambda *args: loss(*args) / 2),
        *from_errors(
            "ratio upside down",
            "Your loss is large when the model likes the data. Which state is on top in the "
            "ratio, and has log p~ the right sign?",
            lambda e, x: np.sum((1 - e) ** 2, 1),
        ),
        *from_errors(
            "no square",
            "You add up the errors as they are. What is done to each one first?",
            lambda e, x: e.sum(1),
        ),
        *from_errors(
            "square in the wrong place",
            "The errors are right, but something else is squared. What does the square act on?",
            lambda e, x: e.sum(1) ** 2,
            lambda e, x: np.sum(e.mean(0) ** 2),
            lambda e, x: np.sum(1 / (1 + (1 / e - 1) ** 2), 1),
        ),
        *from_errors(
            "mean over units",
            "Your loss does not grow with the number of units. Are they summed or averaged?",
            lambda e, x: np.mean(e**2, 1),
        ),
        *from_errors(
            "sum for mean",
            "Your loss grows with the number of rows. Is it a sum over them, or a mean?",
            lambda e, x: np.sum(e**2),
        ),
        *from_errors(
            "only some units count",
            "Units that are on and units that are off are not both handled rightly. "
            "Which way does a flip go for each, and do both count?",
            lambda e, x: np.sum(x * e**2, 1),
            lambda e, x: np.sum((x - e) ** 2, 1),
            lambda e, x: np.sum((1 - x - e) ** 2, 1),
        ),
        *from_errors(
            "one unit only",
            "Only one unit's error reaches your result. Does the loop add up all of them?",
            lambda e, x: e[:, 0] ** 2,
            lambda e, x: e[:, -1] ** 2,
        ),
        *from_errors(
            "ratio for chance",
            "You square the ratio of the two p~ itself, which can pass 1. "
            "What turns it into a chance?",
            lambda e, x: np.sum((e / (1 - e)) ** 2, 1),
            lambda e, x: np.sum((1 / e - 1) ** 2, 1),
        ),
        *from_states(
            "flips add up",
            "Each unit's flip is still there when you flip the next. Does each start from x?",
            lambda x, at: (x, abs(x - (at <= 0))),
            lambda x, at: (abs(x - (at < 0)), abs(x - (at <= 0))),
        ),
        *from_states(
            "nothing flipped",
            "Your loss is n / 4 for every model, as if the two states were the same. "
            "Do you flip a unit in a copy of x, or in x itself?",
            lambda x, at: (x, x),
        ),
        *from_states(
            "not a flip",
            "Your flip does not exchange 0 and 1. What does it do to each of them?",
            lambda x, at: (x, np.where(at, x, -x)),
            lambda x, at: (x, np.where(at, x, 0)),
            lambda x, at: (x, np.where(at, x, 1)),
        ),
        *(
            Mistake(
                "couplings miscounted",
                lambda x, W, b, f=f: loss(x, f * W, b),
                "The biases are right, but every coupling counts double or half. "
                "How often does a pair appear in x W x, and what makes up for that?",
            )
            for f in (2, 0.5)
        ),
        Mistake(
            "missing bias",
            lambda x, W, b: loss(x, W, 0 * b),
            "Your loss does not depend on b. Does a flip change the bias term?",
        ),
        *(
            Mistake(
                "biases halved",
                lambda x, W, b, f=f: loss(x, f * W, b / 2),
                "The biases count only half. Which term of log p~ has the half?",
            )
            for f in (1, 0.5)
        ),
        Mistake(
            "logs divided",
            logs_divided,
            "You divide one log p~ by another. Is that the ratio of the two p~?",
        ),
    ],
)
