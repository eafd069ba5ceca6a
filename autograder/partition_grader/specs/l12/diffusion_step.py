from typing import Any

from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise
from partition_grader.specs._cases import each_of
from partition_grader.specs._langevin import Field
from partition_grader.specs.l12._scores import blurred
from partition_grader.steps import NEGATED, ZERO, steps, table, times
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array


def case(rows: int, d: int, left: float, rng: Generator) -> Args:
    """The share `left` of the noise is to remain."""
    sigma = rng.choice([*range(5, 9), *range(13, 19), *range(22, 30)]) / 10
    return normal(rng, (rows, d)), blurred(rng, d)[1], sigma, round(sigma * left, 2)


@steps
def diffusion_step(y: Array, grad_log_p: Field, sigma: float, next_sigma: float) -> Any:
    s = grad_log_p(y, sigma)
    way_back = sigma**2 * s
    left = next_sigma / sigma
    return y + way_back - left * way_back


# fmt: off
SPEC = Exercise(
    oracle=ref.diffusion_step,
    returns="y_new",
    aspects=[
        Aspect("down to no noise", 1.25, each_of(case, (1, 1, 0), (1, 2, 0), (3, 2, 0))),
        Aspect("down to any level", 1.25, each_of(case, (1, 1, 0.3), (2, 2, 0.8), (2, 3, 0.6))),
    ],
    nudges=(
        "The score at y is the mean of (x - y) / sigma^2, given y. Which of those symbols are "
        "fixed, once y is given? Solve for the mean of x.",
        "That is your guess of the clean point. Since y = x + sigma z, which z goes with it?",
        "Build a noisy point from the two guesses, with `next_sigma` for sigma. Does it come out "
        "as y when the two levels are equal?",
    ),
    mistakes=table(diffusion_step, [
        ("away from the data", "way_back", NEGATED,
         "Your points move against the score. Does it point to the clean point, or along the "
         "noise?"),
        ("sigma not squared", "way_back", lambda sigma, s: sigma * s,
         "Your guess of the clean point is off by a factor of sigma. What is x - y divided by in "
         "the score?"),
        ("score not scaled", "way_back", lambda s: s,
         "You take the score itself for the way back. What is x - y divided by in the score?"),
        ("half the way", "way_back", times(0.5),
         "Your points move half as far as they should. Where would a 1/2 come from?"),
        ("next level's score", "s", lambda grad_log_p, y, next_sigma: grad_log_p(y, next_sigma),
         "You ask for the score at `next_sigma`. How much noise does y hold?"),
        ("no noise put back", "left", ZERO,
         "You always go all the way to the clean guess. How much noise should be left?"),
        ("ratio of variances", "left", lambda left: left**2,
         "You leave too little of the noise. Is z multiplied by a level, or by its square?"),
        ("noise not standardised", "left", lambda next_sigma: next_sigma,
         "You take all of y minus the clean guess for z. What was z multiplied by to make y?"),
        ("noise's sign", "left", NEGATED,
         "Your points overshoot the clean guess. On which side of it does the noise lie?"),
        ("shares swapped", "left", lambda left: 1 - left,
         "You leave the noise that should go. What should `next_sigma = 0` leave?"),
        ("noise added to y", "left", lambda left: 1 + left,
         "You add the next level's noise to y, which still holds its own. What is it added to?"),
        ("only the move", "result", lambda right, y: right - y,
         "You return how far each point moves. Where does it end up?"),
    ]),
)
