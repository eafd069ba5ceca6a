"""What the two sampled gradients share. They differ only in where the chains start."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from hypothesis import strategies as st
from numpy.random import Generator

from partition_grader.chains import starts
from partition_grader.chains.hard import HardModel, balanced, square
from partition_grader.spec import Aspect, HardCase, Inputs, Mistake
from partition_grader.specs._wrong_phases import FLIPPED, Sml, gradient_mistakes
from partition_lab.engine.calls import Array

Begin = Callable[[Array, Generator], Array]
"""From the data to the chains' first states."""


def with_k(case: HardCase, k: int) -> HardCase:
    return lambda rng: (*case(rng), k)


def aspects(
    hard: dict[int, HardModel], dense: HardModel, certain: Sequence[HardCase]
) -> list[Aspect]:
    def inputs(steps: Sequence[int], *more: HardCase) -> Inputs:
        strategy = st.builds(lambda start, k: (*start, k), starts(), st.sampled_from(steps))
        return Inputs(strategy, 3, [*(with_k(hard[k], k) for k in steps), *more])

    one = inputs([1], with_k(dense, 1), with_k(square, 1))
    return [
        Aspect("dW after one step", 1, one, only=["dW"]),
        Aspect("db and dc after one step", 1, one, only=["db", "dc"]),
        Aspect("k steps", 1.5, inputs([2, 3, 4], with_k(partial(balanced, n=7, m=5), 2))),
        Aspect("exact on certain draws", 0.5, Inputs(hard=certain)),
    ]


def started(begin: Begin, sml: Sml) -> Callable[..., Any]:
    return lambda v, W, b, c, k, rng: sml(v, begin(v, rng), W, b, c, k, rng)[0]


def mistakes(begin: Begin) -> list[Mistake]:
    answer = partial(started, begin)
    return [*gradient_mistakes(answer), Mistake("flipped sign", answer(FLIPPED))]
