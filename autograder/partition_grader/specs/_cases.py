"""Ways to make hard cases out of others, and to read their arguments."""

from collections.abc import Callable
from functools import partial
from typing import Any

from partition_grader.spec import Args, HardCase, Inputs
from partition_lab.engine.calls import Rows


def each_of(case: Callable[..., Args], *settings: tuple[Any, ...]) -> Inputs:
    """One case for each setting, which holds what `case` takes before the generator."""
    return Inputs(hard=[partial(case, *setting) for setting in settings])


def followed_by(case: HardCase, *more: Any) -> HardCase:
    """The same case, with more arguments at its end."""
    return lambda rng: (*case(rng), *more)


def expanded(args: Args) -> Args:
    return tuple(a.expand() if isinstance(a, Rows) else a for a in args)
