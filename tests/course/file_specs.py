"""A private exercise and a question with specs in files, as the first release documented them."""

CELL = '''\
# exercise: tempered_cd
def tempered_cd(v, W, b, c, k, T, rng):
    """CD-k whose chains run at temperature T: each Gibbs step uses W / T, b / T and c / T.

    The statistics of both phases use W and c as they are.
    Returns (dW, db, dc), shaped like (W, b, c).
    """
    ### BEGIN SOLUTION
    chains = v
    for _ in range(k):
        chains = gibbs_step(chains, W / T, b / T, c / T, rng)
    positive, negative = phase_statistics(v, W, c), phase_statistics(chains, W, c)
    return tuple(plus - minus for plus, minus in zip(positive, negative))
    ### END SOLUTION'''

SPEC = '''\
import partition_reference as ref
from partition_grader.chains import HARD, after, gradient_law, point_law, soft_start
from partition_grader.spec import Aspect, Exercise, Inputs, Mistake


def tempered_cd(v, W, b, c, k, T, rng):
    chains = v
    for _ in range(k):
        chains = ref.gibbs_step(chains, W / T, b / T, c / T, rng)
    positive, negative = ref.rbm_statistics(v, W, c), ref.rbm_statistics(chains, W, c)
    return [plus - minus for plus, minus in zip(positive, negative)]


def law(v, W, b, c, k, T):
    """Where the chains end is known exactly, and so is the mean of the gradient."""
    return gradient_law(v, after(point_law(v), W / T, b / T, c / T, k), len(v), W, c)


def case(k, T):
    return lambda rng: (*HARD[k](rng), k, T)


SPEC = Exercise(
    oracle=tempered_cd,
    returns=("dW", "db", "dc"),
    law=law,
    replay=lambda rng: (*soft_start(rng), 1, 2.0),
    aspects=[
        Aspect("one step", 2, Inputs(hard=[case(1, 4.0), case(1, 0.5)])),
        Aspect("k steps", 2, Inputs(hard=[case(2, 3.0), case(3, 1.5), case(4, 5.0)])),
    ],
    nudges=("Start from your cd_gradient.", "Only the arguments of gibbs_step change."),
    mistakes=[
        Mistake(
            "the public solution",
            lambda v, W, b, c, k, T, rng: ref.cd_gradient(v, W, b, c, k, rng),
            "Your result does not depend on T. Which call should see it?",
        ),
    ],
)'''

QUESTION_CELL = """\
# question: q_hot_chain"""

QUESTION = """\
import numpy as np

from partition_grader.questions import Numeric, Slip

SPEC = Numeric(
    "q_hot_chain",
    "A unit's input is <<a>> and the temperature is <<T>>. What is the chance that it turns on?",
    answer=lambda a, T: 1 / (1 + np.exp(-a / T)),
    why="It is the sigmoid of <<a>> / <<T>>.",
    slips=[Slip("ignores T", lambda a, T: 1 / (1 + np.exp(-a)), "Divide the input by T first.")],
    numbers=lambda rng: {"a": rng.integers(10, 60) / 10, "T": rng.integers(2, 9)},
)"""
