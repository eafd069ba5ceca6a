import numpy as np

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.specs.l03._models import log_linear, log_linear_models
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table
from partition_lab.engine.calls import Array
from partition_reference import log_partition, softmax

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


@steps
def log_z_gradient(theta: Array, features: Array) -> Array:
    a = features @ theta
    p = softmax(a)
    return p @ features


# fmt: off
SPEC = Exercise(
    oracle=ref.log_z_gradient,
    returns="gradient",
    aspects=[
        Aspect("values", 2, Inputs(log_linear_models(), 5, HARD)),
        Aspect("large scores", 0.5, LARGE),
    ],
    nudges=(
        "The gradient is an expectation. Of what, and under which probabilities?",
        "Find the log-scores, then log Z, then p of shape (states,). "
        "Weight each row of `features` by its probability.",
    ),
    mistakes=table(log_z_gradient, [
        FLIPPED_SIGN,
        ("states weighted equally", "a", ZERO,
         "Your result does not depend on `theta`. Is every state equally likely?"),
        ("energies for log-scores", "a", NEGATED,
         "Low-scoring states get the most weight. Is `features @ theta` an energy?"),
        ("log-scores clipped", "a", lambda a: np.clip(a, -700, 700),
         "Very large log-scores all get the same weight. Does clipping keep their gaps?"),
        ("states not weighted", "p", lambda p: np.ones(len(p)),
         "You add up every state's gradient of log p~. Is log Z the sum of the log-scores?"),
        ("not normalised", "p", lambda a: np.exp(a),
         "This is the gradient of Z, not of log Z. Do your weights sum to 1?"),
        ("log-scores as weights", "p",
         [lambda a: a, lambda a: a / a.sum(), lambda a: a - log_partition(a)],
         "Your weights are still on the log scale. Can a probability be negative?"),
        ("shifted but not normalised", "p", lambda a: np.exp(a - a.max()),
         "Your likeliest state always has the weight 1. What should the weights sum to?"),
        ("divided by log Z", "p", lambda a: np.exp(a) / log_partition(a),
         "You divide the scores by log Z. What makes them sum to 1?"),
        ("averaged twice", "p", lambda p: p / len(p),
         "Your result is too small by the number of states. "
         "Once weighted by probabilities, do the rows need a mean or a sum?"),
        ("likeliest state only", "p", lambda a: np.eye(len(a))[a.argmax()],
         "These are the features of the likeliest state. Do the others add nothing to Z?"),
        ("overflow", "p", lambda a: np.exp(a) / np.exp(a).sum(),
         "Large scores overflow or underflow. Can you normalise before you leave the log scale?"),
        ("p returned", "result", lambda p: p,
         "You return one number for each state. What does a gradient have one number for?"),
        ("multiplied by theta", "result", lambda theta, right: theta * right,
         "Each entry has an extra factor of its parameter. What is the derivative of f * theta?"),
    ]),
)
