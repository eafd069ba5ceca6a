from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args
from partition_grader.specs._langevin import MOVE_ROWS, Field, around, gaussian, move, sampler
from partition_grader.specs.l11._acceptance import RATIO_ROWS, log_ratio
from partition_grader.steps import steps, table, without
from partition_lab.engine.calls import Array


def case(d: int, rng: Generator) -> Args:
    """From near the peak about half of the moves are refused, and from afar hardly any."""
    mean, log_p_tilde, grad_log_p = gaussian(rng, d)
    distances, eps = ([2, 0.1, 0.5], 0.3) if d == 2 else ([0.05, 0.2, 0.4, 0.6], 0.19)
    eps = round(eps + rng.uniform(0, 0.04), 2)
    return around(mean, distances, rng), log_p_tilde, grad_log_p, eps


@steps
def mala_step(x: Array, log_p_tilde: Field, grad_log_p: Field, eps: float, rng: Generator) -> Any:
    y = move(x, grad_log_p(x), eps, rng)
    log_chance = np.minimum(0, log_ratio(x, y, log_p_tilde, grad_log_p, eps))[:, None]
    u = rng.random((len(x), 1))
    accepted = u < np.exp(log_chance)
    return np.where(accepted, y, x)


# fmt: off
SPEC = sampler(
    ref.mala_step,
    case,
    nudges=(
        "Propose, judge, choose. You have already written the first two.",
        "A uniform number from 0 to 1 is below a chance with just that chance. How many such "
        "numbers do you need?",
        "`np.where` picks between two arrays. To pick whole rows, give its condition the shape "
        "(rows, 1).",
    ),
    mistakes=table(mala_step, [
        *without(MOVE_ROWS, "downhill", "uniform noise", "no noise", "half the step size"),
        *RATIO_ROWS,
        ("always accepts", "accepted", True,
         "Every one of your proposals is accepted. When should a chain stay where it is?"),
        ("never accepts", "accepted", False,
         "None of your chains ever moves. Do you compare a uniform number with the chance, or "
         "with its log?"),
        ("test reversed", "accepted", np.logical_not,
         "You refuse a move with the chance of accepting it. Which way round is your choice?"),
        ("only sure moves", "u", 1 - 1e-12,
         "You accept only the moves that are certain. What should happen at a chance of 0.7?"),
        ("one uniform for all rows", "u", lambda u: u[0],
         "Your chains tend to be refused together. Does each have a uniform number of its own?"),
        ("one decision for all rows", "accepted",
         lambda x, y, log_p_tilde, grad_log_p, eps, u:
             np.log(u[0]) < log_ratio(x, y, log_p_tilde, grad_log_p, eps).sum(),
         "Your chains all move, or all stay. Is each row judged by itself?"),
        ("a decision for each coordinate", "u", lambda x, rng: rng.random(x.shape),
         "Some coordinates of a row move while others stay. How many decisions does a row get?"),
        ("normal for uniform", "u", lambda u, rng: rng.standard_normal(u.shape),
         "Even hopeless moves are accepted half of the time, and some sure ones are not. Which "
         "distribution is the number that decides from?"),
    ]),
)
