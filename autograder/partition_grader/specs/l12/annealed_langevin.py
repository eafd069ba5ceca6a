from typing import Any

from numpy.random import Generator

import partition_reference as ref
from partition_grader import steps as named
from partition_grader.spec import Args
from partition_grader.specs._langevin import MOVE_ROWS, Field, around, move, sampler
from partition_grader.specs.l12._scores import blurred
from partition_lab.engine.calls import Array


def case(d: int, rng: Generator) -> Args:
    """Chains from afar and few steps, so that every step still shows at the end."""
    mean, grad_log_p = blurred(rng, d)
    sigmas = (rng.uniform([1.6, 0.9, 0.45], [2, 1.1, 0.55])).round(2)
    eps, steps = rng.integers(5, 8) / 100, 2
    if d == 2:
        sigmas, steps = sigmas[1:], 3
    return around(mean, [40, 10, 0.5], rng), grad_log_p, sigmas, eps, steps


@named.steps
def annealed_langevin(
    x: Array, grad_log_p: Field, sigmas: Array, eps: float, steps: int, rng: Generator
) -> Any:
    chains, levels = x, sigmas
    for sigma in levels:
        ratio, start = sigma / sigmas[-1], chains
        step_size, chains = eps * ratio**2, start
        for _ in range(steps):
            slope = grad_log_p(chains, sigma)
            chains = move(chains, slope, step_size, rng)
    return chains


# fmt: off
SPEC = sampler(
    ref.annealed_langevin,
    case,
    nudges=(
        "Two loops: over the levels outside, and over the steps inside. What is fixed for a level?",
        "Work out the level's step size first. That, and not `eps`, goes into the drift and the "
        "noise. `rng.standard_normal` takes a shape.",
    ),
    mistakes=named.table(annealed_langevin, [
        *MOVE_ROWS,
        ("levels reversed", "levels", lambda sigmas: sigmas[::-1],
         "Your chains end at the largest noise. In which order does `sigmas` come?"),
        ("ratio not squared", "step_size", lambda eps, ratio: eps * ratio,
         "Your steps grow with sigma, but too slowly. Is a step size like a length, or like a "
         "variance?"),
        ("one step size", "ratio", 1.0,
         "Your steps have the size `eps` at every level. Which level is that meant for?"),
        ("ratio to the first level", "ratio", lambda sigma, sigmas: sigma / sigmas[0],
         "Your largest step is `eps`. At which level should the step be `eps`?"),
        ("ratio upside down", "ratio", lambda ratio: 1 / ratio,
         "Your steps are smallest where the noise is largest. Which way up is the ratio?"),
        ("noise not rescaled", "spread", lambda eps: (2 * eps) ** 0.5,
         "Your drift grows with the level, but your noise does not. Which step size is under the "
         "root?"),
        ("drift not rescaled", "drift", lambda eps, gradient: eps * gradient,
         "Your noise grows with the level, but your drift does not. Which step size multiplies "
         "the score?"),
        ("last level's score", "slope",
         lambda grad_log_p, chains, sigmas: grad_log_p(chains, sigmas[-1]),
         "Every level follows the score of the last. Which sigma do you pass to `grad_log_p`?"),
        ("variance passed", "slope", lambda grad_log_p, chains, sigma: grad_log_p(chains, sigma**2),
         "You pass the noise's variance to `grad_log_p`. What does it take?"),
        ("stale score", "slope", lambda grad_log_p, start, sigma: grad_log_p(start, sigma),
         "All the steps of a level use the score at its start. Where is the chain by then?"),
        ("restart at each level", "start", lambda x: x,
         "Only your last level has any effect. Where should each level's chains start?"),
        ("one step a level", "steps", 1,
         "You take one step at each level, whatever `steps` is. Does each step start where the "
         "last one ended?"),
        ("last level left out", "levels", lambda sigmas: sigmas[:-1],
         "Your chains never reach the last level. How far does your loop run?"),
    ]),
)
