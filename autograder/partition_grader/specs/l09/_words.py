"""Batches for the two next-word gradients, and the mistakes that they have in common."""

from collections.abc import Callable
from operator import neg
from typing import Any

from numpy.random import Generator

from partition_grader.spec import Mistake
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array

PARTS = ("d_embeddings", "d_biases")


def model(rows: int, V: int, d: int, rng: Generator) -> tuple[Array, Array, Array]:
    """(contexts, embeddings, biases)."""
    return normal(rng, (rows, d), 1), normal(rng, (V, d), 0.7), normal(rng, V, 1)


def common_mistakes(gradient: Callable[..., tuple[Array, Array]], biases: int) -> list[Mistake]:
    """`biases` is the place of that argument, which follows `embeddings`."""

    def scaled(e: Callable[[int], float], b: Callable[[int], float]) -> Callable[..., Any]:
        def wrong(*args: Array) -> Any:
            d_embeddings, d_biases = gradient(*args)
            return e(len(args[0])) * d_embeddings, b(len(args[0])) * d_biases

        return wrong

    def stepped(*args: Array) -> Any:
        d_embeddings, d_biases = gradient(*args)
        return args[biases - 1] + d_embeddings, args[biases] + d_biases

    def one(rows: int) -> float:
        return 1.0

    return [
        Mistake("flipped sign", lambda *args: [-part for part in gradient(*args)]),
        *(
            Mistake(
                "sum for mean",
                scaled(e, b),
                "A part of your gradient is too large by the number of rows. "
                "Is each part that of a mean?",
            )
            for e, b in ((float, float), (float, one), (one, float), (neg, neg))
        ),
        Mistake(
            "averaged twice",
            scaled(lambda rows: 1 / rows, lambda rows: 1 / rows),
            "Your gradient is too small by the number of rows. How often do you divide by it?",
        ),
        Mistake(
            "parameters included",
            stepped,
            "You return the parameters plus their gradient. What should the totals start from?",
        ),
        Mistake(
            "missing bias",
            lambda *args: gradient(*args[:biases], 0 * args[biases], *args[biases + 1 :]),
            "Your gradient does not depend on `biases`. What makes up a word's log-score?",
        ),
    ]
