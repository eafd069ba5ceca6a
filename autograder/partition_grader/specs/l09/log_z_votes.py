from functools import partial

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs.l09._votes import few_rounds, law, level, played
from partition_grader.steps import NEGATED, ZERO, steps, table
from partition_lab.engine.calls import Array
from partition_reference import sigmoid, softmax

Q, U = [0.6, 0.25, 0.1, 0.05], [-1.5, 0.3, 2.0, -0.5]
ONE = [partial(level, 1), partial(played, [1], Q, U, 1, 30_000)]
SEVERAL = [
    partial(level, 3),
    partial(played, [0, 2], Q, U, 2, 4000),
    partial(played, [1], [0.7, 0.2, 0.1], [-2.0, 1.0, 0.0], 4, 6000),
]
# With one noise point, shared noise comes out in one way an outcome; the mistakes list them all.
DIE = [partial(level, 2), partial(played, [0], [0.4, 0.3, 0.3], [-1.0, 0.0, 1.0], 1, 8000)]
IN_ORDER = partial(played, [0, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0, 1], [0.6, 0.4], [-1.0, 1.0], 1, 1)


@steps
def log_z_votes(
    x: Array, log_p_tilde: Array, log_z: float, q: Array, k: int, rng: Generator
) -> Array:
    log_k, log_q = np.log(k), np.log(q)
    u = log_p_tilde - log_z - log_k - log_q
    chances = q
    noise = rng.choice(len(q), (len(x), k), p=chances)
    ups, down = sigmoid(u)[noise], sigmoid(-u)[x]
    up = ups.sum(1)
    return up - down


def never_the_data(noise: Array, x: Array, q: Array, rng: Generator) -> Array:
    while len(q) > 1 and (same := noise == x[:, None]).any():
        noise[same] = rng.choice(len(q), same.sum(), p=q)
    return noise


def all_different(x: Array, q: Array, k: int, rng: Generator) -> Array:
    rng.choice(len(q), k, replace=False)  # raises if k is too large, as a loop of these would
    return np.argsort(rng.exponential(size=(len(x), len(q))) / q)[:, :k]


# fmt: off
SPEC = Exercise(
    oracle=ref.log_z_votes,
    returns="votes",
    law=law,
    replay=partial(played, [0, 1, 2], [0.4, 0.3, 0.3], [-1.0, 0.0, 1.0], 2, 4),
    aspects=[
        Aspect("one noise point", 1.5, Inputs(hard=ONE)),
        Aspect("k noise points", 1.5, Inputs(hard=SEVERAL)),
        Aspect("each round's own noise", 0.5, Inputs(hard=DIE)),
        Aspect("each round's own vote", 0.5, Inputs(few_rounds(), 4, [DIE[0], IN_ORDER])),
    ],
    nudges=(
        "There are only n different log-odds. Find them all first, and then look them up.",
        "Draw an array of outcomes of shape (rows, k). "
        "Indexing a table with it gives an array of that shape too.",
    ),
    mistakes=table(log_z_votes, [
        ("log_z not subtracted", "log_z", [ZERO, NEGATED],
         "A larger log_z does not lower your log-odds. How does it enter the model's p?"),
        ("k left out of the odds", "log_k", ZERO,
         "Your log-odds are those of a round with one noise point. Where does k enter them?"),
        ("q for log q", "log_q", lambda q: q,
         "Your log-odds use `q` as if it were a log. Does it hold logs or probabilities?"),
        ("uniform noise", "chances", None,
         "Every outcome is drawn as noise equally often. Does your draw know about `q`?"),
        ("noise from the model", "chances", lambda log_p_tilde: softmax(log_p_tilde),
         "Your noise follows the model. Which distribution do the log-odds take it to follow?"),
        ("data point never drawn", "noise", never_the_data,
         "Your noise never equals the data point. Is it then still a draw from `q`?"),
        ("one draw used k times", "noise", lambda noise, k: noise[:, [0] * k],
         "The k noise points of a round are all the same. How many draws does a round need?"),
        ("without replacement", "noise",
         [all_different, lambda x, q, k, rng: all_different(x, q, min(k, len(q)), rng)],
         "No outcome comes up twice in a round. Can independent draws repeat?"),
        ("one noise for all rounds", "noise",
         [lambda noise, x: noise[[0] * len(x)],
          *(lambda noise, q, y=y: np.full_like(noise, y % len(q)) for y in range(4))],
         "Every round meets the same noise. How many draws do all the rounds need together?"),
        ("votes when right", "ups", lambda ups: 1 - ups,
         "A point counts most when the classifier already has it right. "
         "Which sign does u take inside each sigmoid?"),
        ("votes when right", "down", lambda down: 1 - down),
        ("a noise point short", "ups", lambda ups: ups[:, 1:],
         "Each round has one noise point too few. Where does your count start and stop?"),
        ("data counted k times", "down", lambda k, down: k * down,
         "The data point counts once for each noise point. Is it taken off inside the sum?"),
        ("both sides agree", "down", NEGATED,
         "Data and noise move your vote the same way. "
         "If a data point is taken for noise, should log_z rise or fall?"),
        ("data left out", "down", ZERO,
         "Your votes do not depend on `x`. Does a data point that is taken for noise have no say?"),
        ("both sides agree", "up", NEGATED),
        ("noise averaged", "up", lambda up, k: up / k,
         "All k noise points together weigh only as much as one. Are they summed or averaged?"),
        ("no draws", "up", lambda k, q, u: k * q @ sigmoid(u),
         "You return the mean vote over all possible noise. "
         "That takes a sum over every outcome, which NCE is there to avoid. Where do you draw?"),
        ("noise left out", "up", ZERO,
         "Your votes come from the data points alone. What say do the noise points have?"),
        ("votes reversed", "result", NEGATED,
         "Your votes have the wrong sign. If noise passes for data, should log_z rise or fall?"),
        ("divided by the rounds", "result", lambda right, x: right / len(x),
         "Your votes shrink as the rounds grow in number. Is a vote a share of a mean?"),
    ]),
)
