"""What the two conditionals of an RBM share: one is the other with the layers swapped."""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from partition_grader.spec import Args, Aspect, HardCase, Inputs, Mistake
from partition_grader.strategies import distinct_rows, normal, rbms_with_data
from partition_lab.engine.calls import Array
from partition_reference import sigmoid, softmax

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


def mistakes(turn: Turn, bias: str) -> list[Mistake]:
    def wrong(name: str, function: Callable[[Array, Array], Array], hint: str) -> Mistake:
        return Mistake(name, lambda given, W, a: function(given @ turn(W), a), hint)

    return [
        wrong(
            "bias missing",
            lambda x, a: sigmoid(x),
            f"Your result does not depend on `{bias}`. What makes up the input of a unit?",
        ),
        wrong(
            "bias subtracted",
            lambda x, a: sigmoid(x - a),
            f"A larger `{bias}` turns your units off. What does it do to their energy when on?",
        ),
        wrong(
            "weights subtracted",
            lambda x, a: sigmoid(a - x),
            "A positive weight turns your units off. What does it do to the energy of a pair?",
        ),
        wrong(
            "bias outside the sigmoid",
            lambda x, a: sigmoid(x) + a,
            f"`{bias}` is added to a probability. Is it not part of the unit's input?",
        ),
        wrong(
            "no sigmoid",
            lambda x, a: x + a,
            "These are the units' inputs, or log-odds. What turns them into probabilities?",
        ),
        wrong(
            "odds",
            lambda x, a: np.exp(x + a),
            "These are the odds of on against off. What do the two scores have to be divided by?",
        ),
        wrong(
            "probability of off",
            lambda x, a: sigmoid(-x - a),
            "These are the probabilities of being off. Should a large input make 1 more likely?",
        ),
        wrong(
            "softmax over units",
            lambda x, a: softmax(x + a),
            "Each of your rows sums to 1. Can several units of a layer be on at once?",
        ),
        wrong(
            "threshold at 0.5",
            lambda x, a: 1.0 * (x + a > 0),
            "You return each unit's likelier state. Is it a state that is asked for?",
        ),
        wrong(
            "inputs doubled",
            lambda x, a: sigmoid(2 * (x + a)),
            "Your log-odds are doubled, as for units of -1 and 1. Which values do ours take?",
        ),
        Mistake(
            "bias added to the weights",
            lambda given, W, a: sigmoid(given @ (turn(W) + a)),
            f"`{bias}` counts once for every given unit that is on. Where do your brackets close?",
        ),
        Mistake(
            "W the wrong way round",
            lambda given, W, a: sigmoid(given @ turn(W).T + a),
            "You use W the wrong way round. Which of its axes is the visible one?",
        ),
    ]
