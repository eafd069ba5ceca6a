from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.specs._machines import machines_with_data
from partition_grader.steps import FLIPPED_SIGN, ZERO, steps, table, times
from partition_grader.strategies import distinct_rows, normal
from partition_lab.engine.calls import Array
from partition_reference import sigmoid

machines = machines_with_data(st.integers(1, 5))


def hard(rows: int, n: int, rng: Generator) -> Args:
    upper = np.triu(normal(rng, (n, n)), 1)
    return distinct_rows(rng, rows, n), upper + upper.T, normal(rng, n)


def uncoupled(args: Args) -> Args:
    return args[0], np.zeros_like(args[1]), args[2]


def one_unit(rng: Generator) -> Args:
    return np.array([[1.0], [0.0], [1.0]]), np.zeros((1, 1)), normal(rng, 1, 0.2) + 1


UNCOUPLED = Inputs(machines.map(uncoupled), 3, [one_unit, lambda rng: uncoupled(hard(5, 3, rng))])


@steps
def ratio_matching_loss(x: Array, W: Array, b: Array) -> float:
    flips = np.eye(len(b))
    states = x[:, None]
    others = np.abs(x[:, None] - flips)  # (rows, flipped unit, units)
    own, other = (ref.boltzmann_log_p_tilde(s, W, b) for s in (states, others))
    e = sigmoid(other - own)
    squares = e**2
    rows = squares.sum(1)
    return rows.mean()


# fmt: off
SPEC = Exercise(
    oracle=ref.ratio_matching_loss,
    returns="loss",
    aspects=[
        Aspect("biases only", 1, UNCOUPLED),
        Aspect("couplings", 2, Inputs(machines, 4, [partial(hard, 3, 5), partial(hard, 4, 4)])),
    ],
    nudges=(
        "Brute force is fine: for each unit, copy x, flip that column, and compare log p~.",
        "The ratio of two p~ is the exp of the difference of their logs. "
        "An error should be small when the data row is the likelier of the two.",
    ),
    mistakes=table(ratio_matching_loss, [
        FLIPPED_SIGN,
        ("constant factor", "result", times(0.5)),
        ("couplings miscounted", "W", [times(2), times(0.5)],
         "The biases are right, but every coupling counts double or half. "
         "How often does a pair appear in x W x, and what makes up for that?"),
        ("missing bias", "b", ZERO,
         "Your loss does not depend on b. Does a flip change the bias term?"),
        ("biases halved", "b", times(0.5),
         "The biases count only half. Which term of log p~ has the half?"),
        ("biases halved", "W b", times(0.5)),
        ("nothing flipped", "flips", ZERO,
         "Your loss is n / 4 for every model, as if the two states were the same. "
         "Do you flip a unit in a copy of x, or in x itself?"),
        ("flips add up", "flips", lambda b: np.tri(len(b)),
         "Each unit's flip is still there when you flip the next. Does each start from x?"),
        ("flips add up", "states others", lambda right, b: np.abs(right - np.tri(len(b), k=-1))),
        ("not a flip", "others",
         [lambda states, flips: states * (1 - 2 * flips),
          lambda states, flips: states * (1 - flips),
          lambda states, flips: np.maximum(states, flips)],
         "Your flip does not exchange 0 and 1. What does it do to each of them?"),
        ("ratio upside down", "e", lambda e: 1 - e,
         "Your loss is large when the model likes the data. "
         "Which state is on top in the ratio, and has log p~ the right sign?"),
        ("ratio for chance", "e", [lambda e: e / (1 - e), lambda e: 1 / e - 1],
         "You square the ratio of the two p~ itself, which can pass 1. "
         "What turns it into a chance?"),
        ("logs divided", "e", lambda own, other: 1 / (1 + own / other),
         "You divide one log p~ by another. Is that the ratio of the two p~?"),
        ("only some units count", "e",
         [lambda x, e: x * e, lambda x, e: x - e, lambda x, e: 1 - x - e],
         "Units that are on and units that are off are not both handled rightly. "
         "Which way does a flip go for each, and do both count?"),
        ("no square", "squares", lambda e: e,
         "You add up the errors as they are. What is done to each one first?"),
        ("square in the wrong place", "squares", lambda e: 1 / (1 + (1 / e - 1) ** 2),
         "The errors are right, but something else is squared. What does the square act on?"),
        ("square in the wrong place", "rows",
         [lambda e: e.sum(1) ** 2, lambda e: np.sum(e.mean(0) ** 2)]),
        ("mean over units", "rows", lambda squares: squares.mean(1),
         "Your loss does not grow with the number of units. Are they summed or averaged?"),
        ("one unit only", "rows", [lambda squares: squares[:, 0], lambda squares: squares[:, -1]],
         "Only one unit's error reaches your result. Does the loop add up all of them?"),
        ("sum for mean", "result", lambda right, x: right * len(x),
         "Your loss grows with the number of rows. Is it a sum over them, or a mean?"),
    ]),
)
