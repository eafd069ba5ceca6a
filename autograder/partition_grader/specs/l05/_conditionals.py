"""What the two conditionals of an RBM share: one is the other with the layers swapped."""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from partition_grader.spec import Args, Aspect, HardCase, Inputs
from partition_grader.steps import NEGATED, ZERO, Row, steps, times
from partition_grader.strategies import distinct_rows, normal, rbms_with_data
from partition_lab.engine.calls import Array
from partition_reference import sigmoid, softmax, softplus

Turn = Callable[[Array], Array]
"""Between W and the matrix with one row for each unit that is given."""


def aspects(turn: Turn) -> list[Aspect]:
    def sized(rows: int, given: int, asked: int) -> HardCase:
        def case(rng: Generator) -> Args:
            W, bias = normal(rng, (given, asked)), normal(rng, asked)
            return distinct_rows(rng, rows, given), turn(W), bias

        return case

    def arguments(model: tuple[Array, ...]) -> Args:
        given, W, _, bias = model
        return given, turn(W), bias

    strategy = st.builds(arguments, rbms_with_data())
    hard = [sized(2, 4, 3), sized(3, 3, 3), sized(1, 2, 5), sized(5, 8, 1)]
    return [Aspect("values", 1.5, Inputs(strategy, hard=hard))]


@steps
def conditional(states: Array, weights: Array, bias: Array) -> Array:
    x, a = states @ weights, bias
    inputs = x + a
    p = sigmoid(inputs)
    return p


# fmt: off
def rows(bias: str) -> list[Row]:
    return [
        ("bias missing", "a", ZERO,
         f"Your result does not depend on `{bias}`. What makes up the input of a unit?"),
        ("bias subtracted", "a", NEGATED,
         f"A larger `{bias}` turns your units off. What does it do to their energy when on?"),
        ("bias outside the sigmoid", "p", lambda x, a: sigmoid(x) + a,
         f"`{bias}` is added to a probability. Is it not part of the unit's input?"),
        ("bias added to the weights", "a", lambda states, a: states.sum(1, keepdims=True) * a,
         f"`{bias}` counts once for every given unit that is on. Where do your brackets close?"),
        ("weights subtracted", "x", NEGATED,
         "A positive weight turns your units off. What does it do to the energy of a pair?"),
        ("W the wrong way round", "x", lambda states, weights: states @ weights.T,
         "You use W the wrong way round. Which of its axes is the visible one?"),
        ("inputs doubled", "inputs", times(2),
         "Your log-odds are doubled, as for units of -1 and 1. Which values do ours take?"),
        ("probability of off", "inputs", NEGATED,
         "These are the probabilities of being off. Should a large input make 1 more likely?"),
        ("no sigmoid", "p", lambda inputs: inputs,
         "These are the units' inputs, or log-odds. What turns them into probabilities?"),
        ("odds", "p", lambda inputs: np.exp(inputs),
         "These are the odds of on against off. What do the two scores have to be divided by?"),
        ("softmax over units", "p", lambda inputs: softmax(inputs),
         "Each of your rows sums to 1. Can several units of a layer be on at once?"),
        ("one total for the layer", "p",
         lambda inputs: np.exp(inputs) / (1 + np.exp(inputs).sum(1, keepdims=True)),
         "A unit's probability falls when another's input rises. "
         "Given the other layer, do the units of this one compete?"),
        ("threshold at 0.5", "p", lambda p: 1.0 * (p > 0.5),
         "You return each unit's likelier state. Is it a state that is asked for?"),
        ("another curve", "p",
         [lambda inputs: np.tanh(inputs), lambda inputs: softplus(inputs), lambda p: np.log(p)],
         "Something other than a probability comes out of each input. "
         "What should an input of 0 give?"),
    ]
