import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.laws import exactly
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs.l01._scores import rows
from partition_grader.strategies import normal


def scaled(size: float) -> HardCase:
    return lambda rng: (size * (1 + np.abs(normal(rng, 4))),)


def with_zeros(rng: np.random.Generator) -> Args:
    return (rng.permutation([0, 0, *rng.integers(1, 900, 3)]).astype(float),)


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
    mistakes=[
        Mistake(
            "softmax of raw scores",
            ref.softmax,
            "You treat the scores as logits. If B scores five times what C does, "
            "how much likelier should B be?",
        ),
        Mistake(
            "added epsilon",
            lambda s: s / (s.sum() + 1e-12),
            "Tiny scores no longer sum to 1. "
            "Is Z padded or given a floor, though it is never zero?",
        ),
        Mistake(
            "divided by the largest",
            lambda s: s / s.max(),
            "Your likeliest outcome always gets 1. What should all of them add up to?",
        ),
        Mistake(
            "divided by the length",
            lambda s: s / np.linalg.norm(s),
            "The squares of your numbers sum to 1. What is it that should sum to 1?",
        ),
        Mistake(
            "divided by the mean",
            lambda s: s / s.mean(),
            "Your numbers average to 1. What should they add up to?",
        ),
        Mistake("changes its arguments", lambda s: np.divide(s, s.sum(), out=s)),
        *(
            Mistake(
                "rounded",
                lambda s, places=places: np.round(s / s.sum(), places),
                "Your probabilities are rounded. Would a rare outcome survive that?",
            )
            for places in (2, 3, 4)
        ),
        Mistake(
            "stretched from 0 to 1",
            lambda s: (s - s.min()) / np.ptp(s),
            "Your smallest score always gets 0, and your largest 1. Is twice the score still "
            "twice as likely?",
        ),
        Mistake(
            "Z returned",
            lambda s: s.sum(),
            "This is Z alone. How does it turn each score into a probability?",
        ),
        Mistake(
            "upside down",
            lambda s: s.sum() / s,
            "A higher score gets a lower number. Which of the score and Z belongs on top?",
        ),
        Mistake(
            "divided by the count",
            lambda s: s / len(s),
            "You divide by the number of outcomes. What should the results add up to?",
        ),
    ],
)
