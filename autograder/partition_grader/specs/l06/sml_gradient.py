from functools import partial

import partition_reference as ref
from partition_grader.chains import GRADIENT, LINK, or_certain, sml_law
from partition_grader.chains.hard import DENSE, HARD, balanced, square
from partition_grader.laws import INDEPENDENCE
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs._phases import GRADIENT_ROWS, PERSISTENT_ROWS, sml
from partition_grader.specs.l06._cases import certain, drawn, fewer, soft, with_data
from partition_grader.steps import table

RETURNS = (GRADIENT, "new_chains")
EQUAL = Inputs(
    drawn(equal=True),
    examples=2,
    hard=[
        with_data(HARD[1], 1, 1),
        with_data(DENSE, 1, 1),
        with_data(square, 1, 1),
        with_data(HARD[3], 1, 3),
    ],
)
UNEQUAL = Inputs(
    drawn(equal=False),
    examples=3,
    hard=[
        with_data(fewer(HARD[2], 8000), 0.5, 2),
        with_data(HARD[4], 1.5, 4),
        with_data(partial(balanced, n=6, m=8), 0.002, 2),
    ],
)
CERTAIN = Inputs(hard=[certain(3, [0, 3, 1], [1], 1), certain(8, [3, 8], [0, 1, 1, 2, 5], 6)])

SPEC = Exercise(
    oracle=ref.sml_gradient,
    returns=RETURNS,
    law=or_certain(ref.sml_gradient, RETURNS, sml_law),
    replay=soft(1),
    aspects=[
        Aspect("new chains", 1, EQUAL, only=["new_chains", INDEPENDENCE]),
        Aspect("gradient", 1.5, EQUAL, only=GRADIENT),
        Aspect("returns the chains it used", 1, EQUAL, only=[LINK]),
        Aspect("different row counts", 1, UNEQUAL),
        Aspect("exact on certain draws", 0.5, CERTAIN),
    ],
    nudges=(
        "Move the chains once, and keep the result: you need it for a phase and to return it.",
        "Write a helper that takes some rows and gives their three means. Call it twice.",
    ),
    mistakes=table(sml, [*GRADIENT_ROWS, *PERSISTENT_ROWS]),
)
