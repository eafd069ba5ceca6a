"""Small Boltzmann machines for the cases of exercises, and ways to misread their parameters."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from partition_grader.spec import Args, Mistake
from partition_grader.strategies import distinct_rows, normal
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


def repeating_rows(rng: np.random.Generator, rows: int, units: int) -> Array:
    """Binary rows that all differ, except that the second comes twice."""
    distinct = distinct_rows(rng, rows - 1, units)
    return np.insert(distinct, 1, distinct[1], axis=0)


def gaps_skipped(right: Callable[..., Any]) -> Mistake:
    """A gradient `right(data, W, b) -> (dW, db)` that is cleared wherever W is zero."""

    def gradient(data: Array, W: Array, b: Array) -> tuple[Array, Array]:
        dW, db = right(data, W, b)
        return dW * (W != 0), db

    return Mistake(
        "zero weights skipped",
        gradient,
        "dW is zero wherever W is. Could a machine that starts from zero weights ever learn?",
    )


def energy_mistakes(right: Callable[..., Any]) -> list[Mistake]:
    """The known mistakes of an exercise `right(data, W, b, ...)` that scores whole states."""

    def scaled(weights: float, biases: float) -> Callable[..., Any]:
        return lambda data, W, b, *rest: right(data, weights * W, biases * b, *rest)

    return [
        Mistake(
            "each pair counted twice",
            scaled(2, 1),
            "The weights act twice as strongly as they should. "
            "How many times does a sum over all i and j meet each pair of units?",
        ),
        Mistake(
            "pairs halved twice",
            scaled(0.5, 1),
            "The weights act half as strongly as they should. "
            "If you visit each pair of units once, is there anything left to halve?",
        ),
        Mistake(
            "missing bias",
            scaled(1, 0),
            "This is the result for a machine whose `b` is zero. Which terms make up the energy?",
        ),
        Mistake(
            "bias halved",
            scaled(1, 0.5),
            "The biases act half as strongly as they should. Which term does the 1/2 belong to?",
        ),
        Mistake(
            "bias with the wrong sign",
            scaled(1, -1),
            "A positive bias should favour turning its unit on, and yours does the opposite. "
            "Does the minus sign in the energy cover both terms?",
        ),
        Mistake(
            "weights with the wrong sign",
            scaled(-1, 1),
            "A positive weight should favour having both its units on, and yours does the "
            "opposite. Does the minus sign in the energy cover both terms?",
        ),
        Mistake(
            "energy with the wrong sign",
            scaled(-1, -1),
            "You favour the states that the machine dislikes, as if `W` and `b` were negated. "
            "Is a likely state one of high energy or of low?",
        ),
        *(
            Mistake(
                "a sign and a factor",
                scaled(weights, biases),
                f"Two things are off: the weights act {size} as strongly as they should, and the "
                "weights, the biases or both have the wrong sign. With two units on, what do "
                "their weight and their biases add to the energy?",
            )
            for size, factor in (("twice", 2), ("half", 0.5))
            for weights, biases in ((-factor, -1), (-factor, 1), (factor, -1))
        ),
    ]
