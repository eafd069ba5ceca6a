from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.specs._langevin import Field, around, gaussian
from partition_grader.specs.l11._acceptance import RATIO_ROWS, log_ratio
from partition_grader.steps import NEGATED, steps, table, times
from partition_lab.engine.calls import Array


def case(rows: int, d: int, inward: int, log_height: float, rng: Generator) -> Args:
    """The first `inward` moves are towards the peak, and so are sure to be accepted."""
    mean, log_p_tilde, grad_log_p = gaussian(rng, d, log_height)
    near = around(mean, [0.3] * rows, rng)
    far = around(mean, [2] * inward + [0.9] * (rows - inward), rng)
    x, y = np.vstack([far[:inward], near[inward:]]), np.vstack([near[:inward], far[inward:]])
    return x, y, log_p_tilde, grad_log_p, rng.integers(10, 24) / 100


def cases(inward: int, log_height: float, *shapes: tuple[int, int]) -> Inputs:
    return Inputs(hard=[partial(case, *shape, inward, log_height) for shape in shapes])


@steps
def log_acceptance(x: Array, y: Array, log_p_tilde: Field, grad_log_p: Field, eps: float) -> Any:
    uncapped = log_ratio(x, y, log_p_tilde, grad_log_p, eps)
    return np.minimum(0, uncapped)


# fmt: off
SPEC = Exercise(
    oracle=ref.log_acceptance,
    returns="log_chance",
    aspects=[
        Aspect("doubtful moves", 2, cases(0, 1, (1, 1), (1, 2), (3, 2), (2, 3), (2, 2))),
        Aspect("sure moves among them", 0.5, cases(2, 1, (3, 1), (4, 2))),
        Aspect("tiny densities", 0.5, cases(0, -2000, (3, 2))),
    ],
    nudges=(
        "Given x, a Langevin step is a fixed point plus Gaussian noise. What are the mean and the "
        "variance of q(y | x)?",
        "A Gaussian's log density is minus the squared distance from its mean, over twice its "
        "variance, plus a constant. Do the two q's have the same constant?",
        "Write a helper for log q(end | start), and call it both ways round. The log of the ratio "
        "has four terms. What does the cap of 1 become on the log scale?",
    ),
    mistakes=table(log_acceptance, [
        *RATIO_ROWS,
        ("correction halved", "correction", times(0.5),
         "Your q's count half as much as they should. What is the proposal's variance?"),
        ("energy for log p", "gain", NEGATED,
         "You favour moves to where p is low. Does `log_p_tilde` give the energy, or minus it?"),
        ("drift's sign", "pull_x pull_y", NEGATED,
         "Your q's are centred downhill of their starts. Have you subtracted the whole mean?"),
        ("drift not scaled", "pull_x pull_y", lambda right, eps: right / eps,
         "Your q's are centred a whole gradient from their starts. How far does a step drift?"),
        ("rows pooled", "correction", lambda right: right.sum(),
         "Each row's result depends on the other rows. Along which axis do you sum?"),
        ("no cap", "result", lambda uncapped: uncapped,
         "Some of your results are above 0. Can a chance be more than 1?"),
        ("cap of 1 on the log", "result", lambda uncapped: np.minimum(1, uncapped),
         "Your results go up to 1. What is the log of a chance of 1?"),
        ("no log", "result", np.exp, "These are the chances themselves. What is asked for?"),
        ("underflow", "gain",
         lambda x, y, log_p_tilde: np.log(np.exp(log_p_tilde(y)) / np.exp(log_p_tilde(x))),
         "Tiny densities round to 0, and you divide them. Can you stay on the log scale?"),
    ]),
)
