import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.specs._machines import machine
from partition_grader.specs.l04._clamping import CLAMPING_ROWS, means
from partition_grader.steps import table
from partition_grader.strategies import bits, boltzmann_machines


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


SOME = Inputs(partly_clamped(), 4, [case(1, 3), case(2, 5), case(3, 4), case(4, 8), case(3, 3)])
NONE = Inputs(boltzmann_machines().map(lambda m: (np.zeros(0), *m)), 2, [case(0, 3), case(0, 6)])

# fmt: off
SPEC = Exercise(
    oracle=ref.clamped_means,
    returns=("pairs", "units"),
    aspects=[
        Aspect("units", 1, SOME, only=["units"]),
        Aspect("pairs", 1, SOME, only=["pairs"]),
        Aspect("nothing clamped", 0.5, NONE),
    ],
    nudges=(
        "List all states and keep those that begin with `v`. "
        "Their scores, divided by their own total, are their probabilities given v.",
        "`states[:, :len(v)] == v` compares every state with `v`, unit by unit. A state is kept if "
        "`all` of its row is true, which an empty row is.",
        "A mean is a sum of probability times value. "
        "For one state s, `np.outer(s, s)` holds every product of two units.",
    ),
    mistakes=table(means, [
        *CLAMPING_ROWS,
        ("nothing clamped", "v", lambda v: v[:0],
         "These are the means of the free machine, whatever `v` is. Which states agree with it?"),
        ("diagonal cleared", "pairs", lambda pairs: pairs - np.diag(np.diag(pairs)),
         "The diagonal of `pairs` is zero. What is the mean of a unit times itself?"),
        ("weighted twice", "pairs", lambda s, p: (s.T * p**2) @ s,
         "In `pairs`, each state counts for the square of its probability. "
         "How many of the two factors should carry the weight?"),
    ]),
)
