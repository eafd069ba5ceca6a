"""Ways to get a pseudo-log-likelihood wrong, given the right input of every unit."""

from collections.abc import Callable
from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_grader.specs.l07._conditionals import Field, field
from partition_lab.engine.calls import Array

Answer = Callable[[Array, Array, Array], Any]


def _log_sigmoid(z: Array) -> Array:
    return -ref.softplus(-z)


def _right_terms(x: Array, z: Array) -> Array:
    return _log_sigmoid((2 * x - 1) * z)


def _terms(term: Callable[[Array, Array], Array], inputs: Field = field) -> Answer:
    """An answer that takes `term(x, z)` for the log-probability of each unit in each row."""
    return lambda x, W, b: term(x, inputs(x, W, b)).sum(1).mean()


def built_on(inputs: Field) -> Answer:
    return _terms(_right_terms, inputs)


def _pooled(pool: Callable[[Array], Any]) -> Answer:
    """An answer that reduces the right (rows, units) table of log-probabilities with `pool`."""
    return lambda x, W, b: pool(_right_terms(x, field(x, W, b)))


def _margins(pool: Callable[[Array], Any]) -> Answer:
    """The same, for the table of log-odds in favour of each unit's own value."""
    return lambda x, W, b: pool((2 * x - 1) * field(x, W, b))


def _fudged(fudge: Callable[[Array, float], Array], epsilon: float) -> Answer:
    return _pooled(lambda t: np.log(fudge(np.exp(t), epsilon)).sum(1).mean())


def _flips_kept(x: Array, W: Array, b: Array) -> Array:
    return np.asarray((1 - x) @ np.triu(W) + x @ np.tril(W) + b)


