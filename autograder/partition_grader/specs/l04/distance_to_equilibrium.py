from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.strategies import generators
from partition_lab.engine.calls import Array

right = ref.distance_to_equilibrium


def chain(rng: np.random.Generator, states: int, n_steps: int, spread: bool = False) -> Args:
    """A slow chain in which every move is possible, and whose T is not symmetric."""
    T = rng.integers(1, 30 // states + 1, (states, states)) / 100
    T[0, 1] += 0.1
    T[0, -1] += 0.15
    T[np.diag_indices(states)] += 1 - T.sum(1)
    p = np.linalg.matrix_power(T, 4096)[0]
    start = rng.multinomial(10, np.full(states, 1 / states)) / 100 if spread else np.zeros(states)
    start[0] += 1 - start.sum()
    return start, T, p / p.sum(), n_steps


def case(states: int, n_steps: int, spread: bool = False) -> HardCase:
    return lambda rng: chain(rng, states, n_steps, spread)


def measured_by(distance: Callable[..., Any]) -> Callable[..., Array]:
    return lambda start, T, p, n_steps: np.array(
        [distance(ref.law_after(start, T, t) - p) for t in range(n_steps + 1)]
    )


def moved_by(move: Callable[[Array, int], Array], scale: float = 0.5) -> Callable[..., Array]:
    """An answer that takes `move(T, t)` for the matrix of t steps."""
    return lambda start, T, p, n_steps: np.array(
        [scale * np.abs(start @ move(T, t) - p).sum() for t in range(n_steps + 1)]
    )


def chains(states: st.SearchStrategy[int]) -> st.SearchStrategy[Args]:
    return st.builds(chain, generators, states, st.integers(1, 5), st.booleans())


TWO = Inputs(chains(st.just(2)), 3, [case(2, 4), case(2, 0)])
MORE = Inputs(chains(st.integers(3, 5)), 3, [case(4, 3), case(6, 9, True), case(5, 60, True)])

SPEC = Exercise(
    oracle=right,
    returns="distances",
    aspects=[Aspect("two states", 1, TWO), Aspect("more states", 1, MORE)],
    nudges=(
        "Keep one vector, the chain's distribution now. Measure it, move it on a step, repeat.",
        "The distribution is a row, so it stands to the left of `T`. The first distance is that of "
        "`start` itself.",
    ),
    mistakes=[
        Mistake(
            "not halved",
            measured_by(lambda gap: np.abs(gap).sum()),
            "Your distances are twice too large. Probability that is missing in one state is "
            "surplus in another: how often do you count it?",
        ),
        Mistake(
            "no absolute value",
            measured_by(lambda gap: gap.sum() / 2),
            "Every distance is zero. What do the signed differences of two distributions sum to?",
        ),
        Mistake(
            "largest gap",
            measured_by(lambda gap: np.abs(gap).max()),
            "You report the gap in the worst single state. What of the gaps in the others?",
        ),
        *(
            Mistake(
                "mean gap",
                measured_by(lambda gap, scale=scale: scale * np.abs(gap).mean()),
                "Your distance is divided by the number of states. Is it a mean or a sum?",
            )
            for scale in (0.5, 1)
        ),
        *(
            Mistake(
                "squared gaps",
                measured_by(distance),
                "You square the gaps, as for a length. What does this distance do to each?",
            )
            for distance in (
                np.linalg.norm,
                lambda gap: np.linalg.norm(gap) / 2,
                lambda gap: gap @ gap / 2,
            )
        ),
        *(
            Mistake(
                "T on the wrong side",
                moved_by(lambda T, t: np.linalg.matrix_power(T.T, t), scale),
                "You move by the transpose of T. Which index of T[i, j] is the present state?",
            )
            for scale in (0.5, 1)
        ),
        *(
            Mistake(
                "power entry by entry",
                moved_by(move),
                "You raise each entry of T to the power t. Is that what t matrix products do?",
            )
            for move in (np.power, lambda T, t: T**t if t else np.eye(len(T)))
        ),
        Mistake(
            "restart at each step",
            moved_by(lambda T, t: np.linalg.matrix_power(T, min(t, 1))),
            "After the first step your distance stops changing. Where does the second start from?",
        ),
        Mistake(
            "a step ahead",
            moved_by(lambda T, t: np.linalg.matrix_power(T, t + 1)),
            "Each distance belongs one place later. How many steps come before the first?",
        ),
        *(
            Mistake(
                "one distance too few",
                lambda *args, kept=kept: right(*args)[kept],
                "One distance is missing. How many times are there from 0 to `n_steps`?",
            )
            for kept in (np.s_[1:], np.s_[:-1])
        ),
    ],
)
