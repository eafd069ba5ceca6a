import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.laws import INDEPENDENCE, binary_samples
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.steps import NEGATED, UNUSED_RNG, ZERO, steps, table
from partition_grader.strategies import normal, nudged, rbms
from partition_lab.engine.calls import Array
from partition_reference import all_states, bernoulli, softmax


def one_mode(rng: Generator) -> Args:
    """A 20% change of temperature moves a share by about three times the tolerance."""
    W = [[0.7, -3.5, 0.9, -2.4], [1.2, -5.4, -1.8, -3.0], [2.0, -0.1, 0.8, -1.1]]
    b, c = [1.1, 0.8, 1.7], [1.2, 3.0, -3.2, 3.6]
    return *(nudged(rng, x, 0.03) for x in (W, b, c)), 20_000


def two_modes(rng: Generator) -> Args:
    """The units go on and off together, which their means alone do not show."""
    W = [[5.0, 1.0], [5.0, -1.0], [-5.0, 0.5], [4.0, 0.0]]
    b, c = [-3.0, -2.0, 2.0, -2.0], [-4.0, 0.5]
    return *(nudged(rng, x, 0.03) for x in (W, b, c)), 6_000


SMALL = st.builds(lambda model, n: (*model, n), rbms(most=3), st.sampled_from([1, 5, 1000]))
INPUTS = Inputs(SMALL, examples=6, hard=[one_mode, two_modes])


@steps
def fantasy_particles(W: Array, b: Array, c: Array, n: int, rng: Generator) -> Array:
    states = all_states(len(b))
    F = ref.free_energy(states, W, b, c)
    p, repeats = softmax(-F), True
    numbers = rng.choice(len(p), n, repeats, p)
    return states[numbers]


# fmt: off
SPEC = Exercise(
    oracle=ref.fantasy_particles,
    returns="particles",
    law=lambda W, b, c, n: binary_samples("particles", ref.rbm_visible_law(W, b, c)[None], n),
    replay=lambda rng: (*(normal(rng, shape, 0.3) for shape in ((3, 2), 3, 2)), 8),
    aspects=[
        Aspect("distribution", 1.5, INPUTS, only=["particles"]),
        Aspect("independent rows", 0.5, INPUTS, only=["particles", INDEPENDENCE]),
    ],
    nudges=(
        "Think of a loaded die with one face for each visible state. What are its probabilities?",
        "Draw n row numbers with `rng.choice`, and use them to index the list of states.",
    ),
    mistakes=table(fantasy_particles, [
        UNUSED_RNG,
        ("hidden units ignored", "W", ZERO,
         "Your particles depend on `b` alone. What do the hidden units add to a state's score?"),
        ("visible bias missing", "b", ZERO,
         "Your particles do not depend on `b`. What decides how likely a visible state is?"),
        ("hidden bias missing", "c", ZERO,
         "Your particles do not depend on `c`. What makes up a hidden unit's input?"),
        ("energies for log-scores", "F", NEGATED,
         "States of high energy are drawn the most. Which states are the likely ones?"),
        ("energies for log-scores", "W b c", NEGATED),
        ("uniform", "F", ZERO,
         "Every state is drawn equally often. Do the probabilities reach your draw?"),
        ("the mode", "p", lambda p: ref.normalize(p == p.max()),
         "Every particle is the same state. How often should a state with p = 0.2 appear?"),
        ("free energies as weights", "p", lambda F: ref.normalize(np.abs(F)),
         "States are drawn in proportion to the size of F. How does F give a state's score?"),
        ("no repeats", "repeats", False,
         "You never draw a state twice. Can independent draws avoid each other?"),
        ("sorted", "numbers", lambda numbers: np.sort(numbers),
         "The shares are right, but neighbouring rows are nearly always equal. "
         "Are your particles grouped by state?"),
        ("units drawn separately", "result",
         lambda p, states, n, rng: bernoulli(np.tile(p @ states, (n, 1)), rng),
         "Each unit is on as often as it should be, but not together with the right others. "
         "Do you draw whole states?"),
        ("row numbers", "result", lambda numbers: numbers,
         "You return one number for each particle. What does a visible state look like?"),
        ("units reversed", "result", lambda right: right[:, ::-1],
         "Your particles have their units in reverse order. "
         "Do the probabilities and the states come from the same list?"),
    ]),
)
