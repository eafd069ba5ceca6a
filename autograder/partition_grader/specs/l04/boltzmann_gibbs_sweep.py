from copy import deepcopy

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.laws import INDEPENDENCE
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs.l04 import _sweeps as cases
from partition_grader.specs.l04._sweeps import DRAW, EQUILIBRIUM, ORDER, PART
from partition_grader.steps import NEGATED, UNUSED_RNG, ZERO, steps, table, times
from partition_lab.engine.calls import Array
from partition_reference import bernoulli, sigmoid

INPUTS = Inputs(
    cases.starts(),
    examples=3,
    hard=[
        cases.square,
        cases.one_pinned,
        cases.two_pinned([0, 3], 8_000),
        cases.two_pinned([1, 4], 12_200),  # tall, as shared noise is sought in the two tallest
        cases.at_equilibrium(4, 1, 1, 4),
        cases.at_equilibrium(1, 2, 6, 1),
        cases.dominoes,
        *cases.HARD,
    ],
)


@steps
def boltzmann_gibbs_sweep(s: Array, W: Array, b: Array, rng: Generator) -> Array:
    state, order = s.copy(), np.arange(len(b))
    for i in order:
        seen, source = state, rng
        z = seen @ W[i] + b[i]
        p, u = sigmoid(z), source.random(len(s))
        new = 1.0 * (u < p)
        state[:, i] = new
    return state


def at_random(s: Array, W: Array, b: Array, rng: Generator, draws: int) -> Array:
    for _ in range(draws):
        chosen = rng.integers(len(b), size=(len(s), 1)) == np.arange(len(b))
        s = np.where(chosen, bernoulli(sigmoid(s @ W + b), rng), s)
    return s


def drawn_last(s: Array, W: Array, b: Array, rng: Generator) -> Array:
    p = s.copy()
    for i in range(len(b)):
        p[:, i] = sigmoid(p @ W[i] + b[i])
    return bernoulli(p, rng)


