"""The means of a clamped machine in steps. `boltzmann_gradient` inherits their rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.specs._machines import ENERGY_ROWS
from partition_grader.steps import Row, steps
from partition_lab.engine.calls import Array
from partition_reference import all_states, softmax


def completions(v: Array, units: int) -> Array:
    hidden = ref.all_states(units - len(v))
    return np.hstack([np.tile(v, (len(hidden), 1)), hidden])


@steps
def means(v: Array, W: Array, b: Array) -> tuple[Array, Array]:
    """The means of s_i s_j and of s_i. An empty v asks for the free means."""
    s = completions(v, len(b))
    links, biases = W, b
    a = ref.boltzmann_log_p_tilde(s, links, biases)
    p = softmax(a)
    units = p @ s
    pairs = (s.T * p) @ s
    return pairs, units


def _weighing(weigh: Callable[[Array], Array]) -> list[Callable[..., Array]]:
    """States count for `weigh(log-scores)`: always, only when free, or only when clamped."""
    return [
        lambda a: weigh(a),
        lambda v, a, p: p if len(v) else weigh(a),
        lambda v, a, p: weigh(a) if len(v) else p,
    ]


def _held(v: Array, b: Array) -> Array:
    return np.arange(len(b)) < len(v)


def _as_if_free(s: Array, W: Array, b: Array) -> Array:
    return softmax(ref.boltzmann_log_p_tilde(all_states(len(b)), W, b)).reshape(-1, len(s)).sum(0)


def _kept(agree: Callable[[Array, Array], Any]) -> Callable[..., Array]:
    return lambda v, b, s: (x := all_states(len(b)))[agree(x[:, : len(v)], v)] if len(v) else s


# fmt: off
CLAMPING_ROWS: list[Row] = [
    *ENERGY_ROWS,
    ("loosely clamped", "s",
     [_kept(lambda x, v: (x == v).any(1)), _kept(lambda x, v: (x >= v).all(1))],
     "You keep states that agree with v in only some places. How many of them have to match?"),
    ("hidden units fixed", "s",
     [lambda s, v: s[:1] if len(v) else s, lambda s, v: s[-1:] if len(v) else s],
     "The hidden units are held at one value along with the visible ones. "
     "What do they do while v is clamped?"),
    ("last units visible", "s", lambda s, v: np.roll(s, -len(v), axis=1),
     "You clamp the last units of the machine. Which ones are visible?"),
    ("units of -1 and +1", "s", [lambda s: 2 * s - 1, lambda s, v: s if len(v) else 2 * s - 1],
     "Your states are made of -1 and +1. Which two values do the units of this machine take?"),
    ("a state left out", "s",
     [lambda s, v: s if len(v) else s[1:], lambda s, v: s if len(v) else s[:-1]],
     "The state with all units off, or all on, is missing from the free mean. "
     "How many states do you list?"),
    ("hidden units ignore v", "links", lambda W, v, b: W * np.equal.outer(*[_held(v, b)] * 2),
     "Your hidden units behave the same whatever is clamped. How should they depend on v?"),
    ("hidden units ignore v", "p", _as_if_free),
    ("hidden units independent", "links",
     lambda W, v, b: W * np.add.outer(*[_held(v, b)] * 2) if len(v) else W,
     "With v clamped, you leave out the weights between hidden units. "
     "Are the hidden units of this machine independent of each other?"),
    ("hidden bias missing", "biases", lambda b, v: b * _held(v, b) if len(v) else b,
     "With v clamped, the hidden units act as if they had no biases. "
     "Which terms of the energy change with them?"),
    ("clamped states divided by Z", "p", lambda a, W, b: np.exp(a - ref.boltzmann_log_z(W, b)),
     "Your clamped states count for their probabilities in the free machine, which sum to less "
     "than 1. Once v is given, which states share all of the probability?"),
    ("no exponential", "p", lambda a: a / a.sum(),
     "Each state counts for its share of the total energy. What turns an energy into a score?"),
    ("not normalised", "p", _weighing(np.exp),
     "In an average, the states count for their raw scores. What must the weights sum to?"),
    ("states count equally", "p", _weighing(lambda a: softmax(0 * a)),
     "In an average, every state counts the same, whatever its energy. "
     "How much should each count?"),
    ("averaged twice", "p", _weighing(lambda a: softmax(a) / len(a)),
     "A mean is too small by a factor of the number of states. "
     "After weighting by probabilities, is there anything left to divide by?"),
    ("likeliest state only", "p", _weighing(lambda a: softmax(1e6 * a)),
     "The likeliest state stands in for a whole distribution. What of the other states?"),
    ("product of means", "pairs",
     [lambda units: np.outer(units, units),
      lambda pairs, v, units: pairs if len(v) else np.outer(units, units),
      lambda units, v, pairs: np.outer(units, units) if len(v) else pairs],
     "You multiply the means of two units, which treats them as independent. "
     "Which comes first, the product or the average?"),
]
