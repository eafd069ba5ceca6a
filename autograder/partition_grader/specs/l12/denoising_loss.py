from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise
from partition_grader.specs._cases import each_of
from partition_grader.specs._langevin import Field
from partition_grader.specs.l12._scores import blurred
from partition_grader.steps import NEGATED, steps, table, times
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array


def case(levels: int, rows: int, d: int, rng: Generator) -> Args:
    sigmas = np.sort(rng.choice([*range(2, 9), *range(13, 30)], levels, replace=False))[::-1] / 10
    return normal(rng, (rows, d)), normal(rng, (levels, rows, d), 1), blurred(rng, d)[1], sigmas


@steps
def denoising_loss(x: Array, noise: Array, grad_log_p: Field, sigmas: Array) -> Any:
    losses = []
    for level, sigma in enumerate(sigmas):
        z = noise[level]
        y = x + sigma * z
        s, target, weight = grad_log_p(y, sigma), -z / sigma, sigma**2
        squares = np.sum((s - target) ** 2, axis=1)
        losses.append(weight * np.mean(squares) / 2)
    return np.mean(losses)


# fmt: off
SPEC = Exercise(
    oracle=ref.denoising_loss,
    returns="loss",
    aspects=[
        Aspect("one level", 1.5, each_of(case, (1, 1, 1), (1, 1, 2), (1, 3, 2))),
        Aspect("several levels", 1, each_of(case, (2, 1, 1), (2, 2, 2), (4, 2, 3))),
    ],
    nudges=(
        "Write the target with z in place of x - y. How large is it, at a small sigma?",
        "With s = 0, the error is the target alone. The mean of |z|^2 is d, so what is a level's "
        "loss before it is weighted?",
        "The weight has to cancel all of that loss's dependence on sigma. Then loop over the "
        "levels: make y, call the score there, and compare.",
    ),
    mistakes=table(denoising_loss, [
        ("no weight", "weight", 1.0,
         "Your levels are not weighted. What would a score of zero cost at a small sigma?"),
        ("weight not squared", "weight", lambda sigma: sigma,
         "With your weight, a score of zero still costs more at small noise. What is squared?"),
        ("weight upside down", "weight", lambda right: 1 / right,
         "Your weight is largest where the targets are largest. Should it be?"),
        ("weight squared twice", "weight", lambda right: right**2,
         "With your weight, a score of zero costs more at large noise. Is it squared twice?"),
        ("target's sign", "target", NEGATED,
         "Your target points away from the clean point. Which way is uphill?"),
        ("target is the noise", "target", lambda z: -z,
         "Your target has the same size at every level. What is x - y divided by?"),
        ("z for x - y", "target", lambda z, sigma: -z / sigma**2,
         "Your target takes z for the whole move from x to y. How far was the point moved?"),
        ("score at the clean point", "s", lambda grad_log_p, x, sigma: grad_log_p(x, sigma),
         "You ask for the score at the clean points. Which points does the model get to see?"),
        ("noise not scaled", "y", lambda x, z: x + z,
         "Your points move as far at every level. Has `noise` been scaled yet?"),
        ("noise scaled by the variance", "y", lambda x, z, sigma: x + sigma**2 * z,
         "You scale the noise by its variance. Is sigma a variance?"),
        ("one noise for all levels", "z", lambda noise: noise[0],
         "Every level uses the first level's noise. What does the first axis of `noise` count?"),
        ("no half", "result", times(2), "Your loss is twice too large. Where is the 1/2?"),
        ("mean over coordinates", "squares", lambda right, x: right / x.shape[1],
         "You average over the coordinates. Is a squared length a mean, or a sum?"),
        ("sum over rows", "squares", lambda right: right.sum(),
         "Your loss grows with the number of rows. Is it a sum over them, or a mean?"),
        ("sum over levels", "result", lambda losses: sum(losses),
         "Your loss grows with the number of levels. Is it a sum over them, or a mean?"),
    ]),
)
