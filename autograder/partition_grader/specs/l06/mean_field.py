from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs.l06._two_layers import Field
from partition_grader.strategies import generators, normal, sizes


def machine(rng: Generator, shape: tuple[int, ...], sweeps: int) -> Args:
    """The layers pull each other along, slowly enough for every sweep to show."""
    rows, n, m, top = shape
    W = normal(rng, (n + top, m), 0.3)
    W[n:] = (W[n:] + 3.5 / (m * top) ** 0.5).round(2)
    b, c = normal(rng, n + top, 0.3) - W.sum(1) / 2, normal(rng, m, 0.3) - W.sum(0) / 2
    return 1.0 * (rng.random((rows, n)) < 0.6), W, b.round(2), (c + 0.3).round(2), sweeps


def inputs(*sweeps: int) -> Inputs:
    def sized(*shape: int) -> HardCase:
        return lambda rng: machine(rng, shape, sweeps[-1])

    strategy = st.builds(machine, generators, sizes(3, 4, 3, 3), st.sampled_from(sweeps))
    return Inputs(strategy, 4, [sized(5, 4, 3, 2), sized(3, 3, 3, 3), sized(1, 2, 4, 1)])


WRONG = [
    (
        "mu first",
        Field(order="mu first"),
        "You update mu before nu. Which does a sweep begin with?",
    ),
    (
        "both at once",
        Field(order="together"),
        "mu is updated from the nu of the sweep before. Which nu is the latest?",
    ),
    (
        "no input from above",
        Field(feedback=0),
        "Your mu does not depend on the top layer. How many layers is h joined to?",
    ),
    ("start at zero", Field(start=0), "Your mu starts at 0. What is the mean of a fair coin?"),
    (
        "start from the data",
        Field(upward_start=True),
        "Your mu starts from a pass up from v. At which value is it asked to start?",
    ),
    (
        "nu updated last",
        Field(last_nu=True),
        "mu is right, but nu is half a sweep ahead. Is there an update outside the loop?",
    ),
    (
        "visible biases on top",
        Field(top_entries=lambda b, n: b[:-n]),
        "The top layer takes the first entries of `b`. To which units do those belong?",
    ),
    (
        "top bias missing",
        Field(top_bias=0),
        "The top layer acts as if it had no bias. Which entries of `b` are its own?",
    ),
    (
        "hidden bias missing",
        Field(hidden_bias=0),
        "The middle layer acts as if `c` were zero. What makes up its input?",
    ),
    (
        "only one sweep",
        Field(sweeps=lambda n: 1),
        "Your result is that of one sweep, whatever `sweeps` is. Where does the second start?",
    ),
    (
        "one sweep too many",
        Field(sweeps=lambda n: n + 1),
        "You make one sweep more than asked. Is there an update outside the loop?",
    ),
]

SPEC = Exercise(
    oracle=ref.mean_field,
    returns=("mu", "nu"),
    aspects=[Aspect("one sweep", 1, inputs(1)), Aspect("several sweeps", 1.5, inputs(2, 3, 5))],
    nudges=(
        "With n = v.shape[1], `W[:n]` joins v to h and `W[n:]` joins g to h. Split `b` likewise.",
        "Each update is a Gibbs conditional with means in place of states, and with no draw.",
    ),
    mistakes=[Mistake(*wrong) for wrong in WRONG],
)
