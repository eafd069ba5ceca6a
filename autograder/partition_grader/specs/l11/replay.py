from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.cases.derived import from_solution
from partition_grader.laws import Sampled
from partition_grader.spec import Args
from partition_grader.specs._langevin import CALLS, MOVE_ROWS, Field, around, gaussian, move
from partition_grader.steps import steps, table, without
from partition_lab.engine.calls import Array


def case(rows: int, d: int, k: int, percents: Sequence[int], rng: Generator) -> Args:
    """The chains lie far outside the square and take short steps, so a restart always shows."""
    mean, _, grad_log_p = gaussian(rng, d)
    chosen = rng.permutation(np.arange(1, rows))[1:]
    eps, restart = rng.integers(3, 6) / 100, float(rng.choice(percents) / 100)
    return around(mean, [9] * rows, rng), chosen, grad_log_p, eps, k, restart


@steps
def replay(
    buffer: Array,
    chosen: Array,
    grad_log_p: Field,
    eps: float,
    k: int,
    restart: float,
    rng: Generator,
) -> Any:
    old = buffer[chosen]
    noise, u = rng.uniform(-3, 3, old.shape), rng.random((len(old), 1))
    start = np.where(u < restart, noise, old)
    x = start
    for _ in range(k):
        slope = grad_log_p(x)
        x = move(x, slope, eps, rng)
    new_buffer = buffer.copy()
    new_buffer[chosen] = x
    return new_buffer


def restarted_last(*args: Any) -> Any:
    buffer, chosen, grad_log_p, eps, k, restart, rng = args
    moved = ref.replay(buffer, chosen, grad_log_p, eps, k, 0, rng)
    return ref.replay(moved, chosen, grad_log_p, eps, 0, restart, rng)


# fmt: off
SPEC = from_solution(
    ref.replay,
    "new_buffer",
    partial(case, 4, 2, 2, range(25, 35)),
    Sampled(CALLS),
    tall=partial(case, 10, 4, 2, range(25, 35)),
    more_cases={
        "never restarted": partial(case, 12, 3, 4, [0]),
        "always restarted": partial(case, 14, 3, 1, [100]),
    },
    nudges=(
        "Take the chosen rows out, restart some, move them all, and put them back into a copy.",
        "Draw one uniform number for each chosen row. `np.where`, with a condition of shape "
        "(rows, 1), picks whole rows from the noise or from the old points.",
    ),
    mistakes=table(replay, [
        *without(MOVE_ROWS, "noise shared by rows", "noise shared by coordinates", "no noise"),
        ("nothing put back", "result", lambda buffer: buffer,
         "Your buffer comes back as it was. Where do the rows go once they have moved?"),
        ("never restarts", "restart", 0.0,
         "None of your chains ever restarts. Where does `restart` come in?"),
        ("always restarts", "restart", 1.0,
         "Every chosen chain starts from noise. Which should go on from where they were?"),
        ("chance reversed", "restart", lambda restart: 1 - restart,
         "`restart` acts as the chance of going on. Which way round is your choice?"),
        ("one coin for all rows", "u", lambda u: u[0],
         "Your chosen chains all restart, or none does. Has each a coin of its own?"),
        ("a coin for each coordinate", "u", lambda old, rng: rng.random(old.shape),
         "Some coordinates of a row restart while others go on. How many coins does a row get?"),
        ("one point for all restarts", "noise", lambda noise: noise[0],
         "The chains that restart all start from one point. What shape should that draw have?"),
        ("other noise", "noise",
         [lambda old, rng: rng.standard_normal(old.shape), lambda old, rng: rng.random(old.shape)],
         "Your restarts do not fill the square evenly. Which distribution are they from?"),
        ("restart after the steps", "result",
         lambda given: restarted_last(*vars(given).values()),
         "The chains that restart come back as raw noise. What comes first, restart or steps?"),
        ("one step only", "k", 1, "Your chains take one step, whatever `k` is. Does each step "
         "start where the last one ended?"),
        ("a step too few", "k", lambda k: k - 1,
         "Your chains take one step too few. How many times does your loop run?"),
        ("stale gradient", "slope", lambda start, grad_log_p: grad_log_p(start),
         "Every step uses the gradient at the start. Where is the chain by then?"),
        ("every row moves", "chosen", lambda buffer: np.arange(len(buffer)),
         "Rows that were not chosen change too. Which rows should be left as they were?"),
    ]),
)
