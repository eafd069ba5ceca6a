from collections.abc import Callable
from typing import Any

from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.chains import after, or_certain, point_law, soft_start, starts
from partition_grader.chains.hard import DENSE, HARD, ladder, square
from partition_grader.laws import binary_samples
from partition_grader.spec import Aspect, Exercise, HardCase, Inputs
from partition_grader.specs._wrong_phases import Sml, built_on, count_mistakes
from partition_grader.specs._wrong_steps import all_step_mistakes


def inputs(*cases: tuple[HardCase, int]) -> Inputs:
    def hard(case: HardCase, k: int) -> HardCase:
        return lambda rng: (*case(rng), k)

    steps = st.sampled_from(sorted({min(k, 4) for _, k in cases}))
    strategy = st.builds(lambda start, k: (*start, k), starts(), steps)
    return Inputs(strategy, 3, [hard(*case) for case in cases])


def chains_of(sml: Sml) -> Callable[..., Any]:
    return lambda chains, *rest: sml(chains[:1], chains, *rest)[1]


LADDER = (lambda rng: ladder(rng, 8, [0, 1, 2]), 6)

SPEC = Exercise(
    oracle=ref.advance_chains,
    returns="new_chains",
    law=or_certain(
        ref.advance_chains,
        "new_chains",
        lambda v, W, b, c, k: binary_samples(
            "new_chains", after(point_law(v), W, b, c, k), v.times
        ),
    ),
    replay=lambda rng: (*soft_start(rng), 1),
    aspects=[
        Aspect("one step", 1, inputs((HARD[1], 1), (DENSE, 1), (square, 1))),
        Aspect("k steps", 1, inputs((HARD[2], 2), (HARD[3], 3), (HARD[4], 4), LADDER)),
    ],
    nudges=(
        "Write one step first: two sets of probabilities, each followed by a draw. Then repeat it.",
        "To draw many coins at once, compare an array of uniform numbers with their probabilities.",
    ),
    mistakes=[
        *all_step_mistakes(lambda gibbs: chains_of(built_on(gibbs))),
        *count_mistakes(chains_of),
    ],
)
