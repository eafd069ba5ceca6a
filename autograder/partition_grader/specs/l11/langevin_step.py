from typing import Any

from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args
from partition_grader.specs._langevin import MOVE_ROWS, Field, around, gaussian, move, sampler
from partition_grader.steps import ZERO, steps, table
from partition_lab.engine.calls import Array


def case(d: int, rng: Generator) -> Args:
    mean, _, grad_log_p = gaussian(rng, d)
    return around(mean, [3, 1, 0.2], rng), grad_log_p, rng.integers(10, 20) / 100


@steps
def langevin_step(x: Array, grad_log_p: Field, eps: float, rng: Generator) -> Any:
    return move(x, grad_log_p(x), eps, rng)


# fmt: off
SPEC = sampler(
    ref.langevin_step,
    case,
    nudges=(
        "There are three terms: where the chain is, a drift and noise. What shape has each?",
        "`grad_log_p` is a function, so call it on `x`. `rng.standard_normal` takes a shape.",
    ),
    mistakes=table(langevin_step, [
        *MOVE_ROWS,
        ("no drift", "drift", ZERO,
         "Your chains wander with no regard for p. Where does `grad_log_p` come in?"),
        ("drift not scaled", "drift", lambda gradient: gradient,
         "Your drift is the whole gradient, whatever `eps` is. How far should a small step go?"),
        ("noise not scaled", "spread", 1.0,
         "Your noise has a spread of 1, whatever `eps` is. How far should a small step go?"),
        ("root of eps only", "spread", lambda size: 2 * size**0.5,
         "Your noise has twice the variance that it should. Is the 2 under the root?"),
        ("only the move", "move", lambda right, at: right - at,
         "You return how far each chain moves. Where does it end up?"),
        ("gradient after the noise", "drift",
         lambda at, size, z, grad_log_p: size * grad_log_p(at + (2 * size) ** 0.5 * z),
         "Your drift undoes part of the noise. At which point is the gradient taken?"),
    ]),
)
