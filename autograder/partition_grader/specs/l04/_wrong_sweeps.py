"""Ways to get a Gibbs sweep wrong."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_lab.engine.calls import Array
from partition_reference import bernoulli, sigmoid

Sweep = Callable[[Array, Array, Array, Generator], Array]
Draw = Callable[[Array, Array, Generator], Array]
"""(a unit's input, its old value, rng) -> its new value, for all rows."""

right = ref.boltzmann_gibbs_sweep


def _gibbs(z: Array, old: Array, rng: Generator) -> Array:
    return bernoulli(sigmoid(z), rng)


def _sweep(draw: Draw = _gibbs, order: Callable[[int], Iterable[int]] = range) -> Sweep:
    def sweep(s: Array, W: Array, b: Array, rng: Generator) -> Array:
        s = s.copy()
        for i in order(len(b)):
            s[:, i] = draw(s @ W[i] + b[i], s[:, i], rng)
        return s

    return sweep


def _on_with(chance: Callable[[Array], Array]) -> Sweep:
    return _sweep(lambda z, old, rng: bernoulli(chance(z), rng))


def _scaled(weights: float, biases: float) -> Sweep:
    return lambda s, W, b, rng: right(s, weights * W, biases * b, rng)


def _skipping(units: slice) -> Sweep:
    return _sweep(order=lambda n: np.delete(np.arange(n), units))


def _flip_with(chance: Callable[[Array, Array], Array]) -> Sweep:
    return _sweep(lambda z, old, rng: np.abs(old - bernoulli(chance(z, old), rng)))


def _one_number_a_row(s: Array, W: Array, b: Array, rng: Generator) -> Array:
    u = rng.random(len(s))
    return _sweep(lambda z, old, rng: u < sigmoid(z))(s, W, b, rng)


def _one_random_unit(s: Array, W: Array, b: Array, rng: Generator) -> Array:
    chosen = rng.integers(len(b), size=(len(s), 1)) == np.arange(len(b))
    return np.where(chosen, bernoulli(sigmoid(s @ W + b), rng), s)


def _with_replacement(s: Array, W: Array, b: Array, rng: Generator) -> Array:
    for _ in b:
        s = _one_random_unit(s, W, b, rng)
    return s


def _in_place(s: Array, W: Array, b: Array, rng: Generator) -> Array:
    s[:] = right(s, W, b, rng)
    return s


_means = _sweep(lambda z, old, rng: sigmoid(z))

_WRONG: list[tuple[str, list[Sweep], str]] = [
    (
        "all units at once",
        [lambda s, W, b, rng: bernoulli(sigmoid(s @ W + b), rng)],
        "Every unit is drawn from the old values of the others, as if all were updated at once. "
        "Which value of unit 0 should unit 1 see?",
    ),
    (
        "another order",
        [_sweep(order=lambda n: reversed(range(n)))],
        "Each unit is drawn rightly, but not in index order: yours may be reversed, or random. "
        "Which unit has to go first, and which next?",
    ),
    (
        "a unit skipped",
        [
            _skipping(np.s_[:1]),
            _skipping(np.s_[1:2]),
            _skipping(np.s_[2:3]),
            _skipping(np.s_[-1:]),
            _skipping(np.s_[1::2]),
        ],
        "Some unit always keeps its old value. Which indices does your loop visit?",
    ),
    (
        "one unit only",
        [_sweep(order=lambda n: [0]), _sweep(order=lambda n: [n - 1]), _one_random_unit],
        "Only one unit of each row is updated. Does the draw happen for every unit, inside the "
        "loop, and the `return` after it?",
    ),
    (
        "units picked at random",
        [_with_replacement],
        "Some units keep their old values too often, as if they were picked at random and some "
        "never came up. How many times should a sweep visit each?",
    ),
    (
        "more than one sweep",
        [
            _sweep(order=lambda n: [*range(n)] * 2),
            _sweep(order=lambda n: [*range(n)] * n),
            _sweep(order=lambda n: [*range(n), *reversed(range(n))]),
        ],
        "Your states have moved further than one sweep takes them. How often is each unit drawn?",
    ),
    (
        "missing bias",
        [_scaled(1, 0)],
        "The units are drawn as if `b` were zero. What makes up the input of a unit?",
    ),
    (
        "bias halved",
        [_scaled(1, 0.5)],
        "The biases act half as strongly as they should. Which term does the 1/2 belong to?",
    ),
    (
        "one bias for all",
        [
            lambda s, W, b, rng: right(s, W, np.full_like(b, b[0]), rng),
            lambda s, W, b, rng: right(s, W, np.full_like(b, b.sum()), rng),
        ],
        "All units seem to have the same bias. Which entry of `b` belongs to unit i?",
    ),
    (
        "neighbours of -1 and +1",
        [lambda s, W, b, rng: right(s, 2 * W, b - W.sum(1), rng)],
        "A neighbour that is off counts as -1 in your inputs. What should it add to them?",
    ),
    (
        "fair coins",
        [_scaled(0, 0)],
        "Every unit is a fair coin, whatever `W` and `b` are. Where does its input come in?",
    ),
    (
        "weights ignored",
        [_scaled(0, 1)],
        "The units are drawn as if `W` were zero. What makes up the input of a unit?",
    ),
    (
        "weights halved",
        [_scaled(0.5, 1)],
        "The weights act half as strongly as they should. The energy has a 1/2, but in how many "
        "of its terms does each weight of a unit appear?",
    ),
    (
        "weights doubled",
        [_scaled(2, 1)],
        "The weights act twice as strongly as they should. Does each neighbour count once?",
    ),
    (
        "bias with the wrong sign",
        [_scaled(1, -1)],
        "A large bias turns your unit off. What does it do to the energy when the unit is on?",
    ),
    (
        "weights with the wrong sign",
        [_scaled(-1, 1)],
        "A positive weight from a neighbour that is on turns your unit off. "
        "What does it do to the energy when both are on?",
    ),
    (
        "on and off swapped",
        [_scaled(-1, -1)],
        "Units that should be on are mostly off. Is the sign inside your sigmoid right, and which "
        "way round do you compare it with the random number?",
    ),
    (
        "one triangle of W",
        [
            lambda s, W, b, rng: right(s, np.triu(W), b, rng),
            lambda s, W, b, rng: right(s, np.tril(W), b, rng),
        ],
        "A unit listens only to the units on one side of it, as if the rest were off. "
        "Which values should it see for the units before it, and for those after it?",
    ),
    (
        "too cold",
        [_scaled(1.2, 1.2), _scaled(1.5, 1.5), _scaled(2, 2)],
        "Units take their likelier value too often, as if their input were scaled up. "
        "By how much does the energy change when a unit goes from 0 to 1?",
    ),
    (
        "too hot",
        [_scaled(0.8, 0.8), _scaled(0.5, 0.5)],
        "Units are too close to fair coins, as if their input were scaled down. "
        "By how much does the energy change when a unit goes from 0 to 1?",
    ),
    (
        "no sigmoid",
        [_on_with(lambda z: z), _on_with(np.exp), _on_with(np.tanh)],
        "Something other than the sigmoid turns a unit's input into its chance of being on. "
        "What should that chance be for an input of 0?",
    ),
    (
        "threshold at 0.5",
        [_on_with(lambda z: z > 0)],
        "Every unit takes its likelier value. How often should a unit with p = 0.7 be off?",
    ),
    (
        "probabilities returned",
        [_means, lambda s, W, b, rng: sigmoid(s @ W + b)],
        "Probabilities stand where states belong. What is left to do once you know one?",
    ),
    (
        "probabilities fed back",
        [lambda s, W, b, rng: bernoulli(_means(s, W, b, rng), rng)],
        "Later units see the probabilities of earlier ones, and not the values that were drawn. "
        "When does each unit have to be sampled?",
    ),
    (
        "normal noise",
        [_sweep(lambda z, old, rng: rng.standard_normal(len(z)) < sigmoid(z))],
        "Units turn on at the wrong rate: even one with p near 0 is on half the time. "
        "From which distribution do your random numbers come?",
    ),
    (
        "one number a row",
        [_one_number_a_row],
        "Units that are not connected turn on and off together. "
        "Does each unit of a row get a random number of its own?",
    ),
    (
        "flipped, not set",
        [_flip_with(lambda z, old: sigmoid(z))],
        "You flip a unit with the probability that it should be on. "
        "Should its new value depend on its old one?",
    ),
    (
        "Metropolis moves",
        [_flip_with(lambda z, old: np.exp((1 - 2 * old) * z))],
        "A unit always flips if that lowers the energy, which is Metropolis's rule and not "
        "Gibbs's. Should its new value depend on its old one?",
    ),
    (
        "one way only",
        [
            _sweep(lambda z, old, rng: np.maximum(old, _gibbs(z, old, rng))),
            _sweep(lambda z, old, rng: np.minimum(old, _gibbs(z, old, rng))),
        ],
        "Your units change in one direction only. Do you store a draw whichever way it goes?",
    ),
    (
        "old value in the input",
        [_sweep(lambda z, old, rng: _gibbs(old * z, old, rng))],
        "A unit that was off becomes a fair coin. Should its input depend on its own old value?",
    ),
    (
        "nothing changes",
        [lambda s, W, b, rng: s],
        "The states come back as they went in. Do you return the array that you wrote into?",
    ),
    ("not samples", [lambda s, W, b, rng: 2 * right(s, W, b, rng) - 1], ""),
    ("shared noise", [_sweep(lambda z, old, rng: rng.random() < sigmoid(z))], ""),
    ("unused rng", [lambda s, W, b, rng: right(s, W, b, np.random.default_rng(0))], ""),
    ("changes its arguments", [_in_place], ""),
]

MISTAKES = [Mistake(name, way, hint) for name, ways, hint in _WRONG for way in ways]
