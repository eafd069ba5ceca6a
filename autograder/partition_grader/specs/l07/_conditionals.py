"""Cases for a fully visible machine, and the input of its units in steps."""

import numpy as np
from hypothesis import strategies as st

from partition_grader.spec import Args, HardCase
from partition_grader.specs._machines import data_rows, machine, machines_with_data
from partition_grader.steps import NEGATED, ZERO, Row, steps, times
from partition_lab.engine.calls import Array


def problems(least: int, most: int) -> st.SearchStrategy[Args]:
    """(x, W, b), with that many rows."""
    return machines_with_data(st.integers(least, most), sd=0.8)


def case(rows: int, units: int) -> HardCase:
    return lambda rng: (data_rows(rng, rows, units), *machine(rng, units, 0.7))


def mostly_on(rng: np.random.Generator) -> Args:
    """One row in which every unit has a neighbour that is on."""
    return rng.permutation([1.0, 1, 1, 0, 0])[None], *machine(rng, 5, 0.7)


@steps
def field(x: Array, W: Array, b: Array) -> Array:
    neighbours = x
    from_others, bias = neighbours @ W, b
    return from_others + bias


# fmt: off
FIELD_ROWS: list[Row] = [
    ("missing bias", "bias", ZERO,
     "This is the result for a machine whose `b` is zero. What makes up the input of a unit?"),
    ("bias with the wrong sign", "bias", NEGATED,
     "A large bias makes your unit likely to be off. What does it do to the log-score?"),
    ("weights ignored", "from_others", ZERO,
     "This is the result for a machine whose `W` is zero. What makes up the input of a unit?"),
    ("weights halved", "from_others", times(0.5),
     "The weights act half as strongly as they should. "
     "The log-score has a 1/2, but in how many of its terms does each weight of a unit appear?"),
    ("weights doubled", "from_others", times(2),
     "The weights act twice as strongly as they should. Does each neighbour count once?"),
    ("weights with the wrong sign", "from_others", NEGATED,
     "A positive weight from a neighbour that is on makes your unit likely to be off. "
     "What does it do to the log-score?"),
    ("one triangle of W", "from_others",
     [lambda neighbours, W: neighbours @ np.triu(W), lambda neighbours, W: neighbours @ np.tril(W)],
     "A unit is conditioned only on the units to one side of it, as in the chain rule. "
     "Which units does pseudolikelihood condition on?"),
    ("neighbours of -1 and +1", "neighbours", lambda x: 2 * x - 1,
     "A neighbour that is off counts as -1 in your inputs. What should it add to them?"),
    ("neighbours of -1 and +1", "field", lambda x, W, b: 2 * ((2 * x - 1) @ W + b)),
    ("input doubled", "field", times(2),
     "Every input is twice too large, as it would be for units of -1 and +1. "
     "By how much does the log-score change when a unit goes from 0 to 1?"),
    ("input halved", "field", times(0.5),
     "Every input is half of what it should be. "
     "By how much does the log-score change when a unit goes from 0 to 1?"),
    ("on and off swapped", "field", NEGATED,
     "You give each unit the probability of its other value. "
     "Should a large input make 1 likely, or 0?"),
]
