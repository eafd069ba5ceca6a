from collections.abc import Callable
from typing import Any

from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs._chains import (
    GRADIENT,
    HARD,
    after,
    gradient_law,
    point_law,
    soft_start,
    starts,
)
from partition_grader.specs._wrong_steps import Step, step_mistakes
from partition_lab.engine.calls import Array
from partition_reference.rbm import phase_difference


def inputs(*steps: int) -> Inputs:
    def hard(k: int) -> HardCase:
        return lambda rng: (*HARD[k](rng), k)

    strategy = st.builds(lambda start, k: (*start, k), starts(), st.sampled_from(steps))
    return Inputs(strategy, examples=3, hard=[hard(k) for k in steps])


def built_on(gibbs: Step) -> Callable[..., Any]:
    def cd(v: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Any:
        chains = v
        for _ in range(k):
            chains = gibbs(chains, W, b, c, rng)
        return phase_difference(ref.rbm_statistics(v, W, c), ref.rbm_statistics(chains, W, c))

    return cd


SPEC = Exercise(
    oracle=ref.cd_gradient,
    returns=GRADIENT,
    law=lambda v, W, b, c, k: gradient_law(v, after(point_law(v), W, b, c, k), len(v), W, c),
    replay=lambda rng: (*soft_start(rng), 1),
    aspects=[Aspect("one step", 2, inputs(1)), Aspect("k steps", 2, inputs(2, 3, 4))],
    nudges=(
        "Both phases are the same three averages. Over which rows is each taken?",
        "Run the chains from `v` for k steps. Then find p(h | v) afresh for the rows you reach.",
    ),
    mistakes=[
        *step_mistakes(built_on),
        Mistake("flipped sign", lambda *args: [-part for part in ref.cd_gradient(*args)]),
        Mistake("ignores k", lambda v, W, b, c, k, rng: ref.cd_gradient(v, W, b, c, 1, rng)),
        Mistake(
            "sum for mean",
            lambda v, *rest: [len(v) * part for part in ref.cd_gradient(v, *rest)],
            "Your gradient grows with the number of rows. Is it that of a sum or of a mean?",
        ),
        Mistake(
            "one step too many",
            lambda v, W, b, c, k, rng: ref.cd_gradient(v, W, b, c, k + 1, rng),
            "Your chains go one step further than k. How many times do they leave the visibles?",
        ),
    ],
)
