from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.steps import NEGATED, ZERO, steps, table, times
from partition_grader.strategies import generators, normal, sizes
from partition_lab.engine.calls import Array
from partition_reference import sigmoid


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


@steps
def top(mu: Array, W: Array, b: Array, n: int) -> Array:
    top_bias = b[n:]
    return sigmoid(mu @ W[n:].T + top_bias)


@steps
def middle(v: Array, nu: Array, W: Array, c: Array) -> Array:
    from_above = nu @ W[v.shape[1] :]
    return sigmoid(v @ W[: v.shape[1]] + from_above + c)


@steps
def mean_field(v: Array, W: Array, b: Array, c: Array, sweeps: int) -> Any:
    n = v.shape[1]
    first_mu = np.full((len(v), len(c)), 0.5)
    mu, nu = first_mu, np.full((len(v), len(b) - n), 0.5)
    for _ in range(sweeps):
        new_nu = top(mu, W, b, n)
        new_mu = middle(v, new_nu, W, c)
        sweep = new_mu, new_nu
        mu, nu = sweep
    return mu, nu


# fmt: off
SPEC = Exercise(
    oracle=ref.mean_field,
    returns=("mu", "nu"),
    aspects=[Aspect("one sweep", 1, inputs(1)), Aspect("several sweeps", 1.5, inputs(2, 3, 5))],
    nudges=(
        "Write out the bound for one unit a layer: "
        "-E with means in place of states, plus two entropies. Which terms hold mu?",
        "The entropy's slope is minus the log-odds of mu. Set the whole derivative to zero. "
        "Which function turns log-odds back into a probability?",
        "With n = v.shape[1], `W[:n]` joins v to h and `W[n:]` joins g to h. Split `b` likewise. "
        "The middle layer hears from both sides.",
    ),
    mistakes=table(mean_field, [
        ("mu first", "sweep", lambda v, nu, W, c, b, n: (m := middle(v, nu, W, c), top(m, W, b, n)),
         "You update mu before nu. Which does a sweep begin with?"),
        ("both at once", "new_mu", lambda v, nu, W, c: middle(v, nu, W, c),
         "mu is updated from the nu of the sweep before. Which nu is the latest?"),
        ("no input from above", "from_above", ZERO,
         "Your mu does not depend on the top layer. How many layers is h joined to?"),
        ("input from above miscounted", "from_above", [times(2), times(0.5), NEGATED],
         "The top layer's input to mu has the wrong size or sign. "
         "Does it differ in kind from v's?"),
        ("start at zero", "first_mu", ZERO,
         "Your mu starts at 0. What is the mean of a fair coin?"),
        ("start from the data", "first_mu", lambda v, W, n, c: sigmoid(v @ W[:n] + c),
         "Your mu starts from a pass up from v. At which value is it asked to start?"),
        ("nu updated last", "result", lambda mu, W, b, n: (mu, top(mu, W, b, n)),
         "mu is right, but nu is half a sweep ahead. Is there an update outside the loop?"),
        ("visible biases on top", "top_bias", lambda b, n: b[:-n],
         "The top layer takes the first entries of `b`. To which units do those belong?"),
        ("top bias missing", "top_bias", ZERO,
         "The top layer acts as if it had no bias. Which entries of `b` are its own?"),
        ("hidden bias missing", "c", ZERO,
         "The middle layer acts as if `c` were zero. What makes up its input?"),
        ("only one sweep", "sweeps", 1,
         "Your result is that of one sweep, whatever `sweeps` is. Where does the second start?"),
        ("one sweep too many", "sweeps", lambda sweeps: sweeps + 1,
         "You make one sweep more than asked. Is there an update outside the loop?"),
        ("one sweep too few", "sweeps", lambda sweeps: sweeps - 1,
         "You make one sweep fewer than asked. How often does your loop run when `sweeps` is 1?"),
        ("top layer never updated", "new_nu", lambda nu: nu,
         "Your nu stays at one half. Do you keep its update?"),
        ("means rounded", "top middle", lambda right: right.round(),
         "Each unit takes its likelier value. What does mean field keep in place of a state?"),
        ("no sigmoid", "top middle", lambda right: np.log(right / (1 - right)),
         "A unit's input is used as its mean. What turns one into the other?"),
    ]),
)
