from functools import partial

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.steps import steps, table, times


def case(low: float, high: float, rng: Generator) -> Args:
    """The step size is from `low` to `high` times the variance."""
    variance = rng.choice([*range(30, 90), *range(120, 400)]) / 100
    return variance, round(variance * rng.uniform(low, high), 2)


@steps
def settled_variance(variance: float, eps: float) -> float:
    factor = 1 - eps / variance
    kept, added = factor**2, 2 * eps
    return added / (1 - kept)


SMALL, LARGE = (Inputs(hard=[partial(case, *ends)] * 4) for ends in [(0.1, 0.9), (1.1, 1.9)])

# fmt: off
SPEC = Exercise(
    oracle=ref.settled_variance,
    returns="settled",
    aspects=[Aspect("small steps", 2, SMALL), Aspect("steps that overshoot", 0.5, LARGE)],
    nudges=(
        "Differentiate log p, and put it into the step. The new x is a number times the old x, "
        "plus noise. Which number?",
        "The noise is independent of x, so their variances add. What does multiplying x by a "
        "number do to its variance?",
        "Call the variance V before the step. Once the chain has settled, it is V after the step "
        "too. Solve that equation for V.",
    ),
    mistakes=table(settled_variance, [
        ("no bias", "result", lambda variance: variance,
         "That is the variance of p, which only tiny steps reach. What does one step do to it?"),
        ("factor not squared", "kept", lambda factor: abs(factor),
         "If x is multiplied by a number, is its variance multiplied by the same number?"),
        ("uphill in energy", "factor", lambda eps, variance: 1 + eps / variance,
         "Your variance is negative. Does the drift push x towards 0, or away from it?"),
        ("variance taken for sd", "variance", lambda variance: variance**2,
         "You square `variance`. Is it a standard deviation?"),
        ("variance for precision", "factor", lambda eps, variance: 1 - eps * variance,
         "In your step a wider Gaussian pulls harder. What is the slope of its log p?"),
        ("half the noise", "added", times(0.5),
         "You get half of the right value. What is the variance of one step's noise?"),
        ("noise's sd added", "added", np.sqrt,
         "You add the noise's standard deviation to a variance. Which of the two adds up?"),
        ("one step only", "result", lambda kept, added, variance: kept * variance + added,
         "That is the variance one step after a start from p. Would the next step leave it so?"),
        ("first order only", "result", lambda variance, eps: variance + eps / 2,
         "That is close for small steps, but not exact. Have you dropped a term in eps squared?"),
        ("sd returned", "result", np.sqrt,
         "That is the settled standard deviation. What is asked for?"),
    ]),
)
