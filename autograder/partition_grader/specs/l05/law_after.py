import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.strategies import generators


def chain(rng: Generator, states: int, k: int) -> Args:
    """(p, T, k) in hundredths. The chain tends to stay put, so that every step shows."""
    extra = rng.multinomial(15 - states, np.full(states, 1 / states), states + 1) + 1
    stay, onward = np.eye(states), np.roll(np.eye(states), 1, axis=1)
    T = 85 * stay + extra[1:]
    T[0] += 15 * (onward[0] - stay[0])  # so that T is never symmetric
    return (85 * stay[0] + extra[0]) / 100, T / 100, k


def inputs(*steps: int) -> Inputs:
    strategy = st.builds(chain, generators, st.integers(2, 5), st.sampled_from(steps))
    return Inputs(strategy, 4, [lambda rng: chain(rng, 3, max(steps))])


SPEC = Exercise(
    oracle=ref.law_after,
    returns="p_k",
    aspects=[Aspect("one step", 0.5, inputs(1)), Aspect("k steps", 1, inputs(2, 3, 4, 9))],
    nudges=(
        "To be in state j next, the chain must be in some state i now, and then move from i to j.",
        "That sum over i is one product of a vector and a matrix. How often do you need it?",
    ),
    mistakes=[
        Mistake(
            "columns for rows",
            lambda p, T, k: ref.law_after(p, T.T, k),
            "You read T[i, j] as a move from j to i. Which index is the state that you leave?",
        ),
        Mistake(
            "power of each entry",
            lambda p, T, k: p @ T**k,
            "One step is right, but then probability leaks away. What does `**` do to an array?",
        ),
        Mistake(
            "multiplied by k",
            lambda p, T, k: k * p @ T,
            "Your probabilities sum to k. Are k steps the same as k times one step?",
        ),
        Mistake(
            "always one step",
            lambda p, T, k: p @ T,
            "Your result is that of one step, whatever k is. Where does the second step start?",
        ),
        Mistake(
            "one step too many",
            lambda p, T, k: ref.law_after(p, T, k + 1),
            "Your chain goes one step further than k. How many times is T applied?",
        ),
        Mistake(
            "one step too few",
            lambda p, T, k: ref.law_after(p, T, k - 1),
            "Your chain stops one step short of k. How many times is T applied?",
        ),
        Mistake(
            "stationary law",
            lambda p, T, k: ref.law_after(p, T, 10_000),
            "That is where the chain ends up in the long run. Where is it after only k steps?",
        ),
        Mistake(
            "start ignored",
            lambda p, T, k: np.linalg.matrix_power(T, k)[0],
            "Your chain always starts in state 0. What does `p` say about the start?",
        ),
    ],
)
