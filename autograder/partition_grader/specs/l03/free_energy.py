from collections.abc import Callable

import numpy as np

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l03._models import WITH_DATA, large_weights, with_data
from partition_lab.engine.calls import Array


def hidden_term(term: Callable[[Array], Array]) -> Callable[..., Array]:
    """An answer that turns the hidden units' inputs, (rows, hidden), into `term`."""
    return lambda v, W, b, c: -v @ b - term(v @ W + c)


def each_unit(term: Callable[[Array], Array]) -> Callable[..., Array]:
    return hidden_term(lambda a: term(a).sum(1))


SPEC = Exercise(
    oracle=ref.free_energy,
    returns="F",
    aspects=[
        Aspect("values", 2, WITH_DATA),
        Aspect(
            "large weights",
            0.5,
            Inputs(hard=[with_data(2, large_weights), with_data(5, large_weights)]),
        ),
    ],
    nudges=(
        "Start with the input of every hidden unit for every row. What shape has that array?",
        "The 1 in 1 + exp(a) is exp(0), so the log of it is a job for `np.logaddexp`. "
        "Then sum over the hidden units only.",
    ),
    mistakes=[
        Mistake("flipped sign", lambda *args: -ref.free_energy(*args)),
        Mistake(
            "visible bias missing",
            lambda v, W, b, c: ref.free_energy(v, W, 0 * b, c),
            "Your F does not depend on `b`. Which factor came out in front of the sum over h?",
        ),
        Mistake(
            "hidden bias missing",
            lambda v, W, b, c: ref.free_energy(v, W, b, 0 * c),
            "Your F does not depend on `c`. What makes up a hidden unit's input?",
        ),
        Mistake(
            "hidden bias outside",
            lambda v, W, b, c: ref.free_energy(v, W, b, 0 * c) - c.sum(),
            "`c` counts whether its unit is on or off. Where does it enter the energy?",
        ),
        Mistake(
            "visible term's sign",
            lambda v, W, b, c: ref.free_energy(v, W, -b, c),
            "A positive `b` raises your F when its unit is on. Should a likelier state lie higher?",
        ),
        Mistake(
            "hidden term's sign",
            each_unit(lambda a: -ref.softplus(a)),
            "The hidden units raise your F. Does the minus sign reach both terms?",
        ),
        Mistake(
            "input's sign",
            each_unit(lambda a: ref.softplus(-a)),
            "A large input to a hidden unit adds almost nothing to your score. Should it?",
        ),
        *(
            Mistake(
                "sigmoid for the sum",
                each_unit(term),
                "You use the probability that a hidden unit is on. "
                "Does summing a unit out ask for a probability, or for a total of two scores?",
            )
            for term in (
                ref.sigmoid,
                lambda a: np.log(ref.sigmoid(a)),
                lambda a: a * ref.sigmoid(a),
            )
        ),
        *(
            Mistake(
                "one hidden state",
                each_unit(term),
                "Each hidden unit takes just one of its values. How many should the sum cover?",
            )
            for term in (lambda a: a, lambda a: np.maximum(a, 0))
        ),
        *(
            Mistake(
                "hidden units pooled",
                hidden_term(term),
                "The hidden units are pooled inside the log. Does each have a factor of its own?",
            )
            for term in (
                lambda a: ref.softplus(a.sum(1)),
                lambda a: np.log((1 + np.exp(a)).sum(1)),
                lambda a: np.log(1 + np.exp(a).sum(1)),
                ref.log_partition,
            )
        ),
        Mistake(
            "e for 1",
            each_unit(lambda a: np.logaddexp(1, a)),
            "A hidden unit that is off scores e, not 1. On which scale are logaddexp's arguments?",
        ),
        Mistake(
            "no log",
            each_unit(lambda a: 1 + np.exp(a)),
            "The hidden units' factors enter as they are. On which scale is a free energy?",
        ),
        Mistake(
            "mean over hidden units",
            hidden_term(lambda a: ref.softplus(a).mean(1)),
            "You average over the hidden units. What does a log do to a product of factors?",
        ),
        Mistake(
            "rows mixed",
            hidden_term(lambda a: ref.softplus(a).sum()),
            "Each row's F depends on the other rows. Along which axis do you sum?",
        ),
        Mistake(
            "overflow",
            each_unit(lambda a: np.log(1 + np.exp(a))),
            "Large weights overflow. Can you add the two scores without leaving the log scale?",
        ),
    ],
)
