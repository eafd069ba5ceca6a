import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, HardCase, Inputs
from partition_grader.specs._machines import ENERGY_ROWS, machine, machines_with_data
from partition_grader.steps import steps, table
from partition_lab.engine.calls import Array


def one_unit_off(rows: int, units: int) -> HardCase:
    return lambda rng: (rng.permutation(1 - np.eye(units))[:rows], *machine(rng, units))


ONE = Inputs(machines_with_data(st.just(1)), 3, [one_unit_off(1, 3), one_unit_off(1, 8)])
MANY = Inputs(machines_with_data(st.integers(2, 6)), 4, [one_unit_off(4, 4), one_unit_off(3, 5)])


@steps
def boltzmann_energy(s: Array, W: Array, b: Array) -> Array:
    pairs = (s @ W * s).sum(1)
    return -pairs / 2 - s @ b


# fmt: off
SPEC = Exercise(
    oracle=ref.boltzmann_energy,
    returns="energy",
    aspects=[Aspect("one state", 1, ONE), Aspect("many states", 0.5, MANY)],
    nudges=(
        "Start with a single state, a vector. Loops over the pairs will pass. "
        "How often does `s @ W @ s` count each pair?",
        "For many rows, `s @ W` has the shape of `s`. Each of its rows must meet the same row of "
        "`s` and no other: multiply entry by entry, then sum along the units.",
    ),
    mistakes=table(boltzmann_energy, [
        *ENERGY_ROWS,
        ("every row with every row", "pairs", lambda s, W: s @ W @ s.T,
         "You get a number for every pair of rows. Which of those pair a state with itself?"),
        ("rows mixed", "pairs", lambda s, W: (s @ W @ s.T).sum(1),
         "One state is right, but with several, each energy depends on the other rows. "
         "Which row should a row of `s @ W` be multiplied by?"),
        ("pairs summed over the rows", "pairs", lambda pairs: pairs.sum(),
         "One state is right, but with several, each gets the weights of all the rows. "
         "Along which axis do you sum?"),
        ("one unit of each pair", "pairs", lambda s, W: (s @ W).sum(1),
         "A weight counts even if only one of its units is on. "
         "How many times does the state appear in the term for the pairs?"),
        ("one number for all rows", "result",
         [lambda right: right.sum(), lambda right: right.mean()],
         "You return one number, but each row is a state with an energy of its own. "
         "Along which axis do you sum?"),
        ("score for energy", "result", lambda right: np.exp(-right),
         "This is the score of each state. What does the exercise ask for?"),
    ]),
)
