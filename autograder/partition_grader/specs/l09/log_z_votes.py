from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l09._votes import few_rounds, law, level, table
from partition_lab.engine.calls import Array
from partition_reference import sigmoid

Q, U = [0.6, 0.25, 0.1, 0.05], [-1.5, 0.3, 2.0, -0.5]
ONE = [partial(level, 1), partial(table, [1], Q, U, 1, 30_000)]
SEVERAL = [
    partial(level, 3),
    partial(table, [0, 2], Q, U, 2, 4000),
    partial(table, [1], [0.7, 0.2, 0.1], [-2.0, 1.0, 0.0], 4, 6000),
]
# With one noise point, shared noise comes out in one way an outcome; the mistakes list them all.
DIE = [partial(level, 2), partial(table, [0], [0.4, 0.3, 0.3], [-1.0, 0.0, 1.0], 1, 8000)]
IN_ORDER = partial(table, [0, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0, 1], [0.6, 0.4], [-1.0, 1.0], 1, 1)


def play(
    steps: dict[str, Any], x: Array, a: Array, c: float, q: Array, k: int, rng: Generator
) -> Array:
    """The answer, with any of its steps `odds`, `draw` and `vote` replaced."""
    u = steps.get("odds", lambda a, c, q, k: a - c - np.log(k * q))(a, c, q, k)
    noise = steps.get("draw", lambda x, p, q, k, rng: choose(q, (len(x), k), rng))(
        x, ref.softmax(a), q, k, rng
    )
    vote = steps.get("vote", lambda d, n: n.sum(1) - d)
    return np.asarray(vote(sigmoid(-u)[x], sigmoid(u)[noise]))


def choose(q: Array, shape: tuple[int, int], rng: Generator) -> Array:
    return np.asarray(rng.choice(len(q), shape, p=q))


def never_the_data(x: Array, p: Array, q: Array, k: int, rng: Generator) -> Array:
    noise = choose(q, (len(x), k), rng)
    while len(q) > 1 and (same := noise == x[:, None]).any():
        noise[same] = rng.choice(len(q), same.sum(), p=q)
    return noise


def all_different(x: Array, p: Array, q: Array, k: int, rng: Generator) -> Array:
    rng.choice(len(q), k, replace=False)  # raises if k is too large, as a loop of these would
    return np.argsort(rng.exponential(size=(len(x), len(q))) / q)[:, :k]


def expectation(x: Array, a: Array, c: float, q: Array, k: int, rng: Generator) -> Array:
    u = ref.nce_log_odds(a, c, np.log(q), k)
    return np.asarray(k * q @ sigmoid(u) - sigmoid(-u)[x])


def wrong(name: str, step: str, hint: str, *ways: Callable[..., Any]) -> list[Mistake]:
    return [Mistake(name, partial(play, {step: way}), hint) for way in ways]


SPEC = Exercise(
    oracle=ref.log_z_votes,
    returns="votes",
    law=law,
    replay=partial(table, [0, 1, 2], [0.4, 0.3, 0.3], [-1.0, 0.0, 1.0], 2, 4),
    aspects=[
        Aspect("one noise point", 1.5, Inputs(hard=ONE)),
        Aspect("k noise points", 1.5, Inputs(hard=SEVERAL)),
        Aspect("each round's own noise", 0.5, Inputs(hard=DIE)),
        Aspect("each round's own vote", 0.5, Inputs(few_rounds(), 4, [DIE[0], IN_ORDER])),
    ],
    nudges=(
        "There are only n different log-odds. Find them all first, and then look them up.",
        "Draw an array of outcomes of shape (rows, k). Indexing a table with it gives an array of "
        "that shape too.",
    ),
    mistakes=[
        *wrong(
            "votes reversed",
            "vote",
            "Your votes have the wrong sign. If noise passes for data, should log_z rise or fall?",
            lambda d, n: d - n.sum(1),
        ),
        *wrong(
            "noise averaged",
            "vote",
            "All k noise points together weigh only as much as one. Are they summed or averaged?",
            lambda d, n: n.mean(1) - d,
        ),
        *wrong(
            "divided by the rounds",
            "vote",
            "Your votes shrink as the rounds grow in number. Is a vote a share of a mean?",
            lambda d, n: (n.sum(1) - d) / len(d),
        ),
        *wrong(
            "votes when right",
            "vote",
            "A point counts most when the classifier already has it right. "
            "Which sign does u take inside each sigmoid?",
            lambda d, n: n.sum(1) - (1 - d),
            lambda d, n: (1 - n).sum(1) - d,
        ),
        *wrong(
            "data counted k times",
            "vote",
            "The data point counts once for each noise point. Is it taken off inside the sum?",
            lambda d, n: (n - d[:, None]).sum(1),
        ),
        *wrong(
            "both sides agree",
            "vote",
            "Data and noise move your vote the same way. If a data point is taken for noise, "
            "should log_z rise or fall?",
            lambda d, n: n.sum(1) + d,
            lambda d, n: -n.sum(1) - d,
        ),
        *wrong(
            "a noise point short",
            "vote",
            "Each round has one noise point too few. Where does your count start and stop?",
            lambda d, n: n[:, 1:].sum(1) - d,
        ),
        *wrong(
            "log_z not subtracted",
            "odds",
            "A larger log_z does not lower your log-odds. How does it enter the model's p?",
            lambda a, c, q, k: a - np.log(k * q),
            lambda a, c, q, k: a + c - np.log(k * q),
        ),
        *wrong(
            "k left out of the odds",
            "odds",
            "Your log-odds are those of a round with one noise point. Where does k enter them?",
            lambda a, c, q, k: a - c - np.log(q),
        ),
        *wrong(
            "q for log q",
            "odds",
            "Your log-odds use `q` as if it were a log. Does it hold logs or probabilities?",
            lambda a, c, q, k: a - c - q - np.log(k),
        ),
        *wrong(
            "uniform noise",
            "draw",
            "Every outcome is drawn as noise equally often. Does your draw know about `q`?",
            lambda x, p, q, k, rng: rng.integers(len(q), size=(len(x), k)),
        ),
        *wrong(
            "noise from the model",
            "draw",
            "Your noise follows the model. Which distribution do the log-odds take it to follow?",
            lambda x, p, q, k, rng: choose(p, (len(x), k), rng),
        ),
        *wrong(
            "data point never drawn",
            "draw",
            "Your noise never equals the data point. Is it then still a draw from `q`?",
            never_the_data,
        ),
        *wrong(
            "one draw used k times",
            "draw",
            "The k noise points of a round are all the same. How many draws does a round need?",
            lambda x, p, q, k, rng: choose(q, (len(x), 1), rng).repeat(k, 1),
        ),
        *wrong(
            "without replacement",
            "draw",
            "No outcome comes up twice in a round. Can independent draws repeat?",
            all_different,
            lambda x, p, q, k, rng: all_different(x, p, q, min(k, len(q)), rng),
        ),
        *wrong(
            "one noise for all rounds",
            "draw",
            "Every round meets the same noise. How many draws do all the rounds need together?",
            lambda x, p, q, k, rng: choose(q, (1, k), rng).repeat(len(x), 0),
            *(lambda x, p, q, k, rng, y=y: np.full((len(x), k), y % len(q)) for y in range(4)),
        ),
        Mistake(
            "no draws",
            expectation,
            "You return the mean vote over all possible noise. That takes a sum over every "
            "outcome, which NCE is there to avoid. Where do you draw?",
        ),
    ],
)
