from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.chains import GRADIENT
from partition_grader.spec import Exercise
from partition_grader.specs.l03._averages import RBM_GRADIENT_ROWS, average, difference, equally
from partition_grader.specs.l03._models import WITH_DATA, by_part
from partition_grader.steps import steps, table
from partition_lab.engine.calls import Array
from partition_reference import all_states, softmax


@steps
def rbm_log_likelihood_gradient(v: Array, W: Array, b: Array, c: Array) -> Any:
    states = all_states(len(b))
    p = softmax(-ref.free_energy(states, W, b, c))
    return difference(equally(v, W, c), average(states, p, W, c), len(v))


# fmt: off
SPEC = Exercise(
    oracle=ref.rbm_log_likelihood_gradient,
    returns=GRADIENT,
    aspects=by_part(WITH_DATA, (1, 0.5, 0.5)),
    nudges=(
        "You have written both phases. Which function is which?",
        "Each phase is a tuple of three arrays, and tuples cannot be subtracted. "
        "Take them part by part.",
    ),
    mistakes=table(rbm_log_likelihood_gradient, [
        *RBM_GRADIENT_ROWS,
        ("Z over the data", "states", lambda v: v,
         "Your negative phase sees only the rows of the data. Which states does Z sum over?"),
        ("states weighted equally", "p", lambda p: np.full(len(p), 1 / len(p)),
         "Your negative phase counts every visible state the same. Does the model?"),
        ("not normalised", "p", lambda states, W, b, c: np.exp(-ref.free_energy(states, W, b, c)),
         "The weights in your negative phase do not sum to 1. What do you divide the scores by?"),
        ("energies for log-scores", "p", lambda p: ref.normalize(1 / p),
         "In your negative phase, states of high free energy get the most weight. "
         "Which are the likely ones?"),
        ("b for c", "positive", lambda v, W, b: equally(v, W, b),
         "Your positive phase gives the hidden units the visible biases. "
         "Which arguments does `rbm_statistics` take?"),
        ("log Z for its gradient", "negative", lambda W, b, c: [ref.rbm_log_z(W, b, c)] * 3,
         "You subtract log Z itself from every entry. What is the negative phase?"),
    ]),
)
