"""Cases for a fully visible machine, and ways to get a unit's input wrong."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from partition_grader.spec import Args, HardCase, Mistake
from partition_grader.specs._machines import machine, repeating_rows
from partition_grader.strategies import bits, boltzmann_machines, distinct_rows
from partition_lab.engine.calls import Array

Field = Callable[[Array, Array, Array], Array]
"""(x, W, b) -> the input of every unit in every row."""


def field(x: Array, W: Array, b: Array) -> Array:
    return np.asarray(x @ W + b)


@st.composite
def problems(draw: st.DrawFn, least: int, most: int) -> Args:
    """(x, W, b), with that many rows."""
    W, b = draw(boltzmann_machines(sd=0.8))
    return draw(bits((draw(st.integers(least, most)), len(b)))), W, b


def case(rows: int, units: int) -> HardCase:
    draw_rows = repeating_rows if rows > 2 else distinct_rows
    return lambda rng: (draw_rows(rng, rows, units), *machine(rng, units, 0.7))


def mostly_on(rng: np.random.Generator) -> Args:
    """One row in which every unit has a neighbour that is on."""
    return rng.permutation([1.0, 1, 1, 0, 0])[None], *machine(rng, 5, 0.7)


_WRONG: list[tuple[str, list[Field], str]] = [
    (
        "missing bias",
        [lambda x, W, b: x @ W],
        "This is the result for a machine whose `b` is zero. What makes up the input of a unit?",
    ),
    (
        "weights ignored",
        [lambda x, W, b: 0 * x + b],
        "This is the result for a machine whose `W` is zero. What makes up the input of a unit?",
    ),
    (
        "weights halved",
        [lambda x, W, b: x @ W / 2 + b],
        "The weights act half as strongly as they should. The log-score has a 1/2, but in how many "
        "of its terms does each weight of a unit appear?",
    ),
    (
        "weights doubled",
        [lambda x, W, b: 2 * x @ W + b],
        "The weights act twice as strongly as they should. Does each neighbour count once?",
    ),
    (
        "input doubled",
        [lambda x, W, b: 2 * field(x, W, b)],
        "Every input is twice too large, as it would be for units of -1 and +1. "
        "By how much does the log-score change when a unit goes from 0 to 1?",
    ),
    (
        "input halved",
        [lambda x, W, b: field(x, W, b) / 2],
        "Every input is half of what it should be. "
        "By how much does the log-score change when a unit goes from 0 to 1?",
    ),
    (
        "on and off swapped",
        [lambda x, W, b: -field(x, W, b)],
        "You give each unit the probability of its other value. "
        "Should a large input make 1 likely, or 0?",
    ),
    (
        "bias with the wrong sign",
        [lambda x, W, b: x @ W - b],
        "A large bias makes your unit likely to be off. What does it do to the log-score?",
    ),
    (
        "weights with the wrong sign",
        [lambda x, W, b: b - x @ W],
        "A positive weight from a neighbour that is on makes your unit likely to be off. "
        "What does it do to the log-score?",
    ),
    (
        "one triangle of W",
        [lambda x, W, b: x @ np.triu(W) + b, lambda x, W, b: x @ np.tril(W) + b],
        "A unit is conditioned only on the units to one side of it, as in the chain rule. "
        "Which units does pseudolikelihood condition on?",
    ),
    (
        "neighbours of -1 and +1",
        [lambda x, W, b: (2 * x - 1) @ W + b, lambda x, W, b: 2 * ((2 * x - 1) @ W + b)],
        "A neighbour that is off counts as -1 in your inputs. What should it add to them?",
    ),
]


def field_mistakes(answer: Callable[[Field], Callable[..., Any]]) -> list[Mistake]:
    """The known mistakes of an exercise whose `answer` is built on given inputs."""
    return [Mistake(name, answer(way), hint) for name, ways, hint in _WRONG for way in ways]
