import numpy as np

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise
from partition_grader.specs.l03._models import LARGE, MODELS
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table
from partition_lab.engine.calls import Array
from partition_reference import all_states, log_partition


@steps
def rbm_log_z(W: Array, b: Array, c: Array) -> Array:
    states = all_states(len(b))
    a = -ref.free_energy(states, W, b, c)
    log_z = log_partition(a)
    return log_z


# fmt: off
SPEC = Exercise(
    oracle=ref.rbm_log_z,
    returns="log_z",
    aspects=[Aspect("values", 1.5, MODELS), Aspect("large weights", 0.5, LARGE)],
    nudges=(
        "`free_energy` has summed over h. What is left to sum over, and what is each term?",
        "`all_states(len(b))` lists the visible states. "
        "Turn their free energies into log-scores, and add those on the log scale.",
    ),
    mistakes=table(rbm_log_z, [
        FLIPPED_SIGN,
        ("weights missing", "W", ZERO,
         "Your log Z does not depend on `W`. Can the two layers be summed separately?"),
        ("visible bias missing", "b", ZERO,
         "Your log Z does not depend on `b`. Which terms make up the energy?"),
        ("hidden bias missing", "c", ZERO,
         "Your log Z does not depend on `c`. Which terms make up the energy?"),
        ("a state left out", "states", [lambda states: states[1:], lambda states: states[:-1]],
         "One visible state is missing. Does your list run from all off to all on?"),
        ("energies for log-scores", "W b c", NEGATED,
         "States of high energy add the most to your Z. Which states are the likely ones?"),
        ("energies for log-scores", "a", NEGATED),
        ("energies for log-scores", "log_z", lambda a: -log_partition(-a)),
        ("exp twice", "a", np.exp,
         "Your scores are exponentiated a second time. Does logaddexp take scores or logs?"),
        ("hidden units not summed out", "a",
         lambda states, b, W, c: states @ b + (states @ W + c).sum(1),
         "Every hidden unit is on in your scores. Which hidden states does Z sum over?"),
        ("logs added", "log_z", [lambda a: a.sum(), lambda a: a.mean(), lambda a: np.log(a.sum())],
         "You add up the states' log-scores. Is the log of a sum the sum of the logs?"),
        ("mean for sum", "log_z", lambda log_z, a: log_z - np.log(len(a)),
         "Your Z is too small by the number of visible states. Is Z a mean or a total?"),
        ("likeliest state only", "log_z", lambda a: a.max(),
         "Only the likeliest visible state counts. Do the others add nothing to Z?"),
        ("started at zero", "log_z", lambda log_z: np.logaddexp(0, log_z),
         "Your Z is too large by exactly 1. What is the log of a sum with no terms yet?"),
        ("shift not restored", "log_z", lambda log_z, a: log_z - a.max(),
         "Your result is off by the largest log-score. You took it out: does it come back?"),
        ("overflow", "log_z", lambda a: np.log(np.exp(a).sum()),
         "Large weights overflow. Can you add the scores without leaving the log scale?"),
        ("no log", "result", np.exp,
         "This is Z itself. What does the exercise ask for?"),
        ("log twice", "result", np.log,
         "This is the log of log Z. On which scale was your total already?"),
    ]),
)
