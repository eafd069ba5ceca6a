from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.chains import after, or_certain, point_law, soft_start, starts
from partition_grader.chains.hard import DENSE, HARD, ladder, square
from partition_grader.laws import binary_samples
from partition_grader.spec import Aspect, Exercise, HardCase, Inputs
from partition_grader.specs._cases import followed_by
from partition_grader.specs._gibbs import COUNT_ROWS, GIBBS_ROWS, run_chains
from partition_grader.steps import table
from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check


def inputs(*cases: tuple[HardCase, int]) -> Inputs:
    steps = st.sampled_from(sorted({min(k, 4) for _, k in cases}))
    strategy = st.builds(lambda start, k: (*start, k), starts(), steps)
    return Inputs(strategy, 3, [followed_by(case, k) for case, k in cases])


LADDER = (lambda rng: ladder(rng, 8, [0, 1, 2]), 6)


def advance_chains(chains: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Array:
    return run_chains(chains, W, b, c, k, rng)[0][-1]


def law(chains: Rows, W: Array, b: Array, c: Array, k: int) -> list[Check]:
    return binary_samples("new_chains", after(point_law(chains), W, b, c, k), chains.times)


SPEC = Exercise(
    oracle=ref.advance_chains,
    returns="new_chains",
    law=or_certain(ref.advance_chains, "new_chains", law),
    replay=lambda rng: (*soft_start(rng), 1),
    aspects=[
        Aspect("one step", 1, inputs((HARD[1], 1), (DENSE, 1), (square, 1))),
        Aspect("k steps", 1, inputs((HARD[2], 2), (HARD[3], 3), (HARD[4], 4), LADDER)),
    ],
    nudges=(
        "Write one step first: two sets of probabilities, each followed by a draw. Then repeat it.",
        "To draw many coins at once, compare an array of uniform numbers with their probabilities.",
    ),
    mistakes=table(advance_chains, [*GIBBS_ROWS, *COUNT_ROWS]),
)
