from collections.abc import Callable

import numpy as np

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l03._models import log_linear, log_linear_models
from partition_lab.engine.calls import Array

HARD = [log_linear(4, 2), log_linear(3, 3), log_linear(3, 1), log_linear(1, 2), log_linear(2, 5)]


def shifted(rng: np.random.Generator, by: float) -> Args:
    """One feature is the same in every state, so the others still decide p."""
    theta, features = log_linear(4, 3)(rng)
    theta[0], features[:, 0] = by, 1
    return theta, features


def spread(rng: np.random.Generator) -> Args:
    theta, features = log_linear(4, 3)(rng)
    theta[0], features[:, 0] = 5000, [-1, 1, 1, -1]
    return theta, features


LARGE = Inputs(hard=[lambda rng: shifted(rng, 5000), lambda rng: shifted(rng, -5000), spread])


def weighted(weights: Callable[[Array], Array]) -> Callable[[Array, Array], Array]:
    return lambda theta, features: weights(features @ theta) @ features


SPEC = Exercise(
    oracle=ref.log_z_gradient,
    returns="gradient",
    aspects=[
        Aspect("values", 2, Inputs(log_linear_models(), 5, HARD)),
        Aspect("large scores", 0.5, LARGE),
    ],
    nudges=(
        "The gradient is an expectation. Of what, and under which probabilities?",
        "Find the log-scores, then log Z, then p of shape (states,). Weight each row of "
        "`features` by its probability.",
    ),
    mistakes=[
        Mistake("flipped sign", weighted(lambda a: -ref.softmax(a))),
        Mistake(
            "states weighted equally",
            lambda theta, features: features.mean(0),
            "Your result does not depend on `theta`. Is every state equally likely?",
        ),
        Mistake(
            "states not weighted",
            lambda theta, features: features.sum(0),
            "You add up every state's gradient of log p~. Is log Z the sum of the log-scores?",
        ),
        Mistake(
            "not normalised",
            weighted(np.exp),
            "This is the gradient of Z, not of log Z. Do your weights sum to 1?",
        ),
        *(
            Mistake(
                "log-scores as weights",
                weighted(weights),
                "Your weights are still on the log scale. Can a probability be negative?",
            )
            for weights in (lambda a: a, lambda a: a / a.sum(), lambda a: a - ref.log_partition(a))
        ),
        Mistake(
            "shifted but not normalised",
            weighted(lambda a: np.exp(a - a.max())),
            "Your likeliest state always has the weight 1. What should the weights sum to?",
        ),
        Mistake(
            "divided by log Z",
            weighted(lambda a: np.exp(a) / ref.log_partition(a)),
            "You divide the scores by log Z. What makes them sum to 1?",
        ),
        Mistake(
            "energies for log-scores",
            weighted(lambda a: ref.softmax(-a)),
            "Low-scoring states get the most weight. Is `features @ theta` an energy?",
        ),
        Mistake(
            "averaged twice",
            weighted(lambda a: ref.softmax(a) / len(a)),
            "Your result is too small by the number of states. Once weighted by probabilities, "
            "do the rows need a mean or a sum?",
        ),
        Mistake(
            "likeliest state only",
            lambda theta, features: features[np.argmax(features @ theta)],
            "These are the features of the likeliest state. Do the others add nothing to Z?",
        ),
        Mistake(
            "p returned",
            lambda theta, features: ref.softmax(features @ theta),
            "You return one number for each state. What does a gradient have one number for?",
        ),
        Mistake(
            "overflow",
            weighted(lambda a: np.exp(a) / np.exp(a).sum()),
            "Large scores overflow or underflow. Can you normalise before you leave the log scale?",
        ),
        Mistake(
            "multiplied by theta",
            lambda theta, features: theta * ref.log_z_gradient(theta, features),
            "Each entry has an extra factor of its parameter. What is the derivative of f * theta?",
        ),
        Mistake(
            "log-scores clipped",
            weighted(lambda a: ref.softmax(np.clip(a, -700, 700))),
            "Very large log-scores all get the same weight. Does clipping keep their gaps?",
        ),
    ],
)
