from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise
from partition_grader.specs._cases import each_of
from partition_grader.specs._langevin import Field
from partition_grader.steps import NEGATED, ZERO, steps, table
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array


def case(rows: int, chains: int, d: int, m: int, rng: Generator) -> Args:
    W = rng.choice([-1, 1], (d, m)) * rng.uniform(0.4, 1.2, (d, m)).round(1)
    data, fantasies = normal(rng, (rows, d), 1), normal(rng, (chains, d), 1)
    return data, fantasies, lambda x: np.tanh(np.asarray(x) @ W)


EQUAL = each_of(case, (2, 2, 1, 1), (3, 3, 2, 4), (4, 4, 2, 3))
UNEQUAL = each_of(case, (1, 3, 2, 4), (5, 2, 3, 4), (3, 6, 2, 5))


@steps
def energy_gradient(data: Array, fantasies: Array, energy_slopes: Field) -> Any:
    at_data, at_fantasies = energy_slopes(data).mean(0), energy_slopes(fantasies).mean(0)
    return at_fantasies - at_data


# fmt: off
SPEC = Exercise(
    oracle=ref.energy_gradient,
    returns="gradient",
    aspects=[
        Aspect("as many fantasies as data", 1.5, EQUAL),
        Aspect("any numbers of rows", 1, UNEQUAL),
    ],
    nudges=(
        "log p(x) is -E(x) - log Z. Differentiate each of the two terms by theta.",
        "Move the derivative inside the integral for Z, and divide by Z. Which density has "
        "appeared under the integral, and which of your arguments are samples from it?",
        "Check the signs: a step along your gradient should lower the energy at the data.",
    ),
    mistakes=table(energy_gradient, [
        ("downhill", "result", NEGATED,
         "A step along this raises the energy of the data. Is a low energy likely, or unlikely?"),
        ("no negative phase", "at_fantasies", ZERO,
         "Your gradient does not depend on the fantasies. Does Z stay the same as theta changes?"),
        ("no positive phase", "at_data", ZERO,
         "Your gradient does not depend on the data. Whose likelihood is it?"),
        ("both raised", "at_data", NEGATED,
         "You raise the energy at the data and at the fantasies alike. Which should fall?"),
        ("both lowered", "at_fantasies", NEGATED,
         "You lower the energy at the data and at the fantasies alike. How many minus signs does "
         "the derivative of -log Z have?"),
        ("sums", "result",
         lambda at_data, at_fantasies, data, fantasies:
             at_fantasies * len(fantasies) - at_data * len(data),
         "Your gradient grows with the number of rows. Is each phase a sum, or a mean?"),
        ("one count for both", "at_fantasies",
         lambda right, data, fantasies: right * len(fantasies) / len(data),
         "That is right only with as many fantasies as data. What is each sum divided by?"),
        ("one count for both", "at_data",
         lambda right, data, fantasies: right * len(data) / len(fantasies)),
        ("slopes at the mean", "data fantasies", lambda right: right.mean(0, keepdims=True),
         "You take the slopes at the mean point. Is that the mean of the slopes?"),
    ]),
)
