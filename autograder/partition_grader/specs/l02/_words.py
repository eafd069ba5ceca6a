"""Next-word models to test on, and the memory budget."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from partition_grader.laws import exactly, memory_within
from partition_grader.spec import Args, HardCase
from partition_grader.specs._cases import expanded
from partition_grader.strategies import normal, reals, sizes
from partition_lab.engine.calls import Rows
from partition_lab.engine.cases import Check

BUDGET = 10**6
"""Bytes. In the case of `tall_model`, one chunk's scores take 25,600 and all of them 1,536,000."""


@st.composite
def models(draw: st.DrawFn, least_words: int = 1) -> Args:
    """(contexts, embeddings, biases)."""
    (rows, d), words = draw(sizes(4, 4)), draw(st.integers(least_words, 8))
    return draw(reals((rows, d), 1)), draw(reals((words, d), 1)), draw(reals(words, 1))


def model(rows: int, words: int, d: int) -> HardCase:
    """Mild scores, so that every word has a share of Z that shows."""
    return lambda rng: tuple(normal(rng, shape, 0.7) for shape in ((rows, d), (words, d), words))


def tall_model(rng: np.random.Generator) -> Args:
    """Few enough scores for a plain loop, which tracing memory slows severalfold."""
    contexts, embeddings, biases = model(4, 6, 3)(rng)
    return Rows(contexts, 16), Rows(embeddings, 500), Rows(biases, 500), 50


def law_of(oracle: Callable[..., Any], part: str) -> Callable[..., list[Check]]:
    """The oracle's values and, on a tall model, the budget too."""

    def law(*args: Any) -> list[Check]:
        values = exactly(part, oracle(*expanded(args)))
        return [values, memory_within(BUDGET)] if isinstance(args[0], Rows) else [values]

    return law
