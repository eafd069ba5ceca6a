"""An RBM's Gibbs chains in steps, with the rows that every exercise built on them inherits."""

from copy import deepcopy
from typing import Any

import numpy as np
from numpy.random import Generator

from partition_grader.steps import NEGATED, UNUSED_RNG, ZERO, Row, steps, times
from partition_lab.engine.calls import Array
from partition_reference import sigmoid


@steps
def chance(inputs: Array) -> Array:
    return sigmoid(inputs)


@steps
def draw(p: Array, rng: Generator) -> Array:
    u = rng.random(p.shape)
    return 1.0 * (u < p)


@steps
def gibbs(x: Array, W: Array, b: Array, c: Array, rng: Generator) -> tuple[Array, Array]:
    b_v, c_h = b, c
    input_h = x @ W + c_h
    p_h = chance(input_h)
    h = draw(p_h, rng)
    input_v = h @ W.T + b_v
    p_v = chance(input_v)
    x_new = draw(p_v, rng)
    return h, x_new


@steps
def run_chains(start: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Any:
    """The visible states from the start to the end, and the last hidden ones."""
    path, last_h = [start], None
    for _ in range(k):
        origin, source = path[-1], rng
        last_h, last_v = gibbs(origin, W, b, c, source)
        path.append(last_v)
    return path, last_h


# fmt: off
GIBBS_ROWS: list[Row] = [
    ("hidden means fed back", "h", lambda p_h: p_h,
     "The visible units seem to be driven by hidden probabilities. "
     "Which values can a hidden unit take in a state of the chain?"),
    ("visible means fed back", "x_new", lambda p_v: p_v,
     "Visible probabilities stand where visible states belong. "
     "What is left to do once you know p(v | h)?"),
    ("nothing sampled", "draw", lambda p: p,
     "Probabilities are passed from layer to layer, and nothing is drawn. "
     "Where does chance enter a Gibbs step?"),
    ("threshold at 0.5", "u", 0.5,
     "Every unit takes its likelier value. How often should a unit with p = 0.7 be off?"),
    ("one layer thresholded", "h", lambda p_h: p_h.round(),
     "One layer takes its likelier values. Does each half of a step end in a draw?"),
    ("one layer thresholded", "x_new", lambda p_v: p_v.round()),
    ("probabilities cut to integers", "x_new", lambda p_v: np.floor(p_v),
     "Your visible units stay off unless they are certain to be on. "
     "Is a probability rounded down where it should be drawn from?"),
    ("normal noise", "u", lambda rng, p: rng.standard_normal(p.shape),
     "Units turn on at the wrong rate: even one with p near 0 is on half the time. "
     "From which distribution do your random numbers come?"),
    ("comparison reversed", "draw", lambda right: 1 - right,
     "Likely units are mostly off. How often is a uniform number above p?"),
    ("one comparison reversed", "h", lambda h: 1 - h,
     "In one layer, likely units are mostly off. How often is a uniform number above p?"),
    ("one comparison reversed", "x_new", lambda x_new: 1 - x_new),
    ("one number for a whole row", "u", lambda u: u[:, :1],
     "The units of a row turn on and off together. Has each a random number of its own?"),
    ("hidden bias missing", "c_h", ZERO,
     "The chain moves as if `c` were zero. What makes up the input of a hidden unit?"),
    ("visible bias missing", "b_v", ZERO,
     "The chain moves as if `b` were zero. What makes up the input of a visible unit?"),
    ("both biases missing", "b_v c_h", ZERO,
     "The chain moves as if `b` and `c` were zero. What makes up the input of a unit?"),
    ("biases subtracted", "b_v c_h", NEGATED,
     "A larger bias turns your units off. What does it do to their energy when on?"),
    ("inputs too large", "input_h input_v", [times(1.2), times(2)],
     "Your units are too sure of themselves. Is their input scaled before the sigmoid?"),
    ("inputs too small", "input_h input_v", [times(1 / 1.2), times(0.5)],
     "Your units are too close to fair coins. Is their input scaled before the sigmoid?"),
    ("no sigmoid", "chance", lambda inputs: inputs,
     "A unit's input is used as its probability. What turns one into the other?"),
    ("W not transposed", "input_v", lambda h, W, b: h @ W + b,
     "W faces the same way going down as going up. Which of its axes is the hidden one?"),
    ("shared noise", "u", lambda u: u[0]),
    UNUSED_RNG,
]
COUNT_ROWS: list[Row] = [
    ("ignores k", "k", 1,
     "Whatever k is, your chains end one step from their start. "
     "Does the loop see `k`, and does the second step start where the first one ended?"),
    ("ignores k", "origin", lambda start: start),
    ("at most two steps", "k", lambda k: min(k, 2),
     "One step and two are right, but your chains never go further than two. "
     "How often does your loop run when k is 4?"),
    ("one step too many", "k", lambda k: k + 1,
     "Your chains go one step further than k. How many times do they leave the visibles?"),
    ("one step too few", "k", lambda k: k - 1,
     "Your chains stop one step short of k. How often does your loop run when k is 1?"),
    ("one step too few", "k", lambda k: max(k - 1, 1),
     "Your chains stop one step short of k. How often does your loop run when k is 2?"),
    ("random numbers reused", "source", lambda rng: deepcopy(rng),
     "One step is right, but the later ones seem to use its random numbers again. "
     "Are they drawn inside the loop, and from `rng`?"),
]
