"""A phase and the difference of two, in steps, with the rows that the gradients inherit."""

from collections.abc import Callable
from itertools import product
from operator import sub
from typing import Any

import numpy as np

from partition_grader.chains import GRADIENT
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, Row, scaled, steps, times
from partition_lab.engine.calls import Array
from partition_reference import sigmoid, softplus


@steps
def average(rows: Array, p: Array, W: Array, c: Array) -> list[Array]:
    """The sums of v h, v and h over the rows, weighted by p."""
    inputs = rows @ W + c
    h = sigmoid(inputs)
    mean_v, mean_h = p @ rows, p @ h
    mean_vh = (rows.T * p) @ h
    return [mean_vh, mean_v, mean_h]


def equally(rows: Array, W: Array, c: Array) -> list[Array]:
    return average(rows, np.full(len(rows), 1 / len(rows)), W, c)


@steps
def difference(data_term: Any, model_term: Any, n: int) -> list[Array]:
    """The gradient for n examples."""
    positive, negative = data_term, model_term
    return [plus - minus for plus, minus in zip(positive, negative, strict=True)]


def in_some_parts(factor: Callable[[Any], float]) -> list[Callable[..., Any]]:
    """Wrong forms that scale one or more of (dW, db, dc) by a factor made from the arguments."""
    return [
        lambda right, given, chosen=chosen: scaled(right, *factor(given) ** np.array(chosen))
        for chosen in list(product((0, 1), repeat=3))[1:]
    ]


# fmt: off
AVERAGE_ROWS: list[Row] = [
    ("hidden bias missing", "inputs", lambda inputs, c: inputs - c,
     "The hidden means do not depend on `c`. What makes up a hidden unit's input?"),
    ("hidden units reversed", "inputs", NEGATED,
     "A large input turns your hidden units off. Which of the two values do you count?"),
    ("hidden bias outside", "h", lambda rows, W, c: sigmoid(rows @ W) + c,
     "`c` is added after the sigmoid. Can the mean of a 0/1 unit lie outside [0, 1]?"),
    ("not a probability", "h", [lambda inputs: inputs, lambda inputs: softplus(inputs)],
     "Your hidden means can lie outside [0, 1]. What turns an input into a probability?"),
    ("hidden units rounded", "h", lambda inputs: 1.0 * (inputs > 0),
     "Each hidden unit takes its likelier value. What is its mean if p = 0.7?"),
    ("product of means", "mean_vh", lambda mean_v, mean_h: np.outer(mean_v, mean_h),
     "dW is built from each unit's own mean. Does that show which units are on together?"),
]
DIFFERENCE_ROWS: list[Row] = [
    FLIPPED_SIGN,
    ("phases added", "negative", NEGATED,
     "Both phases pull the same way. What should be left when the model matches the data?"),
    ("positive phase only", "negative", ZERO,
     "This is the positive phase alone. What stops every score from rising for ever?"),
    ("negative phase only", "positive", ZERO,
     "This is the negative phase alone. Where does the data come in?"),
    ("negative phase only", "difference", lambda negative: negative),
    ("sum for mean", "difference", lambda right, n: scaled(right, n),
     "Your gradient grows with the amount of data. Is it that of a sum or of a mean?"),
    ("positive phase summed", "positive", lambda right, n: scaled(right, n),
     "Your positive phase grows with the amount of data. Are both phases averages?"),
    ("divided twice", "difference", lambda right, n: scaled(right, 1 / n),
     "Something that was an average already is divided by the number of examples. "
     "Should repeating the data change the gradient?"),
    ("divided twice", "positive", lambda right, n: scaled(right, 1 / n)),
    ("divided twice", "negative", lambda right, n: scaled(right, 1 / n)),
]
RBM_GRADIENT_ROWS: list[Row] = [
    *AVERAGE_ROWS,
    *DIFFERENCE_ROWS,
    ("tuples subtracted", "difference",
     lambda positive, negative: sub(tuple(positive), tuple(negative)),
     "Python cannot subtract one tuple from another. Can you take the three parts in turn?"),
]
for part, others in zip(GRADIENT, 1 - np.eye(3), strict=True):
    RBM_GRADIENT_ROWS += [
        ("a phase minus itself", "difference", times(*others),
         f"Your {part} is always zero. Is its line like the others?"),
        ("a part without its negative phase", "negative", times(*others),
         f"Your {part} has one phase only. Is its line like the others?"),
    ]
