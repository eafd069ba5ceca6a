"""Ways to get a phase wrong, and ways to combine two phases wrongly."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_grader.specs.l03._models import GRADIENT
from partition_lab.engine.calls import Array

Average = Callable[[Array, Array, Array, Array], Any]
"""(rows, their weights, W, c) -> the weighted sums of v h, v and h."""


def averaging(hidden: Callable[[Array, Array, Array], Array]) -> Average:
    def average(v: Array, p: Array, W: Array, c: Array) -> Any:
        h = hidden(v, W, c)
        return (v.T * p) @ h, p @ v, p @ h

    return average


average = averaging(ref.hidden_probabilities)


def _product_of_means(v: Array, p: Array, W: Array, c: Array) -> Any:
    _, mean_v, mean_h = average(v, p, W, c)
    return np.outer(mean_v, mean_h), mean_v, mean_h


def average_mistakes(answer: Callable[[Average], Callable[..., Any]]) -> list[Mistake]:
    """The known mistakes of an exercise whose `answer` is built on a given way to average."""
    wrong = [
        (
            "product of means",
            _product_of_means,
            "dW is built from each unit's own mean. Does that show which units are on together?",
        ),
        (
            "hidden bias missing",
            averaging(lambda v, W, c: ref.sigmoid(v @ W)),
            "The hidden means do not depend on `c`. What makes up a hidden unit's input?",
        ),
        (
            "hidden bias outside",
            averaging(lambda v, W, c: ref.sigmoid(v @ W) + c),
            "`c` is added after the sigmoid. Can the mean of a 0/1 unit lie outside [0, 1]?",
        ),
        *(
            (
                "not a probability",
                averaging(hidden),
                "Your hidden means can lie outside [0, 1]. What turns an input into a probability?",
            )
            for hidden in (lambda v, W, c: v @ W + c, lambda v, W, c: ref.softplus(v @ W + c))
        ),
        (
            "hidden units rounded",
            averaging(lambda v, W, c: 1.0 * (v @ W + c > 0)),
            "Each hidden unit takes its likelier value. What is its mean if p = 0.7?",
        ),
    ]
    return [Mistake(name, answer(way), hint) for name, way, hint in wrong]


def equally(way: Average, v: Array, W: Array, c: Array) -> Any:
    return way(v, np.full(len(v), 1 / len(v)), W, c)


def scaled(parts: Any, factor: float, which: tuple[int, ...]) -> list[Array]:
    return [part * factor**chosen for part, chosen in zip(parts, which, strict=True)]


SOME_PARTS = list(product((0, 1), repeat=3))[1:]
"""Every choice of one or more of (dW, db, dc)."""

_COMBINATIONS: list[tuple[str, Callable[[Array, Array, int], Array], str]] = [
    ("flipped sign", lambda plus, minus, rows: minus - plus, ""),
    (
        "phases added",
        lambda plus, minus, rows: plus + minus,
        "Both phases pull the same way. What should be left when the model matches the data?",
    ),
    (
        "positive phase only",
        lambda plus, minus, rows: plus,
        "This is the positive phase alone. What stops every score from rising for ever?",
    ),
    *(
        (
            "negative phase only",
            lambda plus, minus, rows, sign=sign: sign * minus,
            "This is the negative phase alone. Where does the data come in?",
        )
        for sign in (1, -1)
    ),
    (
        "sum for mean",
        lambda plus, minus, rows: rows * (plus - minus),
        "Your gradient grows with the amount of data. Is it that of a sum or of a mean?",
    ),
    (
        "positive phase summed",
        lambda plus, minus, rows: rows * plus - minus,
        "Your positive phase grows with the amount of data. Are both phases averages?",
    ),
    *(
        (
            "divided twice",
            combine,
            "Something that was an average already is divided by the number of examples. "
            "Should repeating the data change the gradient?",
        )
        for combine in (
            lambda plus, minus, rows: (plus - minus) / rows,
            lambda plus, minus, rows: plus - minus / rows,
            lambda plus, minus, rows: plus / rows - minus,
        )
    ),
]


def tuples_subtracted(*args: Array) -> Any:
    parts: Any = args
    return parts - parts


TUPLES = Mistake(
    "tuples subtracted",
    tuples_subtracted,
    "Python cannot subtract one tuple from another. Can you take the three parts in turn?",
)


def one_part_mistakes(phases: Callable[..., tuple[Any, Any, int]]) -> list[Mistake]:
    """Slips in copying the subtraction for each of (dW, db, dc). For `phases`, see below."""

    def answer(at: int, combine: Callable[[Array, Array], Array]) -> Callable[..., Any]:
        def gradient(*args: Array) -> Any:
            pairs = zip(*phases(*args)[:2], strict=True)
            return [(combine if i == at else np.subtract)(*pair) for i, pair in enumerate(pairs)]

        return gradient

    wrong = [
        ("a phase minus itself", lambda plus, minus: 0 * plus, "is always zero"),
        ("a part without its negative phase", lambda plus, minus: plus, "has one phase only"),
    ]
    return [
        Mistake(name, answer(at, combine), f"Your {part} {symptom}. Is its line like the others?")
        for name, combine, symptom in wrong
        for at, part in enumerate(GRADIENT)
    ]


def combination_mistakes(phases: Callable[..., tuple[Any, Any, int]]) -> list[Mistake]:
    """`phases` takes an exercise's arguments, and gives both phases and the number of examples."""

    def answer(combine: Callable[[Array, Array, int], Array]) -> Callable[..., Any]:
        def gradient(*args: Array) -> Any:
            positive, negative, rows = phases(*args)
            return [combine(*pair, rows) for pair in zip(positive, negative, strict=True)]

        return gradient

    return [Mistake(name, answer(combine), hint) for name, combine, hint in _COMBINATIONS]
