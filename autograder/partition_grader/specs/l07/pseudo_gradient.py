from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs._machines import GAP_ROWS, unjoined
from partition_grader.specs.l07._conditionals import FIELD_ROWS, case, field, problems
from partition_grader.steps import FLIPPED_SIGN, scaled, steps, table, times
from partition_lab.engine.calls import Array
from partition_reference import sigmoid

INPUTS = Inputs(
    problems(1, 6), 5, [case(1, 2), case(2, 3), case(4, 4), case(7, 3), case(5, 8), unjoined]
)


@steps
def pseudo_gradient(x: Array, W: Array, b: Array) -> Any:
    z = field(x, W, b)
    p = sigmoid(z)
    e = x - p
    G = x.T @ e / len(x)
    both = G + G.T
    mask = 1 - np.eye(len(b))
    dW, db = mask * both, e.mean(0)
    return dW, db


# fmt: off
SPEC = Exercise(
    oracle=ref.pseudo_gradient,
    returns=("dW", "db"),
    aspects=[Aspect("db", 1, INPUTS, only=["db"]), Aspect("dW", 2, INPUTS, only=["dW"])],
    nudges=(
        "Differentiate one unit's term by its input, for the unit on and for it off. "
        "Can one expression, in its value and its predicted probability, cover both?",
        "Call that the unit's error. Whose inputs does b_i enter, and with what slope? "
        "And whose does the weight between i and j enter?",
        "A product of `x.T` with the errors pairs every unit's value with every unit's error. "
        "Which two entries of it belong to one weight?",
    ),
    mistakes=table(pseudo_gradient, [
        *FIELD_ROWS,
        *GAP_ROWS,
        FLIPPED_SIGN,
        ("no sigmoid", "p", lambda z: z,
         "You take the input itself from each unit's value. "
         "What turns an input into a prediction?"),
        ("only units that are on", "e", lambda x, e: x * e,
         "Only the units that are on contribute. What is the error of a unit that is off?"),
        ("errors without a sign", "e", np.abs,
         "The error of a unit that is off has the wrong sign. "
         "Does a larger input make that unit's value likelier, or less likely?"),
        ("one error for on and off", "e", lambda p: 1 - p,
         "Every unit gets the error of a unit that is on. What is the term of one that is off?"),
        ("slope of the sigmoid", "e", lambda e, p: e * p * (1 - p),
         "Each error is multiplied by the slope of the sigmoid. What does the log do to that?"),
        ("product of means", "G", lambda x, e: np.outer(x.mean(0), e.mean(0)),
         "You multiply a mean error by a mean value. "
         "Which comes first, the product or the average?"),
        ("errors times errors", "G",
         [lambda e, x: e.T @ e / len(x), lambda e, x: e.T @ e / len(x) / 2],
         "You multiply two errors. How fast does a unit's input change with one of its weights?"),
        ("probabilities for neighbours", "both", lambda x, p: (x.T @ x - p.T @ p) / len(x),
         "Your second term multiplies two probabilities. "
         "In a unit's conditional, is the neighbour predicted or given?"),
        ("one conditional doubled", "both", [lambda G: 2 * G, lambda G: 2 * G.T],
         "dW is not symmetric. Do the two units of a weight have the same error?"),
        ("one conditional only", "both", [lambda G: G, lambda G: G.T],
         "dW is not symmetric. In the conditionals of how many units does one weight appear?"),
        ("one conditional only", "dW", [lambda G: G, lambda G: G.T]),
        ("diagonal kept", "mask", 1,
         "Only the diagonal of dW is wrong. Does a unit have a weight to itself?"),
        ("dW halved", "dW", [times(0.5), lambda both: both / 2],
         "Off the diagonal, dW is half of what it should be. "
         "When one parameter acts in two places, are the two slopes averaged or added?"),
        ("sum for mean", "result",
         [lambda right, x: scaled(right, len(x)), lambda right, x: scaled(right, len(x), 1),
          lambda right, x: scaled(right, 1, len(x))],
         "What is wrong is too large by a factor of the number of rows. "
         "Is it the gradient of a sum or of a mean?"),
        ("mean over units", "result",
         [lambda right, b: scaled(right, 1 / len(b)),
          lambda right, x, b: scaled(right, len(x) / len(b)),
          lambda right, x, b: scaled(right, len(x) / len(b), 1),
          lambda right, x, b: scaled(right, 1, len(x) / len(b))],
         "You divide by the number of units. Which axis of `x` is the mean taken over?"),
    ]),
)
