import numpy as np

import partition_reference as ref
from partition_grader.spec import Exercise
from partition_grader.specs.l05._conditionals import aspects, conditional, rows
from partition_grader.steps import table
from partition_lab.engine.calls import Array


def visible_probabilities(h: Array, W: Array, b: Array) -> Array:
    return conditional(h, W.T, b)


# fmt: off
SPEC = Exercise(
    oracle=ref.visible_probabilities,
    returns="p_v",
    aspects=aspects(np.transpose),
    nudges=(
        "Hold h fixed, and collect the terms of -E by visible unit. What multiplies v_i?",
        "That is the unit's input, and the rest goes as for a hidden unit. "
        "Over which index of W is the sum now?",
        "You have (rows, hidden) and want (rows, visible). What shape must multiply h?",
    ),
    mistakes=table(visible_probabilities, [
        *rows("b"),
        ("W reshaped", "W", lambda W: W.reshape(W.shape[::-1]).T,
         "Your weights join the wrong pairs of units. Is a reshape the same as a transpose?"),
    ]),
)
