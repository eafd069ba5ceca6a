from functools import partial

from numpy.random import Generator

import partition_reference as ref
from partition_grader.chains import after, point_law, soft_start, starts
from partition_grader.chains.hard import DENSE, HARD, balanced, square
from partition_grader.laws import INDEPENDENCE, binary_samples
from partition_grader.spec import Aspect, Exercise, HardCase, Inputs
from partition_grader.specs._gibbs import GIBBS_ROWS, gibbs
from partition_grader.steps import steps, table
from partition_lab.engine.calls import Array

SHAPES: list[HardCase] = [square, partial(balanced, n=8, m=5), partial(balanced, n=2, m=8)]
INPUTS = Inputs(starts(), examples=5, hard=[HARD[1], HARD[2], DENSE, *SHAPES])


@steps
def gibbs_step(v: Array, W: Array, b: Array, c: Array, rng: Generator) -> Array:
    v_new = gibbs(v, W, b, c, rng)[1]
    return v_new


# fmt: off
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
    mistakes=table(gibbs_step, [
        *GIBBS_ROWS,
        ("two steps", "v_new", lambda v_new, W, b, c, rng: gibbs(v_new, W, b, c, rng)[1],
         "Your chains take two steps. How often does one step go up and come down?"),
        ("no step", "v_new", lambda v: v,
         "The rows come back as they went in. Which array do you return?"),
        ("half a step", "v_new", lambda v, W, b, c, rng: gibbs(v, W, b, c, rng)[0],
         "These are the hidden units. What is the second half of a step?"),
    ]),
)
