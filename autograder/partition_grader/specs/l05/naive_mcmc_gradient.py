import numpy as np

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise
from partition_grader.specs._chains import GRADIENT, after, gradient_law, soft_start
from partition_grader.specs.l05.cd_gradient import inputs

SPEC = Exercise(
    oracle=ref.naive_mcmc_gradient,
    returns=GRADIENT,
    law=lambda v, W, b, c, k: gradient_law(
        v, after(np.full((1, 2 ** len(b)), 0.5 ** len(b)), W, b, c, k), len(v), W, c
    ),
    replay=lambda rng: (*soft_start(rng), 1),
    aspects=[Aspect("one step", 2, inputs(1)), Aspect("k steps", 2, inputs(2, 3, 4))],
    nudges=(
        "There are three jobs: start the chains, move them k times, and compare two phases.",
        "The start has the shape of `v`, but none of its values: each entry is a fair coin.",
    ),
)
