"""Run Hypothesis: for a suite's examples, which the seed alone decides, or to shrink a failure."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Flaky
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, HypothesisProvider
from hypothesis.strategies import SearchStrategy

from partition_grader.spec import Args
from partition_grader.strategies import SALT

# Hypothesis would otherwise leave a cache among the user's files.
_CACHE = tempfile.TemporaryDirectory(prefix="partition-lab-")
set_hypothesis_home_dir(_CACHE.name)

_CHOICES = ContextVar[Random]("choices")


class StopSearch(BaseException):
    """Ends a Hypothesis run at once. An ordinary exception would count as a failing example."""


class Uniform(HypothesisProvider):
    """A backend that makes Hypothesis's choices uniformly, from our own generator.

    Its own choices depend on its version and on the constants in whatever has been imported.
    """

    def draw_boolean(self, p: float = 0.5) -> bool:
        return _CHOICES.get().random() < p

    def draw_integer(
        self, min_value: int | None = None, max_value: int | None = None, **hints: Any
    ) -> int:
        if min_value is None or max_value is None:
            return super().draw_integer(min_value, max_value, **hints)
        return _CHOICES.get().randint(min_value, max_value)


AVAILABLE_PROVIDERS["uniform"] = f"{__name__}.Uniform"


def examples(strategy: SearchStrategy[Args], count: int, salt: int) -> list[Args]:
    """The simplest arguments, and then random ones."""
    drawn: list[Args] = []
    _CHOICES.set(Random(salt))
    run_property(strategy, drawn.append, salt, count, "uniform")
    return drawn


def run_property(
    strategy: SearchStrategy[Args],
    test: Callable[[Args], None],
    salt: int,
    count: int,
    backend: str = "hypothesis",
) -> None:
    """Run `test` on drawn arguments. If it raises AssertionError, go on with smaller ones."""

    @seed(salt)
    @settings(
        max_examples=count,
        backend=backend,
        phases=[Phase.generate, Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def holds(args: Args) -> None:
        test(args)

    token = SALT.set(salt)
    try:
        with suppress(AssertionError, StopSearch, Flaky):  # an answer may fail only sometimes
            holds()
    finally:
        SALT.reset(token)
