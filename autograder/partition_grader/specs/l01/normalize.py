import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.laws import exactly
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.specs.l01._scores import rows
from partition_grader.steps import steps, table
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array
from partition_reference import softmax


def scaled(size: float) -> HardCase:
    return lambda rng: (size * (1 + np.abs(normal(rng, 4))),)


def with_zeros(rng: np.random.Generator) -> Args:
    return (rng.permutation([0, 0, *rng.integers(1, 900, 3)]).astype(float),)


@steps
def normalize(scores: Array) -> Array:
    Z = scores.sum()
    return scores / Z


# fmt: off
SPEC = Exercise(
    oracle=ref.normalize,
    returns="p",
    law=lambda scores: [exactly("p", ref.normalize(scores), atol=1e-12)],
    aspects=[
        Aspect("values", 1.5, Inputs(st.tuples(rows.map(np.abs)), hard=[scaled(1), with_zeros])),
        Aspect(
            "tiny and huge scores", 0.5, Inputs(hard=[scaled(s) for s in (1e-40, 1e-250, 1e250)])
        ),
    ],
    nudges=(
        "Redo the table above by hand. Which one number did you need for all three outcomes?",
        "An array can be divided by a single number, and `.sum()` gives you one.",
    ),
    mistakes=table(normalize, [
        ("softmax of raw scores", "result", lambda scores: softmax(scores),
         "You treat the scores as logits. "
         "If B scores five times what C does, how much likelier should B be?"),
        ("added epsilon", "Z", lambda Z: Z + 1e-12,
         "Tiny scores no longer sum to 1. Is Z padded or given a floor, though it is never zero?"),
        ("divided by the largest", "Z", lambda scores: scores.max(),
         "Your likeliest outcome always gets 1. What should all of them add up to?"),
        ("divided by the length", "Z", lambda scores: np.linalg.norm(scores),
         "The squares of your numbers sum to 1. What is it that should sum to 1?"),
        ("divided by the mean", "Z", lambda scores: scores.mean(),
         "Your numbers average to 1. What should they add up to?"),
        ("divided by the count", "Z", lambda scores: len(scores),
         "You divide by the number of outcomes. What should the results add up to?"),
        ("rounded", "result",
         [lambda right: right.round(2), lambda right: right.round(3), lambda right: right.round(4)],
         "Your probabilities are rounded. Would a rare outcome survive that?"),
        ("stretched from 0 to 1", "result", lambda scores: (scores - scores.min()) / np.ptp(scores),
         "Your smallest score always gets 0, and your largest 1. "
         "Is twice the score still twice as likely?"),
        ("Z returned", "result", lambda Z: Z,
         "This is Z alone. How does it turn each score into a probability?"),
        ("upside down", "result", lambda right: 1 / right,
         "A higher score gets a lower number. Which of the score and Z belongs on top?"),
        ("changes its arguments", "result", lambda scores, Z: np.divide(scores, Z, out=scores)),
    ]),
)
