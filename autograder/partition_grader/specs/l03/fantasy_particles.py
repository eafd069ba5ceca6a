from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.laws import INDEPENDENCE, binary_samples
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.strategies import normal, rbms
from partition_lab.engine.calls import Array


def one_mode(rng: Generator) -> Args:
    """A 20% change of temperature moves a share by about three times the tolerance."""
    W = [[0.7, -3.5, 0.9, -2.4], [1.2, -5.4, -1.8, -3.0], [2.0, -0.1, 0.8, -1.1]]
    return *_nudged(rng, W, [1.1, 0.8, 1.7], [1.2, 3.0, -3.2, 3.6]), 20_000


def two_modes(rng: Generator) -> Args:
    """The units go on and off together, which their means alone do not show."""
    W = [[5.0, 1.0], [5.0, -1.0], [-5.0, 0.5], [4.0, 0.0]]
    return *_nudged(rng, W, [-3.0, -2.0, 2.0, -2.0], [-4.0, 0.5]), 6_000


def _nudged(rng: Generator, *parameters: object) -> list[Array]:
    arrays = (np.array(x) for x in parameters)
    return [np.round(x + normal(rng, x.shape, 0.03), 2) for x in arrays]


def drawn_from(law: Callable[[Array, Array, Array], Array]) -> Callable[..., Array]:
    def answer(W: Array, b: Array, c: Array, n: int, rng: Generator) -> Array:
        return ref.all_states(len(b))[rng.choice(2 ** len(b), n, p=law(W, b, c))]

    return answer


def reshaped(change: Callable[[Array], Array]) -> Callable[..., Array]:
    """Draws in proportion to `change(p)`."""
    return drawn_from(lambda *model: ref.normalize(change(ref.rbm_visible_law(*model))))


def unit_by_unit(W: Array, b: Array, c: Array, n: int, rng: Generator) -> Array:
    return ref.bernoulli(np.tile(ref.rbm_log_z_gradient(W, b, c)[1], (n, 1)), rng)


def without_repeats(W: Array, b: Array, c: Array, n: int, rng: Generator) -> Array:
    return rng.choice(ref.all_states(len(b)), n, replace=False, p=ref.rbm_visible_law(W, b, c))


def in_order(*args: object) -> Array:
    particles = drawn_from(ref.rbm_visible_law)(*args)
    return particles[np.argsort(ref.state_index(particles))]


SMALL = st.builds(lambda model, n: (*model, n), rbms(most=3), st.sampled_from([1, 5, 1000]))
INPUTS = Inputs(SMALL, examples=6, hard=[one_mode, two_modes])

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
    mistakes=[
        Mistake(
            "unused rng",
            lambda W, b, c, n, rng: ref.fantasy_particles(W, b, c, n, np.random.default_rng(0)),
        ),
        Mistake(
            "uniform",
            reshaped(np.ones_like),
            "Every state is drawn equally often. Do the probabilities reach your draw?",
        ),
        *(
            Mistake(
                "energies for log-scores",
                answer,
                "States of high energy are drawn the most. Which states are the likely ones?",
            )
            for answer in (
                reshaped(lambda p: 1 / p),
                drawn_from(lambda W, b, c: ref.rbm_visible_law(-W, -b, -c)),
            )
        ),
        Mistake(
            "the mode",
            reshaped(lambda p: p == p.max()),
            "Every particle is the same state. How often should a state with p = 0.2 appear?",
        ),
        Mistake(
            "units drawn separately",
            unit_by_unit,
            "Each unit is on as often as it should be, but not together with the right others. "
            "Do you draw whole states?",
        ),
        Mistake(
            "hidden units ignored",
            drawn_from(lambda W, b, c: ref.rbm_visible_law(0 * W, b, c)),
            "Your particles depend on `b` alone. What do the hidden units add to a state's score?",
        ),
        Mistake(
            "visible bias missing",
            drawn_from(lambda W, b, c: ref.rbm_visible_law(W, 0 * b, c)),
            "Your particles do not depend on `b`. What decides how likely a visible state is?",
        ),
        Mistake(
            "hidden bias missing",
            drawn_from(lambda W, b, c: ref.rbm_visible_law(W, b, 0 * c)),
            "Your particles do not depend on `c`. What makes up a hidden unit's input?",
        ),
        Mistake(
            "row numbers",
            lambda *args: ref.state_index(ref.fantasy_particles(*args)),
            "You return one number for each particle. What does a visible state look like?",
        ),
        Mistake(
            "sorted",
            in_order,
            "The shares are right, but neighbouring rows are nearly always equal. "
            "Are your particles grouped by state?",
        ),
        Mistake(
            "units reversed",
            lambda *args: ref.fantasy_particles(*args)[:, ::-1],
            "Your particles have their units in reverse order. "
            "Do the probabilities and the states come from the same list?",
        ),
        Mistake(
            "no repeats",
            without_repeats,
            "You never draw a state twice. Can independent draws avoid each other?",
        ),
        Mistake(
            "free energies as weights",
            drawn_from(
                lambda W, b, c: ref.normalize(
                    np.abs(ref.free_energy(ref.all_states(len(b)), W, b, c))
                )
            ),
            "States are drawn in proportion to the size of F. How does F give a state's score?",
        ),
    ],
)
