"""Ways to get the clamped distribution wrong. `boltzmann_gradient` inherits them."""

from collections.abc import Callable
from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_grader.specs._machines import energy_mistakes
from partition_lab.engine.calls import Array

Pair = tuple[Array, Array]
Means = Callable[[Array, Array, Array], Pair]
"""(v, W, b) -> the means of s_i s_j and of s_i. An empty v asks for the free means."""


def means_under(weights: Array, s: Array) -> Pair:
    return (s.T * weights) @ s, weights @ s


def completions(v: Array, units: int) -> Array:
    hidden = ref.all_states(units - len(v))
    return np.hstack([np.tile(v, (len(hidden), 1)), hidden])


def weighted(weigh: Callable[[Array], Array]) -> Means:
    """Means in which the states that agree with v count for `weigh(their log-scores)`."""

    def means(v: Array, W: Array, b: Array) -> Pair:
        s = completions(v, len(b))
        return means_under(weigh(ref.boltzmann_log_p_tilde(s, W, b)), s)

    return means


def when_clamped(wrong: Means) -> Means:
    return lambda v, W, b: (wrong if len(v) else ref.clamped_means)(v, W, b)


def when_free(wrong: Means) -> Means:
    return lambda v, W, b: (ref.clamped_means if len(v) else wrong)(v, W, b)


def product_of_means(v: Array, W: Array, b: Array) -> Pair:
    units = ref.clamped_means(v, W, b)[1]
    return np.outer(units, units), units


def _joint(v: Array, W: Array, b: Array) -> Pair:
    return weighted(lambda a: np.exp(a - ref.boltzmann_log_z(W, b)))(v, W, b)


def _hidden_at(value: float) -> Means:
    def means(v: Array, W: Array, b: Array) -> Pair:
        s = np.pad(v, (0, len(b) - len(v)), constant_values=value)
        return np.outer(s, s), s

    return means


def _hidden_as_if_free(v: Array, W: Array, b: Array) -> Pair:
    s = ref.all_states(len(b))
    p = ref.softmax(ref.boltzmann_log_p_tilde(s, W, b))
    s[:, : len(v)] = v
    return means_under(p, s)


def _cut(links: Callable[[Array], Array], biases: float = 1) -> Means:
    """Means without the weights at `links(hidden)`, and with the hidden biases scaled."""

    def means(v: Array, W: Array, b: Array) -> Pair:
        hidden = np.arange(len(b)) >= len(v)
        return ref.clamped_means(v, np.where(links(hidden), 0, W), np.where(hidden, biases * b, b))

    return when_clamped(means)


def _last_units(v: Array, W: Array, b: Array) -> Pair:
    order = np.roll(np.arange(len(b)), len(v))
    pairs, units = ref.clamped_means(v, W[np.ix_(order, order)], b[order])
    back = np.argsort(order)
    return pairs[np.ix_(back, back)], units[back]


def _any_unit_agrees(v: Array, W: Array, b: Array) -> Pair:
    s = ref.all_states(len(b))
    s = s[(s[:, : len(v)] == v).any(1)]
    return means_under(ref.softmax(ref.boltzmann_log_p_tilde(s, W, b)), s)


def _only_on_units_held(v: Array, W: Array, b: Array) -> Pair:
    s = ref.all_states(len(b))
    s = s[(s[:, : len(v)] >= v).all(1)]
    return means_under(ref.softmax(ref.boltzmann_log_p_tilde(s, W, b)), s)


def _shares_of_logs(log_scores: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(log_scores / log_scores.sum())


def _spins(v: Array, W: Array, b: Array) -> Pair:
    s = 2 * completions(v, len(b)) - 1
    return means_under(ref.softmax(ref.boltzmann_log_p_tilde(s, W, b)), s)


_WRONG: list[tuple[str, list[Means], str]] = [
    (
        "product of means",
        [product_of_means, when_free(product_of_means), when_clamped(product_of_means)],
        "You multiply the means of two units, which treats them as independent. "
        "Which comes first, the product or the average?",
    ),
    (
        "clamped states divided by Z",
        [_joint],
        "Your clamped states count for their probabilities in the free machine, which sum to less "
        "than 1. Once v is given, which states share all of the probability?",
    ),
    (
        "not normalised",
        [weighted(np.exp), when_free(weighted(np.exp)), when_clamped(weighted(np.exp))],
        "In an average, the states count for their raw scores. What must the weights sum to?",
    ),
    (
        "no exponential",
        [weighted(_shares_of_logs)],
        "Each state counts for its share of the total energy. What turns an energy into a score?",
    ),
    (
        "loosely clamped",
        [when_clamped(_any_unit_agrees), _only_on_units_held],
        "You keep states that agree with v in only some places. How many of them have to match?",
    ),
    (
        "states count equally",
        [
            where(weighted(lambda a: ref.softmax(0 * a)))
            for where in (lambda means: means, when_free, when_clamped)
        ],
        "In an average, every state counts the same, whatever its energy. "
        "How much should each count?",
    ),
    (
        "averaged twice",
        [
            where(weighted(lambda a: ref.softmax(a) / len(a)))
            for where in (lambda means: means, when_free)
        ],
        "A mean is too small by a factor of the number of states. "
        "After weighting by probabilities, is there anything left to divide by?",
    ),
    (
        "likeliest state only",
        [
            where(weighted(lambda a: ref.softmax(1e6 * a)))
            for where in (lambda means: means, when_free, when_clamped)
        ],
        "The likeliest state stands in for a whole distribution. What of the other states?",
    ),
    (
        "a state left out",
        [
            when_free(weighted(lambda a: np.append(0, ref.softmax(a[1:])))),
            when_free(weighted(lambda a: np.append(ref.softmax(a[:-1]), 0))),
        ],
        "The state with all units off, or all on, is missing from the free mean. "
        "How many states do you list?",
    ),
    (
        "hidden units fixed",
        [when_clamped(_hidden_at(value)) for value in (0, 1)],
        "The hidden units are held at one value along with the visible ones. "
        "What do they do while v is clamped?",
    ),
    (
        "hidden units ignore v",
        [_hidden_as_if_free, _cut(lambda h: h[:, None] != h)],
        "Your hidden units behave the same whatever is clamped. How should they depend on v?",
    ),
    (
        "hidden units independent",
        [_cut(lambda h: h[:, None] & h)],
        "With v clamped, you leave out the weights between hidden units. "
        "Are the hidden units of this machine independent of each other?",
    ),
    (
        "hidden bias missing",
        [_cut(lambda h: np.array(False), biases=0)],
        "With v clamped, the hidden units act as if they had no biases. "
        "Which terms of the energy change with them?",
    ),
    (
        "last units visible",
        [_last_units],
        "You clamp the last units of the machine. Which ones are visible?",
    ),
    (
        "units of -1 and +1",
        [_spins, when_free(_spins)],
        "Your states are made of -1 and +1. Which two values do the units of this machine take?",
    ),
]


def clamping_mistakes(answer: Callable[[Means], Callable[..., Any]]) -> list[Mistake]:
    """The known mistakes of an exercise whose `answer` is built on given clamped means."""
    own = [Mistake(name, answer(means), hint) for name, ways, hint in _WRONG for means in ways]
    return [*own, *energy_mistakes(answer(ref.clamped_means))]
