from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.strategies import bits, reals
from partition_lab.engine.calls import Array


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


def enumerated(
    ends: Array, w: Array, off: float = -1, held: tuple[int, int] = (0, -1), joint: bool = False
) -> Array:
    s = np.where(ref.all_states(len(w) + 1), 1, off)
    links = s[:, :-1] * s[:, 1:]
    p = ref.softmax(links @ w)
    clamped = p * ((s[:, held] > 0) == (ends[:, None] > 0)).all(-1)
    clamped /= 1 if joint else clamped.sum(1, keepdims=True)
    return np.asarray((clamped.mean(0) - p) @ links)


def with_weights(scale: float) -> Callable[[Array, Array], Array]:
    return lambda ends, w: ref.chain_gradient(ends, scale * w)


ONE = Inputs(chains(st.just(1)), 3, [case(1, -1), case(2, 1), case(5, -1)])
MANY = Inputs(chains(st.integers(2, 5)), 3, [case(2, 1, -1), case(7, -1, -1, -1, -1, -1, 1)])

SPEC = Exercise(
    oracle=ref.chain_gradient,
    returns="dw",
    aspects=[Aspect("one training case", 1.5, ONE), Aspect("mean over cases", 1, MANY)],
    nudges=(
        "`2 * all_states(n) - 1` lists the states of n units that are -1 or +1. How many units "
        "does the chain have?",
        "Make a table with a row for each state and a column for each link's product. It gives "
        "you the log-scores, and it is also what you average, once clamped and once free.",
    ),
    mistakes=[
        Mistake("flipped sign", lambda ends, w: -ref.chain_gradient(ends, w)),
        Mistake(
            "sum for mean",
            lambda ends, w: len(ends) * ref.chain_gradient(ends, w),
            "Your gradient grows with the number of rows. Is it that of a sum or of a mean?",
        ),
        *(
            Mistake(
                "one row only",
                lambda ends, w, row=row: ref.chain_gradient(ends[[row]], w),
                "This is the gradient for a single row of `ends`. What becomes of the others?",
            )
            for row in (0, -1)
        ),
        Mistake(
            "units of 0 and 1",
            lambda ends, w: enumerated(ends, w, off=0),
            "Your states are made of 0 and 1. Which two values do the units of the chain take?",
        ),
        Mistake(
            "first two units clamped",
            lambda ends, w: enumerated(ends, w, held=(0, 1)),
            "You clamp the first two units of the chain. Where are its visible units?",
        ),
        Mistake(
            "clamped states divided by Z",
            lambda ends, w: enumerated(ends, w, joint=True),
            "Your clamped states count for their probabilities in the free chain, which sum to "
            "less than 1. Once the ends are given, which states share all of the probability?",
        ),
        Mistake(
            "no negative phase",
            lambda ends, w: ref.chain_gradient(ends, w) + np.tanh(w),
            "These are the clamped means alone. What does log Z contribute to the gradient?",
        ),
        Mistake(
            "links halved",
            with_weights(0.5),
            "The weights act half as strongly as they should. "
            "If you visit each link once, is there anything to halve?",
        ),
        Mistake(
            "links counted twice",
            with_weights(2),
            "The weights act twice as strongly as they should. How often do you count each link?",
        ),
        Mistake(
            "energy with the wrong sign",
            with_weights(-1),
            "This is the gradient at `-w`. Should a positive weight make its two units agree or "
            "differ?",
        ),
    ],
)
