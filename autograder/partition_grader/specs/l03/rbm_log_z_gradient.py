from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.chains import GRADIENT
from partition_grader.spec import Aspect, Exercise
from partition_grader.specs.l03._averages import AVERAGE_ROWS, average, equally, in_some_parts
from partition_grader.specs.l03._models import LARGE, MODELS, by_part
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table
from partition_lab.engine.calls import Array
from partition_reference import all_states, log_partition, softmax


@steps
def rbm_log_z_gradient(W: Array, b: Array, c: Array) -> Any:
    states = all_states(len(b))
    a = -ref.free_energy(states, W, b, c)
    p = softmax(a)
    return average(states, p, W, c)


# fmt: off
SPEC = Exercise(
    oracle=ref.rbm_log_z_gradient,
    returns=GRADIENT,
    aspects=[*by_part(MODELS, (1.5, 0.5, 0.5)), Aspect("large weights", 0.5, LARGE)],
    nudges=(
        "It is `rbm_statistics` over all visible states, but for one thing. Do they count equally?",
        "Find p(v) for every state from its free energy and log Z. "
        "In dW, scale each row of one factor by its p before the matrix product.",
    ),
    mistakes=table(rbm_log_z_gradient, [
        *AVERAGE_ROWS,
        FLIPPED_SIGN,
        ("visible bias missing", "b", ZERO,
         "Your result does not depend on `b`. What decides how likely a visible state is?"),
        ("energies for log-scores", "a", NEGATED,
         "States of high free energy get the most weight. Which states are the likely ones?"),
        ("energies for log-scores", "p", lambda a: np.exp(-a - log_partition(a))),
        ("states weighted equally", "p",
         [lambda p: np.full(len(p), 1 / len(p)), lambda p: np.ones(len(p))],
         "In part or all of your result, every visible state counts the same. "
         "How often does the model visit each?"),
        ("states weighted equally", "mean_vh", lambda rows, h: rows.T @ h / len(rows)),
        ("states weighted equally", "mean_v", lambda rows: rows.mean(0)),
        ("states weighted equally", "mean_h", lambda h: h.mean(0)),
        ("not normalised", "p",
         [lambda a: np.exp(a), lambda a: np.exp(a - a.max()),
          lambda a: np.exp(a) / log_partition(a), lambda a: np.exp(a + log_partition(a))],
         "Your weights do not sum to 1. What do you divide the scores by?"),
        ("log-probabilities as weights", "p", lambda a: a - log_partition(a),
         "Your weights are still on the log scale. Can a probability be negative?"),
        ("likeliest state only", "p", lambda a: np.eye(len(a))[a.argmax()],
         "Only the likeliest visible state counts. Does the model never visit the others?"),
        ("overflow", "p", lambda a: np.exp(a) / np.exp(a).sum(),
         "Large weights overflow. Can you normalise before you leave the log scale?"),
        ("weighted twice", "mean_vh", lambda rows, p, h: (rows.T * p**2) @ h,
         "In dW, each state's probability is squared. How many of the two factors need it?"),
        ("states scaled by p", "result", lambda states, p, W, c: equally(states * p[:, None], W, c),
         "You scale the states themselves by p before finding the hidden means. "
         "What should the probabilities weight?"),
        ("averaged twice", "result", in_some_parts(lambda given: 0.5 ** len(given.b)),
         "Some of your result is too small by the number of states. "
         "Once weighted by probabilities, do the rows need a mean or a sum?"),
    ]),
)
