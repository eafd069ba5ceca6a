"""Ways to get the gradient of a chain of -1/+1 units wrong."""

from collections.abc import Callable
from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_lab.engine.calls import Array

Gradient = Callable[[Array, Array], Any]

right = ref.chain_gradient


def _shares(scores: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(scores / scores.sum(-1, keepdims=True))


def _both_ends(s: Array, ends: Array) -> Array:
    return np.asarray(((s[:, [0, -1]] > 0) == (ends[:, None] > 0)).all(-1))


def _enumerated(
    off: float = -1,
    agree: Callable[[Array, Array], Any] = _both_ends,
    clamped: Callable[[Array, Array], Array] = lambda scores, kept: _shares(scores * kept),
    free: Callable[[Array], Array] = _shares,
) -> Gradient:
    """`agree` marks the states kept for each row; `clamped` and `free` weigh the states."""

    def gradient(ends: Array, w: Array) -> Array:
        s = np.where(ref.all_states(len(w) + 1), 1, off)
        links = s[:, :-1] * s[:, 1:]
        scores = np.exp(links @ w)
        return np.asarray((clamped(scores, agree(s, ends)).mean(0) - free(scores)) @ links)

    return gradient


def _with_weights(scale: float) -> Gradient:
    return lambda ends, w: right(ends, scale * w)


def _clamped_means(ends: Array, w: Array) -> Array:
    return np.asarray(right(ends, w) + np.tanh(w))


_WRONG: list[tuple[str, list[Gradient], str]] = [
    ("flipped sign", [lambda ends, w: -right(ends, w)], ""),
    (
        "sum for mean",
        [
            lambda ends, w: len(ends) * right(ends, w),
            lambda ends, w: len(ends) * _clamped_means(ends, w) - np.tanh(w),
        ],
        "Your gradient grows with the number of rows. Is it that of a sum or of a mean?",
    ),
    (
        "one row only",
        [lambda ends, w: right(ends[:1], w), lambda ends, w: right(ends[-1:], w)],
        "This is the gradient for a single row of `ends`. What becomes of the others?",
    ),
    (
        "rows normalised together",
        [
            _enumerated(clamped=lambda scores, kept: _shares(scores * kept.any(0))[None]),
            _enumerated(clamped=lambda scores, kept: _shares(scores * kept.sum(0))[None]),
        ],
        "Rows that the chain already likes count for more than the others. "
        "Does each row get a clamped distribution of its own, which sums to 1?",
    ),
    (
        "mean over the links",
        [lambda ends, w: _clamped_means(ends, w).mean() - np.tanh(w)],
        "Every link gets the same clamped mean. Along which axis do you average the rows?",
    ),
    (
        "units of 0 and 1",
        [_enumerated(off=0), _enumerated(0, lambda s, e: (s[:, [0, -1]] == e[:, None]).all(-1))],
        "Your states are made of 0 and 1. Which two values do the units of the chain take?",
    ),
    (
        "first two units clamped",
        [_enumerated(agree=lambda s, ends: _both_ends(s[:, :2], ends))],
        "You clamp the first two units of the chain. Where are its visible units?",
    ),
    (
        "either end clamped",
        [_enumerated(agree=lambda s, ends: (s[:, [0, -1]] == ends[:, None]).any(-1))],
        "You keep states in which just one end agrees with the row. How many have to?",
    ),
    (
        "all zeros",
        [lambda ends, w: 0 * w],
        "Your clamped means equal your free ones, as they do if one end or neither is held. "
        "Which states agree with a row of `ends`?",
    ),
    (
        "clamped states divided by Z",
        [_enumerated(clamped=lambda scores, kept: _shares(scores) * kept)],
        "Your clamped states count for their probabilities in the free chain, which sum to "
        "less than 1. Once the ends are given, which states share all of the probability?",
    ),
    (
        "not normalised",
        [
            _enumerated(free=np.asarray),
            _enumerated(clamped=np.multiply),
            _enumerated(clamped=np.multiply, free=np.asarray),
        ],
        "In an average, the states count for their raw scores. What must their shares sum to?",
    ),
    (
        "no negative phase",
        [_clamped_means],
        "These are the clamped means alone: the free means are missing, or all zero. "
        "What does log Z contribute to the gradient?",
    ),
    (
        "links halved",
        [_with_weights(0.5)],
        "The weights act half as strongly as they should. "
        "If you visit each link once, is there anything to halve?",
    ),
    (
        "links counted twice",
        [_with_weights(2)],
        "The weights act twice as strongly as they should. How often do you count each link?",
    ),
    (
        "energy with the wrong sign",
        [_with_weights(-1)],
        "This is the gradient at `-w`. Should a positive weight make its two units agree or "
        "differ?",
    ),
    (
        "zero weights skipped",
        [lambda ends, w: right(ends, w) * (w != 0)],
        "A link whose weight is zero gets no gradient. Would moving it change the likelihood?",
    ),
]

MISTAKES = [Mistake(name, way, hint) for name, ways, hint in _WRONG for way in ways]
