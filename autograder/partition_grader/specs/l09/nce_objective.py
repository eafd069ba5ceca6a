import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.specs.l09._rounds import ONE, SEVERAL, hard
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table
from partition_lab.engine.calls import Array
from partition_reference import sigmoid, softplus


def large(rng: Generator) -> Args:
    """Both kinds of point, classed both rightly and wrongly with great confidence."""
    u, v = hard(3, 2, rng)
    return u + [-4990, 900, 0], v + [[0, -4990], [2000, 0], [-900, 50]]


@steps
def log_sigmoid(u: Array) -> Array:
    return -softplus(-u)


@steps
def nce_objective(u_data: Array, u_noise: Array) -> float:
    n, k = u_noise.shape
    data, terms = log_sigmoid(u_data), log_sigmoid(-u_noise)
    noise = terms.sum(1)
    return np.mean(data + noise)


# fmt: off
SPEC = Exercise(
    oracle=ref.nce_objective,
    returns="objective",
    aspects=[
        Aspect("one noise point", 1, ONE),
        Aspect("k noise points", 1, SEVERAL),
        Aspect("large log-odds", 0.5, Inputs(hard=[large])),
    ],
    nudges=(
        "Find one number for each round: its data term plus all k of its noise terms.",
        "Write the log of 1 / (1 + exp(-u)) without the fraction. Can you see np.logaddexp in it?",
    ),
    mistakes=table(nce_objective, [
        FLIPPED_SIGN,
        ("wrong labels", "u_data", NEGATED,
         "Data or noise is rewarded for looking like the other. "
         "Which way should the log-odds of each go?"),
        ("wrong labels", "u_noise", NEGATED),
        ("wrong labels", "u_data u_noise", NEGATED),
        ("log-odds summed", "u_noise", lambda u_noise: u_noise.sum(1, keepdims=True),
         "A round's noise points are merged into one. Do you sum their log-odds, or their terms?"),
        ("no log", "log_sigmoid", np.exp,
         "You add up the probabilities of the right labels. What is done to each one first?"),
        ("logaddexp for log sigmoid", "log_sigmoid", lambda u: softplus(u),
         "You use log(1 + exp(u)), which is always positive, as the log of a probability. "
         "How is the log of the sigmoid related to it?"),
        ("1 for log 1", "log_sigmoid", lambda u: -np.logaddexp(1, -u),
         "Your sigmoid has e where it should have 1. "
         "Does np.logaddexp take numbers, or their logs?"),
        ("sigmoid before log", "log_sigmoid",
         [lambda u, e=e: np.log(sigmoid(u) + e) for e in (0, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15)],
         "Ordinary log-odds work, but large ones are lost when the sigmoid rounds to 0. "
         "Can you get its log without forming it?"),
        ("complement outside the log", "terms",
         [lambda u_noise: softplus(-u_noise), lambda u_noise: 1 + softplus(-u_noise)],
         "Your noise terms are positive. Can the log of a probability be?"),
        ("data counted k times", "data", lambda k, data: k * data,
         "The data point counts once for each noise point. Is it added before the sum or after?"),
        ("data left out", "data", ZERO,
         "Your objective does not depend on the data points. "
         "What should the classifier say of them?"),
        ("noise averaged", "noise", lambda noise, k: noise / k,
         "All k noise points together weigh only as much as one. Are they summed or averaged?"),
        ("noise not averaged over rounds", "noise", lambda noise: noise.sum(),
         "Each round is charged for the noise of every round. Along which axis do you sum?"),
        ("noise left out", "noise", ZERO,
         "Your objective does not depend on the noise points. "
         "What would then stop every score from rising?"),
        ("sum for mean", "result", lambda n, right: n * right,
         "Your objective grows with the number of rounds. Is it their sum or their mean?"),
        ("mean over all points", "result", lambda right, k: right / (1 + k),
         "You average over all the points. What is the mean taken over?"),
    ]),
)
