import numpy as np

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs.l03._models import WITH_DATA, large_weights, with_data
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table
from partition_lab.engine.calls import Array
from partition_reference import log_partition, sigmoid, softplus

LARGE = Inputs(hard=[with_data(2, large_weights), with_data(5, large_weights)])


@steps
def free_energy(v: Array, W: Array, b: Array, c: Array) -> Array:
    a = v @ W + c
    terms = softplus(a)
    visible, hidden = v @ b, terms.sum(1)
    return -visible - hidden


# fmt: off
SPEC = Exercise(
    oracle=ref.free_energy,
    returns="F",
    aspects=[Aspect("values", 2, WITH_DATA), Aspect("large weights", 0.5, LARGE)],
    nudges=(
        "Fix v, and collect the terms of -E by hidden unit. "
        "Which part has no h in it, and what multiplies h_j?",
        "The exp of a sum is a product. With two hidden units, write out the four terms of the sum "
        "over h. Can you factor them into one bracket for each unit?",
        "The log turns the brackets into a sum over the hidden units. "
        "A bracket's 1 is exp(0), so its log is a job for `np.logaddexp`.",
    ),
    mistakes=table(free_energy, [
        FLIPPED_SIGN,
        ("hidden bias missing", "c", ZERO,
         "Your F does not depend on `c`. What makes up a hidden unit's input?"),
        ("input's sign", "a", NEGATED,
         "A large input to a hidden unit adds almost nothing to your score. Should it?"),
        ("hidden bias outside", "terms", lambda a, c: softplus(a - c) + c,
         "`c` counts whether its unit is on or off. Where does it enter the energy?"),
        ("sigmoid for the sum", "terms",
         [lambda a: sigmoid(a), lambda a: np.log(sigmoid(a)), lambda a: a * sigmoid(a)],
         "You use the probability that a hidden unit is on. "
         "Does summing a unit out ask for a probability, or for a total of two scores?"),
        ("one hidden state", "terms", [lambda a: a, lambda a: np.maximum(a, 0)],
         "Each hidden unit takes just one of its values. How many should the sum cover?"),
        ("e for 1", "terms", lambda a: np.logaddexp(1, a),
         "A hidden unit that is off scores e, not 1. On which scale are logaddexp's arguments?"),
        ("no log", "terms", lambda a: 1 + np.exp(a),
         "The hidden units' factors enter as they are. On which scale is a free energy?"),
        ("overflow", "terms", lambda a: np.log(1 + np.exp(a)),
         "Large weights overflow. Can you add the two scores without leaving the log scale?"),
        ("visible bias missing", "visible", ZERO,
         "Your F does not depend on `b`. Which factor came out in front of the sum over h?"),
        ("visible term's sign", "visible", NEGATED,
         "A positive `b` raises your F when its unit is on. Should a likelier state lie higher?"),
        ("hidden term's sign", "hidden", NEGATED,
         "The hidden units raise your F. Does the minus sign reach both terms?"),
        ("hidden units pooled", "hidden",
         [lambda a: softplus(a.sum(1)), lambda a: np.log((1 + np.exp(a)).sum(1)),
          lambda a: np.log(1 + np.exp(a).sum(1)), lambda a: log_partition(a)],
         "The hidden units are pooled inside the log. Does each have a factor of its own?"),
        ("mean over hidden units", "hidden", lambda terms: terms.mean(1),
         "You average over the hidden units. What does a log do to a product of factors?"),
        ("rows mixed", "hidden", lambda terms: terms.sum(),
         "Each row's F depends on the other rows. Along which axis do you sum?"),
        ("hidden term missing", "hidden", ZERO,
         "Your F does not depend on `W` or `c`. "
         "What is left of the hidden units once they are summed out?"),
    ]),
)
