from functools import partial

import partition_reference as ref
from partition_grader.chains import after, point_law, soft_start, starts
from partition_grader.chains.hard import DENSE, HARD, balanced, square
from partition_grader.laws import INDEPENDENCE, binary_samples
from partition_grader.spec import Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs._wrong_steps import all_step_mistakes

SHAPES: list[HardCase] = [square, partial(balanced, n=8, m=5), partial(balanced, n=2, m=8)]
INPUTS = Inputs(starts(), examples=5, hard=[HARD[1], HARD[2], DENSE, *SHAPES])

SPEC = Exercise(
    oracle=ref.gibbs_step,
    returns="v_new",
    law=lambda v, W, b, c: binary_samples("v_new", after(point_law(v), W, b, c, 1), v.times),
    replay=soft_start,
    aspects=[
        Aspect("distribution", 2.5, INPUTS, only=["v_new"]),
        Aspect("independent rows", 0.5, INPUTS, only=["v_new", INDEPENDENCE]),
    ],
    nudges=(
        "A step has two halves, and each ends in a draw. What do you condition on in each?",
        "To draw many coins at once, compare an array of uniform numbers with their probabilities.",
    ),
    mistakes=[
        *all_step_mistakes(lambda gibbs: gibbs),
        Mistake(
            "two steps",
            lambda v, W, b, c, rng: ref.advance_chains(v, W, b, c, 2, rng),
            "Your chains take two steps. How often does one step go up and come down?",
        ),
        Mistake(
            "no step",
            lambda v, *rest: v,
            "The rows come back as they went in. Which array do you return?",
        ),
        Mistake(
            "half a step",
            lambda v, W, b, c, rng: ref.bernoulli(ref.hidden_probabilities(v, W, c), rng),
            "These are the hidden units. What is the second half of a step?",
        ),
    ],
)
