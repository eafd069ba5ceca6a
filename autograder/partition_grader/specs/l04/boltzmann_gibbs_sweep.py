import partition_reference as ref
from partition_grader.laws import INDEPENDENCE
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs.l04 import _sweeps as cases
from partition_grader.specs.l04._sweeps import DRAW, EQUILIBRIUM, ORDER, PART
from partition_grader.specs.l04._wrong_sweeps import MISTAKES

INPUTS = Inputs(
    cases.starts(),
    examples=3,
    hard=[
        cases.square,
        cases.one_pinned,
        cases.two_pinned([0, 3], 8_000),
        cases.two_pinned([1, 4], 12_200),  # tall, as shared noise is sought in the two tallest
        cases.at_equilibrium(4, 1, 1, 4),
        cases.at_equilibrium(1, 2, 6, 1),
        cases.dominoes,
        *cases.HARD,
    ],
)

SPEC = Exercise(
    oracle=ref.boltzmann_gibbs_sweep,
    returns=PART,
    law=cases.sweep_law,
    replay=cases.square,
    aspects=[
        Aspect("each unit's draw", 1, INPUTS, only=[DRAW]),
        Aspect("one unit at a time", 1, INPUTS, only=[DRAW, EQUILIBRIUM]),
        Aspect("index order", 0.5, INPUTS, only=[DRAW, EQUILIBRIUM, ORDER]),
        Aspect("joint distribution", 1, INPUTS, only=[DRAW, EQUILIBRIUM, ORDER, PART]),
        Aspect("independent rows", 0.5, INPUTS, only=[DRAW, INDEPENDENCE]),
    ],
    nudges=(
        "Copy `s`, then loop over the units. Each pass replaces one column of the copy, in all "
        "rows together.",
        "Work out a unit's input inside the loop, from the copy as it is by then. To draw many "
        "coins at once, compare an array of uniform numbers with their probabilities.",
    ),
    mistakes=MISTAKES,
)
