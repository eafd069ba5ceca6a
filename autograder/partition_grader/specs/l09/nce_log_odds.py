import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.strategies import normal, reals, sizes

odds = ref.nce_log_odds


@st.composite
def points(draw: st.DrawFn, least: int, most: int) -> Args:
    shape = draw(sizes(4) | sizes(3, 4))
    log_z, k = float(draw(reals(1))[0]), draw(st.integers(least, most))
    return draw(reals(shape)), log_z, -np.abs(draw(reals(shape))), k


def hard(shape: tuple[int, ...], k: int, rng: Generator, below: float = 0.0) -> Args:
    log_z, log_q = round(rng.uniform(1.5, 3), 2), -np.round(rng.uniform(0.5, 3, shape), 2)
    return normal(rng, shape) - below, log_z, log_q - below, k


SPEC = Exercise(
    oracle=odds,
    returns="u",
    aspects=[
        Aspect("one noise point", 0.5, Inputs(points(1, 1), 3, [lambda rng: hard((3,), 1, rng)])),
        Aspect("k noise points", 0.5, Inputs(points(2, 25), 4, [lambda rng: hard((2, 3), 5, rng)])),
        Aspect("tiny probabilities", 0.5, Inputs(hard=[lambda rng: hard((3,), 4, rng, 4990)])),
    ],
    nudges=(
        "u is the log of a fraction. What are the logs of its top and of its bottom?",
        "The log of a product is a sum of logs. Which of the four arguments is not a log yet?",
    ),
    mistakes=[
        Mistake("flipped sign", lambda *args: -odds(*args)),
        Mistake(
            "k left out",
            lambda a, c, log_q, k: odds(a, c, log_q, 1),
            "Your log-odds do not depend on k. With more noise about, is a point as likely to be "
            "data?",
        ),
        *(
            Mistake(
                "k in the wrong form",
                wrong,
                "The formula multiplies q by k, and your result does something else with k. "
                "What does a factor become under the log?",
            )
            for wrong in (
                lambda a, c, log_q, k: a - c - k * log_q,
                lambda a, c, log_q, k: a - c - log_q - k,
                lambda a, c, log_q, k: a - c - np.log(k) * log_q,
            )
        ),
        Mistake(
            "k + 1 for k",
            lambda a, c, log_q, k: odds(a, c, log_q, k + 1),
            "You count one noise point too many. How many of a round's points are noise?",
        ),
        *(
            Mistake(
                "log of a log",
                wrong,
                "You take the log of something that is a log already. Which argument is not one?",
            )
            for wrong in (
                lambda a, c, log_q, k: odds(a, np.log(c), log_q, k),
                lambda a, c, log_q, k: a - c - np.log(k * log_q),
            )
        ),
        *(
            Mistake(
                "logs divided",
                wrong,
                "You divide one log by another. What does a division become under the log?",
            )
            for wrong in (
                lambda a, c, log_q, k: (a - c) / (log_q + np.log(k)),
                lambda a, c, log_q, k: (a - c) / (k * log_q),
            )
        ),
        Mistake(
            "k on the wrong side",
            lambda a, c, log_q, k: a - c - log_q + np.log(k),
            "More noise makes your points likelier to be data. Is a bracket missing?",
        ),
        Mistake(
            "q on the wrong side",
            lambda a, c, log_q, k: odds(a, c, -log_q, k),
            "A point that the noise likes counts as likelier to be data. Is a bracket missing?",
        ),
        Mistake(
            "log_z added",
            lambda a, c, log_q, k: odds(a, -c, log_q, k),
            "A larger log_z raises your log-odds. What does a larger Z do to the model's p?",
        ),
        Mistake(
            "log_z left out",
            lambda a, c, log_q, k: odds(a, 0, log_q, k),
            "Your log-odds do not depend on log_z. How could it then be learned?",
        ),
        *(
            Mistake(
                "not log-odds",
                lambda *args, f=f: f(odds(*args)),
                "You return the odds, the probability of data or its log. Which does u stand for?",
            )
            for f in (np.exp, ref.sigmoid, lambda u: -ref.softplus(-u))
        ),
        Mistake(
            "leaves the logs",
            lambda a, c, log_q, k: np.log(np.exp(a - c) / (k * np.exp(log_q))),
            "Ordinary values work, but tiny probabilities round to zero. Do you need exp at all?",
        ),
    ],
)