_WRONG: list[tuple[str, list[Answer], str]] = [
    (
        "flipped sign",
        [_pooled(lambda t: -t.sum(1).mean())],
        "Your result is right but for the sign, as for a loss. Can a log-probability be positive?",
    ),
    (
        "only units that are on",
        [
            _terms(lambda x, z: x * _log_sigmoid(z)),
            _terms(lambda x, z: x * _log_sigmoid(z) / x.shape[1]),
            _terms(lambda x, z: -x * _log_sigmoid(z)),
        ],
        "Only the units that are on count. What is the probability of a unit that is off?",
    ),
    (
        "only units that are off",
        [_terms(lambda x, z: (1 - x) * _log_sigmoid(-z))],
        "Only the units that are off count. What is the probability of a unit that is on?",
    ),
    (
        "every unit taken to be on",
        [_terms(lambda x, z: _log_sigmoid(z))],
        "You score every unit as if it were on. Which value does the row give it?",
    ),
    (
        "every unit taken to be off",
        [_terms(lambda x, z: _log_sigmoid(-z))],
        "You score every unit as if it were off. Which value does the row give it?",
    ),
    (
        "0 as a sign",
        [_terms(lambda x, z: _log_sigmoid(x * z))],
        "Every unit that is off gets probability 1/2, whatever its input. "
        "Does your formula expect units of -1 and +1?",
    ),
    (
        "bias outside the sign",
        [lambda x, W, b: _log_sigmoid((2 * x - 1) * (x @ W) + b).sum(1).mean()],
        "For a unit that is off, the weights change sides but the bias does not. "
        "Is the bias part of the input?",
    ),
    (
        "bias times the unit",
        [built_on(lambda x, W, b: x @ W + b * x)],
        "A unit that is off loses its bias. Should its input depend on its own value?",
    ),
    (
        "one minus the log",
        [_terms(lambda x, z: x * _log_sigmoid(z) + (1 - x) * (1 - _log_sigmoid(z)))],
        "For a unit that is off, you subtract from 1 after taking the log. Which comes first?",
    ),
    (
        "off units subtracted",
        [_terms(lambda x, z: (2 * x - 1) * _right_terms(x, z))],
        "The terms of the units that are off have the wrong sign. Can any term be positive?",
    ),
    (
        "a sign in the normaliser",
        [
            _terms(lambda x, z: x * z + ref.softplus(z)),
            _terms(lambda x, z: x * z - ref.softplus(-z)),
        ],
        "A sign is wrong in the term that normalises each unit. For one unit with an input of 1, "
        "do your probabilities of on and off sum to 1?",
    ),
    (
        "flips not undone",
        [built_on(_flips_kept)],
        "Later units are conditioned on a row in which the earlier ones are flipped. "
        "Do you put each unit back before going on to the next?",
    ),
    (
        "averaged before the log-sigmoid",
        [
            _margins(lambda m: _log_sigmoid(m.mean(0)).sum()),
            _margins(lambda m: _log_sigmoid(m.sum(1).mean())),
            _margins(lambda m: _log_sigmoid(m.sum(1)).mean()),
            _margins(lambda m: _log_sigmoid(m.mean())),
            _margins(lambda m: m.shape[1] * _log_sigmoid(m.mean())),
            _margins(lambda m: m.shape[1] * _log_sigmoid(m.mean(1)).mean()),
            built_on(lambda x, W, b: field(x, W, b).mean(0)),
            built_on(lambda x, W, b: field(x, W, b).mean(1, keepdims=True)),
        ],
        "Inputs are averaged or added up before the log-sigmoid, which is not linear. "
        "Does each unit of each row get a log-probability of its own first?",
    ),
    (
        "averaged before the log",
        [
            _pooled(lambda t: np.log(np.exp(t).mean(0)).sum()),
            _pooled(lambda t: np.log(np.exp(t.sum(1)).mean())),
            _pooled(lambda t: np.log(np.exp(t).sum(1)).mean()),
            _pooled(lambda t: np.log(np.exp(t).sum(1).mean())),
        ],
        "Probabilities are averaged or added up before the log. Is the log of a mean the mean of "
        "the logs?",
    ),
    (
        "no log",
        [_pooled(lambda t: np.exp(t).sum(1).mean()), _pooled(lambda t: np.exp(t.sum(1)).mean())],
        "You combine the probabilities themselves. What does the exercise ask you to add up?",
    ),
    (
        "another base",
        [
            _pooled(lambda t: np.log2(np.exp(t)).sum(1).mean()),
            _pooled(lambda t: np.log10(np.exp(t)).sum(1).mean()),
        ],
        "Your logarithms are to base 2 or 10. Which base undoes `np.exp`?",
    ),
    (
        "log-odds",
        [_margins(lambda m: m.sum(1).mean())],
        "You compare each row's score with that of the flipped row alone, which gives odds. "
        "Which scores belong in the denominator of a probability?",
    ),
    (
        "not normalised",
        [_terms(lambda x, z: x * z), lambda x, W, b: ref.boltzmann_log_p_tilde(x, W, b).mean()],
        "You add up log-scores. What makes the two values of a unit share a probability of 1?",
    ),
    (
        "the true log-likelihood",
        [lambda x, W, b: ref.boltzmann_log_p_tilde(x, W, b).mean() - ref.boltzmann_log_z(W, b)],
        "This is the true log-likelihood, Z and all. What is each unit conditioned on here?",
    ),
    (
        "mean over units",
        [_pooled(np.mean), _pooled(lambda t: t.mean(1).sum()), _pooled(lambda t: -t.mean())],
        "You average over the units. Over which axis is the sum, and over which the mean?",
    ),
    (
        "sum over rows",
        [_pooled(np.sum)],
        "Your result grows with the number of rows. Are they to be summed or averaged?",
    ),
    (
        "divided by the rows twice",
        [_pooled(lambda t: t.sum() / len(t) ** 2)],
        "Your result shrinks as rows are added. How many times do you divide by their number?",
    ),
    (
        "no mean over rows",
        [_pooled(lambda t: t.sum(1))],
        "You return a number for each row. What is left to do with them?",
    ),
    (
        "no sum over units",
        [_pooled(lambda t: t.mean(0))],
        "You return a number for each unit. What is left to do with them?",
    ),
    (
        "a unit skipped",
        [_pooled(lambda t: t[:, 1:].sum(1).mean()), _pooled(lambda t: t[:, :-1].sum(1).mean())],
        "The first or the last unit is left out. Which indices does your loop visit?",
    ),
    (
        "one unit only",
        [_pooled(lambda t: t[:, 0].mean()), _pooled(lambda t: t[:, -1].mean())],
        "Only one unit counts. Does your loop add to its total, and run to its end?",
    ),
    (
        "one row only",
        [
            _pooled(lambda t: t[0].sum()),
            _pooled(lambda t: t[-1].sum()),
            _pooled(lambda t: t[0].sum() / len(t)),
            _pooled(lambda t: t[-1].sum() / len(t)),
        ],
        "Only one row counts. Does your loop add to its total, and run to its end?",
    ),
    (
        "repeated rows dropped",
        [lambda x, W, b: ref.pseudo_log_likelihood(np.unique(x, axis=0), W, b)],
        "A row that occurs twice counts only once. How much of the mean should it be?",
    ),
    (
        "added epsilon",
        [
            *(_fudged(np.add, 10.0**-digits) for digits in range(3, 11)),
            *(_fudged(np.maximum, 10.0**-digits) for digits in range(3, 7)),
        ],
        "Very small probabilities come out too large. Do you add a small constant, or clip?",
    ),
]

MISTAKES = [Mistake(name, way, hint) for name, ways, hint in _WRONG for way in ways]
