import numpy as np

import partition_reference as ref
from partition_grader.spec import Exercise
from partition_grader.specs.l05._conditionals import aspects, conditional, rows
from partition_grader.steps import table
from partition_lab.engine.calls import Array


def hidden_probabilities(v: Array, W: Array, c: Array) -> Array:
    return conditional(v, W, c)


SPEC = Exercise(
    oracle=ref.hidden_probabilities,
    returns="p_h",
    aspects=aspects(np.asarray),
    nudges=(
        "First find the input of every hidden unit for every row. What shape has that array?",
        "A sum over the visible units, for all rows and hidden units at once, is a matrix product.",
    ),
    mistakes=table(hidden_probabilities, rows("c")),
)
