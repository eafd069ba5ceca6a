from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise
from partition_grader.specs._cases import each_of
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table, times
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array


def case(rows: int, d: int, rng: Generator) -> Args:
    return tuple(normal(rng, (3, rows, d)))


@steps
def sliced_loss(s: Array, v: Array, change: Array) -> Any:
    square = np.sum(v * s, axis=1) ** 2 / 2
    bend = np.sum(v * change, axis=1)
    return np.mean(square + bend)


# fmt: off
SPEC = Exercise(
    oracle=ref.sliced_loss,
    returns="loss",
    aspects=[
        Aspect("one dimension", 1, each_of(case, (1, 1), (2, 1), (4, 1))),
        Aspect("any dimension", 1.5, each_of(case, (1, 2), (3, 2), (2, 2), (4, 3))),
    ],
    nudges=(
        "Expand the square. One term has no model in it, and one has no s_data. Only the cross "
        "term needs work.",
        "The mean over the data is an integral against p_data. Since s_data is the gradient of "
        "log p_data, what is p_data times v . s_data?",
        "Along the line through x in the direction v, the cross term is the integral of v . s "
        "times a derivative of p_data. Move that derivative across. Which argument holds it now?",
    ),
    mistakes=table(sliced_loss, [
        FLIPPED_SIGN,
        ("no half", "square", times(2), "Your squared term is twice too large. Where is the 1/2?"),
        ("cross term halved", "bend", times(0.5),
         "Your term in `change` is half of what it should be. How many cross terms has a square?"),
        ("cross term's sign", "bend", NEGATED,
         "Your term in `change` has the wrong sign. How many minus signs does it collect?"),
        ("no cross term", "bend", ZERO,
         "Your loss does not depend on `change`. Would a score of zero then be the best of all?"),
        ("no square", "square", ZERO,
         "Your loss does not depend on `s`. Which terms of the expanded square hold the model?"),
        ("whole score", "square", lambda s: np.sum(s**2, 1) / 2,
         "You square the whole of `s`. That variant exists, but which part of s does this loss "
         "compare?"),
        ("squared before summing", "square", lambda s, v: np.sum((v * s) ** 2, 1) / 2,
         "You square each coordinate's product. Which comes first, the dot product or the square?"),
        ("change not projected", "bend", lambda change: change.sum(1),
         "You add up the entries of `change` as they are. Which component of s is compared?"),
        ("v used twice", "bend", lambda v, change: np.sum(v * v * change, 1),
         "You apply v twice to `change`. Along what has it already been differentiated?"),
        ("rows crossed", "bend", [lambda v, change: np.sum(v @ change.T, 1),
                                  lambda v, change: np.mean(v @ change.T, 1)],
         "Each `v` meets the `change` of every row. Which one belongs to it?"),
        ("rows crossed in the square", "square", lambda s, v: np.mean((v @ s.T) ** 2, 1) / 2,
         "Each `v` meets the `s` of every row. Which one belongs to it?"),
        ("unit directions", "v", lambda v: v / np.linalg.norm(v, axis=1, keepdims=True),
         "You scale each v to length 1. Was `change` taken along that, or along v as it is given?"),
        ("sum over rows", "result", lambda right, s: right * len(s),
         "Your loss grows with the number of rows. Is it a sum over them, or a mean?"),
        ("mean over coordinates", "result", lambda right, s: right / s.shape[1],
         "You divide by the number of coordinates too. What is the mean taken over?"),
    ]),
)
