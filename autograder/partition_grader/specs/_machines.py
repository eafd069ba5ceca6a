"""Small Boltzmann machines for the cases of exercises, and ways to misread their parameters."""

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike

from partition_grader.spec import Args
from partition_grader.steps import NEGATED, ZERO, Row, times
from partition_grader.strategies import bits, boltzmann_machines, distinct_rows, normal
from partition_lab.engine.calls import Array


def symmetric(upper: ArrayLike, units: int) -> Array:
    """The weight matrix with these entries above its diagonal, row by row."""
    W = np.zeros((units, units))
    W[np.triu_indices(units, 1)] = upper
    return W + W.T


def machine(rng: np.random.Generator, units: int, sd: float = 1.0) -> tuple[Array, Array]:
    """(W, b), with no weight or bias so small that leaving it out would not show."""
    values = normal(rng, units * (units + 1) // 2, sd)
    values = np.round(values + np.copysign(0.2, values), 2)
    return symmetric(values[units:], units), values[:units]


def unjoined(rng: np.random.Generator) -> Args:
    """(one row, W, b): two units that are on share a weight of zero, which still has a gradient."""
    W, b = machine(rng, 3, 0.7)
    W[0, 1] = W[1, 0] = 0
    return np.array([[1.0, 1.0, rng.integers(2)]]), W, b


@st.composite
def machines_with_data(draw: st.DrawFn, rows: st.SearchStrategy[int], sd: float = 1.5) -> Args:
    """(x, W, b), with every unit visible."""
    W, b = draw(boltzmann_machines(sd=sd))
    return draw(bits((draw(rows), len(b)))), W, b


def data_rows(rng: np.random.Generator, rows: int, units: int) -> Array:
    """Binary rows that all differ, except that the second comes twice if there are over two."""
    if rows <= 2:
        return distinct_rows(rng, rows, units)
    distinct = distinct_rows(rng, rows - 1, units)
    return np.insert(distinct, 1, distinct[1], axis=0)


# fmt: off
# For an exercise that takes W and b, and scores whole states.
ENERGY_ROWS: list[Row] = [
    ("each pair counted twice", "W", times(2),
     "The weights act twice as strongly as they should. "
     "How many times does a sum over all i and j meet each pair of units?"),
    ("pairs halved twice", "W", times(0.5),
     "The weights act half as strongly as they should. "
     "If you visit each pair of units once, is there anything left to halve?"),
    ("missing bias", "b", ZERO,
     "This is the result for a machine whose `b` is zero. Which terms make up the energy?"),
    ("bias halved", "b", times(0.5),
     "The biases act half as strongly as they should. Which term does the 1/2 belong to?"),
    ("bias with the wrong sign", "b", NEGATED,
     "A positive bias should favour turning its unit on, and yours does the opposite. "
     "Does the minus sign in the energy cover both terms?"),
    ("weights with the wrong sign", "W", NEGATED,
     "A positive weight should favour having both its units on, and yours does the opposite. "
     "Does the minus sign in the energy cover both terms?"),
    ("energy with the wrong sign", "W b", NEGATED,
     "You favour the states that the machine dislikes, as if `W` and `b` were negated. "
     "Is a likely state one of high energy or of low?"),
]
# For a gradient with a step dW.
GAP_ROWS: list[Row] = [
    ("zero weights skipped", "dW", lambda right, W: right * (W != 0),
     "dW is zero wherever W is. Could a machine that starts from zero weights ever learn?"),
]
