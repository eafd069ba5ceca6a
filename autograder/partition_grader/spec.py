"""The spec of a coding exercise. Cases, hints, notebook cells and self-tests all derive from it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from partition_grader.laws import Sampled
from partition_lab.engine.calls import Returns
from partition_lab.engine.cases import ARGUMENTS, FRESH, SHAPES, Check, Credit

if TYPE_CHECKING:  # an exercise of one cell is released without Hypothesis
    from hypothesis.strategies import SearchStrategy

Args = tuple[Any, ...]
"""A call's arguments in order, without `rng`. A `Rows` stands for a tall array."""
HardCase = Callable[[np.random.Generator], Args]
"""A hand-built case. It varies with the generator, so that graded and practice cases differ."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """Where cases come from. Aspects that share one `Inputs` share its calls too."""

    strategy: SearchStrategy[Args] | None = None
    examples: int = 6
    hard: Sequence[HardCase] = ()


@dataclass(frozen=True)
class Aspect:
    """Points for being right on some inputs: in the parts or topics in `only`, or else in all."""

    name: str
    points: float
    inputs: Inputs
    only: Sequence[str] = ()


@dataclass(frozen=True)
class Mistake:
    """A wrong answer. Without a hint, `name` is the general symptom that it must be given."""

    name: str
    function: Callable[..., Any]
    hint: str = ""


@dataclass(frozen=True, eq=False)
class Exercise:
    oracle: Callable[..., Any]
    """A right answer. Its name and parameters are the exercise's."""
    returns: Returns
    aspects: Sequence[Aspect]
    """The most basic first: examples and hints come from the first one that fails."""
    nudges: Sequence[str]
    mistakes: Sequence[Mistake] = ()
    law: Callable[..., Sequence[Check]] | Sampled | None = None
    """The checks for given `Args`. By default, every part equals the oracle's to six digits."""
    replay: HardCase | None = None
    """If it takes `rng`: a few rows on which no one result has a chance over 1/2."""

    def __post_init__(self) -> None:
        complete = isinstance(self.law, Sampled) or (self.law and self.replay)
        if "rng" in self.parameters and not complete:
            raise ValueError(
                f"{self.name} takes rng, so it needs law=Sampled(), or a law and a replay case"
            )

    @property
    def name(self) -> str:
        return self.oracle.__name__

    @cached_property
    def parameters(self) -> list[str]:
        parameters = inspect.signature(self.oracle).parameters.values()
        return [p.name for p in parameters if p.default is p.empty]

    @property
    def credits(self) -> list[Credit]:
        own = [Credit(aspect.name, aspect.points, aspect.only) for aspect in self.aspects]
        fresh = [Credit(FRESH, 0.5)] if self.replay else []
        return [Credit(SHAPES, 0.0), *own, *fresh, Credit(ARGUMENTS, 0.5)]

    @property
    def points(self) -> float:
        return float(sum(credit.points for credit in self.credits))
