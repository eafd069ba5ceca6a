import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l09._rounds import ONE, SEVERAL, hard
from partition_lab.engine.calls import Array

objective = ref.nce_objective


def large(rng: Generator) -> Args:
    """Both kinds of point, classed both rightly and wrongly with great confidence."""
    u, v = hard(3, 2, rng)
    return u + [-4990, 900, 0], v + [[0, -4990], [2000, 0], [-900, 50]]


def log_sigmoid(u: Array) -> Array:
    return np.asarray(-ref.softplus(-u))


def naive(u: Array, v: Array, epsilon: float) -> float:
    data, noise = (np.log(1 / (1 + np.exp(-t)) + epsilon) for t in (u, -v))
    return float(np.mean(data + noise.sum(1)))


SPEC = Exercise(
    oracle=objective,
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
    mistakes=[
        Mistake("flipped sign", lambda u, v: -objective(u, v)),
        Mistake(
            "sum for mean",
            lambda u, v: len(u) * objective(u, v),
            "Your objective grows with the number of rounds. Is it their sum or their mean?",
        ),
        Mistake(
            "noise averaged",
            lambda u, v: log_sigmoid(u).mean() + log_sigmoid(-v).mean(),
            "All k noise points together weigh only as much as one. Are they summed or averaged?",
        ),
        Mistake(
            "mean over all points",
            lambda u, v: objective(u, v) / (1 + v.shape[1]),
            "You average over all the points. What is the mean taken over?",
        ),
        Mistake(
            "noise not averaged over rounds",
            lambda u, v: log_sigmoid(u).mean() + log_sigmoid(-v).sum(),
            "Each round is charged for the noise of every round. Along which axis do you sum?",
        ),
        Mistake(
            "data counted k times",
            lambda u, v: (log_sigmoid(u)[:, None] + log_sigmoid(-v)).sum(1).mean(),
            "The data point counts once for each noise point. Is it added before the sum or after?",
        ),
        *(
            Mistake(
                "wrong labels",
                lambda u, v, s=s, t=t: objective(s * u, t * v),
                "Data or noise is rewarded for looking like the other. Which way should the "
                "log-odds of each go?",
            )
            for s, t in ((1, -1), (-1, 1), (-1, -1))
        ),
        *(
            Mistake(
                "complement outside the log",
                lambda u, v, one=one: np.mean(log_sigmoid(u) + (one - log_sigmoid(v)).sum(1)),
                "Your noise terms are positive. Can the log of a probability be?",
            )
            for one in (0, 1)
        ),
        Mistake(
            "no log",
            lambda u, v: np.mean(ref.sigmoid(u) + ref.sigmoid(-v).sum(1)),
            "You add up the probabilities of the right labels. What is done to each one first?",
        ),
        *(
            Mistake(
                "sigmoid before log",
                lambda u, v, epsilon=epsilon: naive(u, v, epsilon),
                "Ordinary log-odds work, but large ones are lost when the sigmoid rounds to 0. "
                "Can you get its log without forming it?",
            )
            for epsilon in (0, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15)
        ),
        Mistake(
            "logaddexp for log sigmoid",
            lambda u, v: -objective(-u, -v),
            "You use log(1 + exp(u)), which is always positive, as the log of a probability. "
            "How is the log of the sigmoid related to it?",
        ),
        Mistake(
            "1 for log 1",
            lambda u, v: objective(u + 1, v - 1) - 1 - v.shape[1],
            "Your sigmoid has e where it should have 1. Does np.logaddexp take numbers, or their "
            "logs?",
        ),
        Mistake(
            "log-odds summed",
            lambda u, v: objective(u, v.sum(1, keepdims=True)),
            "A round's noise points are merged into one. Do you sum their log-odds, or their "
            "terms?",
        ),
    ],
)
