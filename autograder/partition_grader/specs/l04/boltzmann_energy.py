import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs._machines import energy_mistakes, machine
from partition_grader.strategies import bits, boltzmann_machines


@st.composite
def states(draw: st.DrawFn, rows: st.SearchStrategy[int]) -> Args:
    W, b = draw(boltzmann_machines())
    return draw(bits((draw(rows), len(b)))), W, b


def one_unit_off(rows: int, units: int) -> HardCase:
    return lambda rng: (rng.permutation(1 - np.eye(units))[:rows], *machine(rng, units))


ONE = Inputs(states(st.just(1)), 3, [one_unit_off(1, 3), one_unit_off(1, 8)])
MANY = Inputs(states(st.integers(2, 6)), 4, [one_unit_off(4, 4), one_unit_off(3, 5)])

SPEC = Exercise(
    oracle=ref.boltzmann_energy,
    returns="energy",
    aspects=[Aspect("one state", 1, ONE), Aspect("many states", 0.5, MANY)],
    nudges=(
        "Start with a single state, a vector. What do `s @ W @ s` and `s @ b` add up?",
        "For many rows, `s @ W` has the shape of `s`. Each of its rows must meet the same row of "
        "`s` and no other: multiply entry by entry, then sum along the units.",
    ),
    mistakes=[
        *energy_mistakes(ref.boltzmann_energy),
        Mistake(
            "every row with every row",
            lambda s, W, b: -s @ W @ s.T / 2 - s @ b,
            "You get a number for every pair of rows. Which of those pair a state with itself?",
        ),
        Mistake(
            "rows mixed",
            lambda s, W, b: -(s @ W @ s.T).sum(1) / 2 - s @ b,
            "One state is right, but with several, each energy depends on the other rows. "
            "Which row should a row of `s @ W` be multiplied by?",
        ),
        *(
            Mistake(
                "one number for all rows",
                lambda s, W, b, pool=pool: pool(ref.boltzmann_energy(s, W, b)),
                "You return one number, but each row is a state with an energy of its own. "
                "Along which axis do you sum?",
            )
            for pool in (np.sum, np.mean)
        ),
        Mistake(
            "pairs summed over the rows",
            lambda s, W, b: -(s @ W * s).sum() / 2 - s @ b,
            "One state is right, but with several, each gets the weights of all the rows. "
            "Along which axis do you sum?",
        ),
        Mistake(
            "one unit of each pair",
            lambda s, W, b: -(s @ W).sum(1) / 2 - s @ b,
            "A weight counts even if only one of its units is on. "
            "How many times does the state appear in the term for the pairs?",
        ),
        Mistake(
            "score for energy",
            lambda s, W, b: np.exp(-ref.boltzmann_energy(s, W, b)),
            "This is the score of each state. What does the exercise ask for?",
        ),
    ],
)
