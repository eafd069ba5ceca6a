import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table
from partition_grader.strategies import normal, reals, sizes
from partition_lab.engine.calls import Array
from partition_reference import sigmoid, softplus


@st.composite
def points(draw: st.DrawFn, least: int, most: int) -> Args:
    shape = draw(sizes(4) | sizes(3, 4))
    log_z, k = float(draw(reals(1))[0]), draw(st.integers(least, most))
    return draw(reals(shape)), log_z, -np.abs(draw(reals(shape))), k


def hard(shape: tuple[int, ...], k: int, rng: Generator, below: float = 0.0) -> Args:
    log_z, log_q = round(rng.uniform(1.5, 3), 2), -np.round(rng.uniform(0.5, 3, shape), 2)
    return normal(rng, shape) - below, log_z, log_q - below, k


@steps
def nce_log_odds(log_p_tilde: Array, log_z: float, log_q: Array, k: int) -> Array:
    log_p, log_k = log_p_tilde - log_z, np.log(k)
    log_kq = log_k + log_q
    u = log_p - log_kq
    return u


# fmt: off
SPEC = Exercise(
    oracle=ref.nce_log_odds,
    returns="u",
    aspects=[
        Aspect("one noise point", 0.5, Inputs(points(1, 1), 3, [lambda rng: hard((3,), 1, rng)])),
        Aspect("k noise points", 0.5, Inputs(points(2, 25), 4, [lambda rng: hard((2, 3), 5, rng)])),
        Aspect("tiny probabilities", 0.5, Inputs(hard=[lambda rng: hard((3,), 4, rng, 4990)])),
    ],
    nudges=(
        "A round has one data point and k of noise. "
        "What are the odds that a point picked from it blindly is data?",
        "By Bayes' rule, seeing x multiplies those odds by how much likelier x is as data than as "
        "noise. What does the classifier take each of the two to be?",
        "The log of a product is a sum of logs. Which of the four arguments is not a log yet?",
    ),
    mistakes=table(nce_log_odds, [
        FLIPPED_SIGN,
        ("log_z added", "log_z", NEGATED,
         "A larger log_z raises your log-odds. What does a larger Z do to the model's p?"),
        ("log_z left out", "log_z", ZERO,
         "Your log-odds do not depend on log_z. How could it then be learned?"),
        ("log of a log", "log_z", np.log,
         "You take the log of something that is a log already. Which argument is not one?"),
        ("log of a log", "log_q", np.log),
        ("q on the wrong side", "log_q", NEGATED,
         "A point that the noise likes counts as likelier to be data. Is a bracket missing?"),
        ("k left out", "k", 1,
         "Your log-odds do not depend on k. "
         "With more noise about, is a point as likely to be data?"),
        ("k + 1 for k", "k", lambda k: k + 1,
         "You count one noise point too many. How many of a round's points are noise?"),
        ("k on the wrong side", "log_k", NEGATED,
         "More noise makes your points likelier to be data. Is a bracket missing?"),
        ("q to the power k", "log_kq", lambda k, log_q: k * log_q,
         "You multiply log q by k, which raises q to the power k. "
         "What does a factor become under the log?"),
        ("k in the wrong form", "log_kq",
         [lambda k, log_q: k + log_q, lambda log_k, log_q: log_k * log_q],
         "Your result depends on k, but not as k times as much noise would make it. "
         "What does a factor become under the log?"),
        ("logs divided", "u",
         [lambda log_p, log_kq: log_p / log_kq, lambda log_p, k, log_q: log_p / (k * log_q)],
         "You divide one log by another. What does a division become under the log?"),
        ("leaves the logs", "u", lambda log_p, log_kq: np.log(np.exp(log_p) / np.exp(log_kq)),
         "Ordinary values work, but tiny probabilities round to zero. Do you need exp at all?"),
        ("not log-odds", "result", [np.exp, lambda u: sigmoid(u), lambda u: -softplus(-u)],
         "You return the odds, the probability of data or its log. Which does u stand for?"),
    ]),
)
