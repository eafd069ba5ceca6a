import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs._machines import gaps_skipped, machine, repeating_rows, unjoined
from partition_grader.specs.l04._clamping import clamping_mistakes
from partition_grader.specs.l04._wrong_gradients import MISTAKES, built_on
from partition_grader.strategies import bits, boltzmann_machines, distinct_rows


@st.composite
def problems(draw: st.DrawFn, hidden: bool) -> Args:
    W, b = draw(boltzmann_machines())
    visible = draw(st.integers(1, len(b) - 1)) if hidden else len(b)
    return draw(bits((draw(st.integers(1, 5)), visible))), W, b


def case(rows: int, visible: int, hidden: int, sd: float = 1.0) -> HardCase:
    draw_rows = repeating_rows if rows > 2 else distinct_rows
    return lambda rng: (draw_rows(rng, rows, visible), *machine(rng, visible + hidden, sd))


def one_visible_unit(rng: np.random.Generator) -> Args:
    return rng.permutation([[0.0], [1.0], [1.0], [1.0]]), *machine(rng, 3)


VISIBLE = Inputs(
    problems(False), 2, [case(5, 3, 0), case(4, 4, 0), case(1, 2, 0), case(3, 8, 0), unjoined]
)
HIDDEN = Inputs(
    problems(True),
    3,
    [case(2, 3, 1), case(1, 2, 2), one_visible_unit, case(5, 3, 2, sd=2.0), case(3, 4, 4)],
)

SPEC = Exercise(
    oracle=ref.boltzmann_gradient,
    returns=("dW", "db"),
    aspects=[
        Aspect("db, all units visible", 0.5, VISIBLE, only=["db"]),
        Aspect("dW, all units visible", 1, VISIBLE, only=["dW"]),
        Aspect("db, hidden units", 1, HIDDEN, only=["db"]),
        Aspect("dW, hidden units", 1, HIDDEN, only=["dW"]),
    ],
    nudges=(
        "`clamped_means` gives both terms. What do you clamp for the first, and for the second?",
        "Average the clamped means over the rows of `data`, and take away the means for an empty "
        "`v`. Then see to the diagonal.",
    ),
    mistakes=[
        *MISTAKES,
        gaps_skipped(ref.boltzmann_gradient),
        *clamping_mistakes(built_on),
        Mistake("wrong order", lambda *args: ref.boltzmann_gradient(*args)[::-1]),
    ],
)
