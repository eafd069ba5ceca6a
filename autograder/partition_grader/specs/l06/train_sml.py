import partition_reference as ref
from partition_grader.chains import or_certain
from partition_grader.chains.hard import DENSE, HARD, square
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs.l06._cases import drawn, fewer, soft, with_data
from partition_grader.specs.l06._certain_training import CERTAIN
from partition_grader.specs.l06._training_laws import training_law
from partition_grader.specs.l06._wrong_training import training_mistakes

RETURNS = (("W", "b", "c"), "chains")
TINY = 1e-5  # a learning rate that leaves the chains' law all but unchanged

# The numbers after each model: data rows a chain, k, the learning rate and n_steps.
ONE_UPDATE = Inputs(
    drawn(equal=True).map(lambda args: (*args, 0.5, 1)),
    examples=3,
    hard=[
        with_data(HARD[1], 0.75, 1, 0.5, 1),
        with_data(DENSE, 1, 1, 2.0, 1),
        with_data(square, 1, 1, 0.25, 1),
        with_data(fewer(HARD[3], 5000), 1.5, 3, 1.5, 1),
    ],
)
CARRIED = Inputs(
    hard=[
        with_data(fewer(HARD[3], 6000), 0.5, 1, TINY, 3),
        with_data(fewer(HARD[4], 6000), 1, 2, TINY, 2),
    ]
)

SPEC = Exercise(
    oracle=ref.train_sml,
    returns=RETURNS,
    law=or_certain(ref.train_sml, RETURNS, training_law),
    replay=soft(1, 0.1, 2),
    aspects=[
        Aspect("one update", 1.5, ONE_UPDATE),
        Aspect("chains carried over", 1.5, CARRIED, only=["chains", "independence"]),
        Aspect("updates add up", 0.5, CARRIED),
        Aspect("exact on certain draws", 1, Inputs(hard=CERTAIN)),
    ],
    nudges=(
        "Four things change in every pass of the loop. Does the next pass see all four?",
        "`W += ...` writes into the caller's array. `W = W + ...` makes a new one.",
    ),
    mistakes=training_mistakes(),
)