# fmt: off
SPEC = Exercise(
    oracle=ref.boltzmann_gibbs_sweep,
    returns=PART,
    law=cases.sweep_law,
    replay=cases.square,
    aspects=[
        Aspect("each unit's draw", 1, INPUTS, only=[DRAW]),
        Aspect("one unit at a time", 1, INPUTS, only=[DRAW, EQUILIBRIUM]),
        Aspect("index order", 0.5, INPUTS, only=[DRAW, EQUILIBRIUM, ORDER]),
        Aspect("joint distribution", 1, INPUTS, only=[DRAW, EQUILIBRIUM, ORDER, PART]),
        Aspect("independent rows", 0.5, INPUTS, only=[DRAW, INDEPENDENCE]),
    ],
    nudges=(
        "Copy `s`, then loop over the units. "
        "Each pass replaces one column of the copy, in all rows together.",
        "Work out a unit's input inside the loop, from the copy as it is by then. "
        "To draw many coins at once, compare an array of uniform numbers with their probabilities.",
    ),
    mistakes=table(boltzmann_gibbs_sweep, [
        ("missing bias", "b", ZERO,
         "The units are drawn as if `b` were zero. What makes up the input of a unit?"),
        ("bias halved", "b", times(0.5),
         "The biases act half as strongly as they should. Which term does the 1/2 belong to?"),
        ("bias with the wrong sign", "b", NEGATED,
         "A large bias turns your unit off. What does it do to the energy when the unit is on?"),
        ("one bias for all", "b", [lambda b: 0 * b + b[0], lambda b: 0 * b + b.sum()],
         "All units seem to have the same bias. Which entry of `b` belongs to unit i?"),
        ("weights ignored", "W", ZERO,
         "The units are drawn as if `W` were zero. What makes up the input of a unit?"),
        ("weights halved", "W", times(0.5),
         "The weights act half as strongly as they should. "
         "The energy has a 1/2, but in how many of its terms does each weight of a unit appear?"),
        ("weights doubled", "W", times(2),
         "The weights act twice as strongly as they should. Does each neighbour count once?"),
        ("weights with the wrong sign", "W", NEGATED,
         "A positive weight from a neighbour that is on turns your unit off. "
         "What does it do to the energy when both are on?"),
        ("one triangle of W", "W", [lambda W: np.triu(W), lambda W: np.tril(W)],
         "A unit listens only to the units on one side of it, as if the rest were off. "
         "Which values should it see for the units before it, and for those after it?"),
        ("another order", "order", lambda order: order[::-1],
         "Each unit is drawn rightly, but not in index order: yours may be reversed, or random. "
         "Which unit has to go first, and which next?"),
        ("a unit skipped", "order",
         [lambda order: order[1:], lambda order: order[:-1], lambda order: order[::2],
          lambda order: order[order != 1], lambda order: order[order != 2]],
         "Some unit always keeps its old value. Which indices does your loop visit?"),
        ("more than one sweep", "order",
         [lambda order: np.tile(order, 2), lambda order, b: np.tile(order, len(b)),
          lambda order: np.r_[order, order[::-1]]],
         "Your states have moved further than one sweep takes them. How often is each unit drawn?"),
        ("one unit only", "order", [lambda order: order[:1], lambda order: order[-1:]],
         "Only one unit of each row is updated. "
         "Does the draw happen for every unit, inside the loop, and the `return` after it?"),
        ("one unit only", "result", lambda s, W, b, rng: at_random(s, W, b, rng, 1)),
        ("units picked at random", "result", lambda s, W, b, rng: at_random(s, W, b, rng, len(b)),
         "Some units keep their old values too often, as if they were picked at random and some "
         "never came up. How many times should a sweep visit each?"),
        ("all units at once", "seen", lambda s: s,
         "Every unit is drawn from the old values of the others, as if all were updated at once. "
         "Which value of unit 0 should unit 1 see?"),
        ("neighbours of -1 and +1", "seen", lambda seen: 2 * seen - 1,
         "A neighbour that is off counts as -1 in your inputs. What should it add to them?"),
        ("fair coins", "z", ZERO,
         "Every unit is a fair coin, whatever `W` and `b` are. Where does its input come in?"),
        ("on and off swapped", "z", NEGATED,
         "Units that should be on are mostly off. Is the sign inside your sigmoid right, and "
         "which way round do you compare it with the random number?"),
        ("too cold", "z", [times(1.2), times(1.5), times(2)],
         "Units take their likelier value too often, as if their input were scaled up. "
         "By how much does the energy change when a unit goes from 0 to 1?"),
        ("too hot", "z", [times(0.8), times(0.5)],
         "Units are too close to fair coins, as if their input were scaled down. "
         "By how much does the energy change when a unit goes from 0 to 1?"),
        ("old value in the input", "z", lambda s, i, z: s[:, i] * z,
         "A unit that was off becomes a fair coin. Should its input depend on its own old value?"),
        ("no sigmoid", "p", [lambda z: z, lambda z: np.exp(z), lambda z: np.tanh(z)],
         "Something other than the sigmoid turns a unit's input into its chance of being on. "
         "What should that chance be for an input of 0?"),
        ("threshold at 0.5", "u", 0.5,
         "Every unit takes its likelier value. How often should a unit with p = 0.7 be off?"),
        ("normal noise", "u", lambda rng, s: rng.standard_normal(len(s)),
         "Units turn on at the wrong rate: even one with p near 0 is on half the time. "
         "From which distribution do your random numbers come?"),
        ("one number a row", "source", lambda rng: deepcopy(rng),
         "Units that are not connected turn on and off together. "
         "Does each unit of a row get a random number of its own?"),
        ("shared noise", "u", lambda u: u[0]),
        ("flipped, not set", "new", lambda s, i, new: np.abs(s[:, i] - new),
         "You flip a unit with the probability that it should be on. "
         "Should its new value depend on its old one?"),
        ("Metropolis moves", "new",
         lambda s, i, u, z: np.abs(s[:, i] - (u < np.exp((1 - 2 * s[:, i]) * z))),
         "A unit always flips if that lowers the energy, which is Metropolis's rule and not "
         "Gibbs's. Should its new value depend on its old one?"),
        ("one way only", "new",
         [lambda s, i, new: np.maximum(s[:, i], new), lambda s, i, new: np.minimum(s[:, i], new)],
         "Your units change in one direction only. Do you store a draw whichever way it goes?"),
        ("probabilities returned", "new", lambda p: p,
         "Probabilities stand where states belong. What is left to do once you know one?"),
        ("probabilities returned", "result", lambda s, W, b: sigmoid(s @ W + b)),
        ("probabilities fed back", "result", drawn_last,
         "Later units see the probabilities of earlier ones, and not the values that were drawn. "
         "When does each unit have to be sampled?"),
        ("nothing changes", "result", lambda s: s,
         "The states come back as they went in. Do you return the array that you wrote into?"),
        ("not samples", "result", lambda right: 2 * right - 1),
        ("changes its arguments", "state", lambda s: s),
        UNUSED_RNG,
    ]),
)
