import partition_reference as ref
from partition_grader.laws import INDEPENDENCE, binary_samples
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs._chains import HARD, after, point_law, soft_start, starts
from partition_grader.specs._wrong_steps import step_mistakes

INPUTS = Inputs(starts(), examples=5, hard=[HARD[1], HARD[2], HARD[3]])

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
    mistakes=step_mistakes(lambda gibbs: gibbs),
)
