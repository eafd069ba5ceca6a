from collections.abc import Callable
from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Mistake
from partition_grader.specs.l03._models import GRADIENT, LARGE, MODELS, by_part
from partition_grader.specs.l03._wrong_phases import (
    SOME_PARTS,
    Average,
    average,
    average_mistakes,
    scaled,
)
from partition_lab.engine.calls import Array


def weighted(weights: Callable[[Array], Array], way: Average = average) -> Callable[..., Any]:
    """An answer that turns the visible states' log-scores into `weights`."""

    def answer(W: Array, b: Array, c: Array) -> Any:
        v = ref.all_states(len(b))
        return way(v, weights(-ref.free_energy(v, W, b, c)), W, c)

    return answer


def weighted_twice(v: Array, p: Array, W: Array, c: Array) -> Any:
    return average(v, p**2, W, c)[0], *average(v, p, W, c)[1:]


def dw_unweighted(v: Array, p: Array, W: Array, c: Array) -> Any:
    return ref.rbm_statistics(v, W, c)[0], *average(v, p, W, c)[1:]


SPEC = Exercise(
    oracle=ref.rbm_log_z_gradient,
    returns=GRADIENT,
    aspects=[*by_part(MODELS, (1.5, 0.5, 0.5)), Aspect("large weights", 0.5, LARGE)],
    nudges=(
        "It is `rbm_statistics` over all visible states, but for one thing. Do they count equally?",
        "Find p(v) for every state from its free energy and log Z. In dW, scale each row of one "
        "factor by its p before the matrix product.",
    ),
    mistakes=[
        *average_mistakes(lambda way: weighted(ref.softmax, way)),
        Mistake("flipped sign", weighted(lambda a: -ref.softmax(a))),
        *(
            Mistake(
                "states weighted equally",
                answer,
                "In part or all of your result, every visible state counts the same. "
                "How often does the model visit each?",
            )
            for answer in (
                weighted(lambda a: np.full(len(a), 1 / len(a))),
                weighted(np.ones_like),
                weighted(ref.softmax, dw_unweighted),
            )
        ),
        *(
            Mistake(
                "not normalised",
                weighted(weights),
                "Your weights do not sum to 1. What do you divide the scores by?",
            )
            for weights in (
                np.exp,
                lambda a: np.exp(a - a.max()),
                lambda a: np.exp(a) / ref.log_partition(a),
                lambda a: np.exp(a + ref.log_partition(a)),
            )
        ),
        *(
            Mistake(
                "energies for log-scores",
                weighted(weights),
                "States of high free energy get the most weight. Which states are the likely ones?",
            )
            for weights in (lambda a: ref.softmax(-a), lambda a: np.exp(-a - ref.log_partition(a)))
        ),
        Mistake(
            "log-probabilities as weights",
            weighted(lambda a: a - ref.log_partition(a)),
            "Your weights are still on the log scale. Can a probability be negative?",
        ),
        Mistake(
            "states scaled by p",
            weighted(ref.softmax, lambda v, p, W, c: ref.rbm_statistics(v * p[:, None], W, c)),
            "You scale the states themselves by p before finding the hidden means. "
            "What should the probabilities weight?",
        ),
        Mistake(
            "weighted twice",
            weighted(ref.softmax, weighted_twice),
            "In dW, each state's probability is squared. How many of the two factors need it?",
        ),
        *(
            Mistake(
                "averaged twice",
                lambda W, b, c, which=which: scaled(
                    ref.rbm_log_z_gradient(W, b, c), 0.5 ** len(b), which
                ),
                "Some of your result is too small by the number of states. Once weighted by "
                "probabilities, do the rows need a mean or a sum?",
            )
            for which in SOME_PARTS
        ),
        Mistake(
            "visible bias missing",
            lambda W, b, c: ref.rbm_log_z_gradient(W, 0 * b, c),
            "Your result does not depend on `b`. What decides how likely a visible state is?",
        ),
        Mistake(
            "likeliest state only",
            weighted(lambda a: np.eye(len(a))[a.argmax()]),
            "Only the likeliest visible state counts. Does the model never visit the others?",
        ),
        Mistake(
            "overflow",
            weighted(lambda a: np.exp(a) / np.exp(a).sum()),
            "Large weights overflow. Can you normalise before you leave the log scale?",
        ),
    ],
)
