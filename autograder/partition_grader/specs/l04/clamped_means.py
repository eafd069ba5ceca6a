import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs._machines import machine
from partition_grader.specs.l04._clamping import Pair, clamping_mistakes, completions
from partition_grader.strategies import bits, boltzmann_machines
from partition_lab.engine.calls import Array


@st.composite
def partly_clamped(draw: st.DrawFn) -> Args:
    W, b = draw(boltzmann_machines())
    return draw(bits(draw(st.integers(1, len(b) - 1)))), W, b


def case(clamped: int, units: int) -> HardCase:
    """The first unit is on and the second off, so that v does not read the same backwards."""
    return lambda rng: (
        np.append([1.0, 0.0], rng.integers(0, 2, 8))[:clamped],
        *machine(rng, units),
    )


def without_diagonal(v: Array, W: Array, b: Array) -> Pair:
    pairs, units = ref.clamped_means(v, W, b)
    return pairs - np.diag(units), units


def weighted_twice(v: Array, W: Array, b: Array) -> Pair:
    s = completions(v, len(b))
    ps = s * ref.softmax(ref.boltzmann_log_p_tilde(s, W, b))[:, None]
    return ps.T @ ps, ps.sum(0)


SOME = Inputs(partly_clamped(), 4, [case(1, 3), case(2, 5), case(3, 4), case(4, 8), case(3, 3)])
NONE = Inputs(boltzmann_machines().map(lambda m: (np.zeros(0), *m)), 2, [case(0, 3), case(0, 6)])

SPEC = Exercise(
    oracle=ref.clamped_means,
    returns=("pairs", "units"),
    aspects=[
        Aspect("units", 1, SOME, only=["units"]),
        Aspect("pairs", 1, SOME, only=["pairs"]),
        Aspect("nothing clamped", 0.5, NONE),
    ],
    nudges=(
        "List all states and keep those that begin with `v`. Their scores, divided by their own "
        "total, are their probabilities given v.",
        "A mean is a sum of probability times value. For one state s, `np.outer(s, s)` holds every "
        "product of two units.",
    ),
    mistakes=[
        *clamping_mistakes(lambda means: means),
        Mistake(
            "nothing clamped",
            lambda v, W, b: ref.clamped_means(v[:0], W, b),
            "These are the means of the free machine, whatever `v` is. Which states agree with it?",
        ),
        Mistake(
            "diagonal cleared",
            without_diagonal,
            "The diagonal of `pairs` is zero. What is the mean of a unit times itself?",
        ),
        Mistake(
            "weighted twice",
            weighted_twice,
            "In `pairs`, each state counts for the square of its probability. "
            "How many of the two factors should carry the weight?",
        ),
    ],
)
