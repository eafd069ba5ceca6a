import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.steps import steps, table
from partition_grader.strategies import generators
from partition_lab.engine.calls import Array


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


@steps
def law_after(p: Array, T: Array, k: int) -> Array:
    T_k = np.linalg.matrix_power(T, k)
    return p @ T_k


# fmt: off
SPEC = Exercise(
    oracle=ref.law_after,
    returns="p_k",
    aspects=[Aspect("one step", 0.5, inputs(1)), Aspect("k steps", 1, inputs(2, 3, 4, 9))],
    nudges=(
        "To be in state j next, the chain must be in some state i now, and then move from i to j.",
        "That sum over i is one product of a vector and a matrix. How often do you need it?",
    ),
    mistakes=table(law_after, [
        ("columns for rows", "T", lambda T: T.T,
         "You read T[i, j] as a move from j to i. Which index is the state that you leave?"),
        ("power of each entry", "T_k", lambda T, k: T**k,
         "One step is right, but then probability leaks away. What does `**` do to an array?"),
        ("multiplied by k", "T_k", lambda k, T: k * T,
         "Your probabilities sum to k. Are k steps the same as k times one step?"),
        ("always one step", "k", 1,
         "Your result is that of one step, whatever k is. Where does the second step start?"),
        ("one step too many", "k", lambda k: k + 1,
         "Your chain goes one step further than k. How many times is T applied?"),
        ("one step too few", "k", lambda k: k - 1,
         "Your chain stops one step short of k. How many times is T applied?"),
        ("stationary law", "k", 10_000,
         "That is where the chain ends up in the long run. Where is it after only k steps?"),
        ("start ignored", "p", lambda p: np.eye(len(p))[0],
         "Your chain always starts in state 0. What does `p` say about the start?"),
        ("T squared each time", "k", [lambda k: 2 ** (k - 1), lambda k: 2**k],
         "Your number of steps doubles in each pass. Which matrix does each pass multiply by?"),
    ]),
)
