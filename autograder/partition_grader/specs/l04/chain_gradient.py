import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.specs.l04._wrong_chains import MISTAKES
from partition_grader.strategies import bits, reals


@st.composite
def chains(draw: st.DrawFn, rows: st.SearchStrategy[int]) -> Args:
    return 2 * draw(bits((draw(rows), 2))) - 1, draw(reals(draw(st.integers(1, 5)), 1.0))


def case(links: int, *agreements: int) -> HardCase:
    """Weights of about 1, so that each end is still felt at the other."""

    def draw(rng: np.random.Generator) -> Args:
        first = rng.choice([-1.0, 1.0], len(agreements))
        w = np.round(rng.uniform(0.6, 1.6, links), 2) * rng.choice([-1, 1], links)
        return np.column_stack([first, first * agreements]), w

    return draw


def broken_link(rng: np.random.Generator) -> Args:
    ends, w = case(3, -1)(rng)
    return ends, w * rng.permutation([0, 1, 1]) + 0.0  # adding zero turns -0 into 0


ONE = Inputs(chains(st.just(1)), 3, [case(1, -1), case(2, 1), case(5, -1), broken_link])
MANY = Inputs(chains(st.integers(2, 5)), 3, [case(2, 1, -1), case(7, -1, -1, -1, -1, -1, 1)])

SPEC = Exercise(
    oracle=ref.chain_gradient,
    returns="dw",
    aspects=[Aspect("one training case", 1.5, ONE), Aspect("mean over cases", 1, MANY)],
    nudges=(
        "For a table `s` of states, `s[:, :-1]` holds the left unit of every link. Where are the "
        "right ones, and how do the products and `w` make a log-score?",
        "Average the table of products with the scores as weights: over all states for the free "
        "means, and for each row of `ends`, over the states that match it at both ends.",
    ),
    mistakes=MISTAKES,
)
