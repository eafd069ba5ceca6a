"""All that passes between the judge and a student's code. It is plain data, so it fits a pipe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .codec import record

Array: TypeAlias = NDArray[Any]
Returns: TypeAlias = "str | Sequence[Returns]"
"""The names of a result's parts, nested as the result is: (("dW", "db", "dc"), "chains")."""
Reply: TypeAlias = "None | bool | float | str | Sequence[Reply]"
"""What a student typed for a quiz question. None means nothing yet."""

CPU_SECONDS = 10.0
"""The limit on one call of an answer."""
UNFINISHED = "<unfinished>"
"""The origin of a fault that ended the judging before it could tell right from wrong."""


@record
@dataclass(frozen=True)
class Rows:
    """An argument that cycles through a few distinct rows, `times` over."""

    distinct: Array
    times: int

    def __len__(self) -> int:
        return len(self.distinct) * self.times

    def expand(self) -> Array:
        return np.tile(self.distinct, (self.times,) + (1,) * (self.distinct.ndim - 1))


@record
@dataclass(frozen=True)
class Rng:
    """Stands for the generator among a call's arguments."""


@record
@dataclass(frozen=True)
class Call:
    name: str
    args: Sequence[Any]
    returns: Returns
    seed: int
    trace_memory: bool = False
    repeats: int = 0  # if any: so many calls, with their results stacked


@record
@dataclass(frozen=True)
class Fault:
    """Why a call gave no numbers."""

    kind: Literal["stub", "error", "import", "none", "form", "time", "memory", "crash"]
    message: str
    lines: Sequence[str] = ()  # the student's own lines, outermost first
    origin: str = ""  # the student's function that raised; for "import", the missing module


@record
@dataclass(frozen=True)
class Outcome:
    parts: dict[str, Array] = field(default_factory=dict)
    fault: Fault | None = None
    changed: Sequence[int] = ()  # positions of the arguments that the call altered
    used_rng: bool = False
    peak_bytes: int = 0
    printed: str = ""


@record
@dataclass(frozen=True)
class Definition:
    """What a name stands for in the student's notebook."""

    state: Literal["missing", "own", "worked"]
    uses: Sequence[str] = ()  # the global names that it reaches
    fault: Fault | None = None  # why the code that should define it did not run


class Answers(Protocol):
    """A student's work: a live namespace, or a notebook in a worker process."""

    def describe(self, name: str) -> Definition: ...

    def call(self, call: Call) -> Outcome: ...

    def reply(self, name: str) -> Reply: ...


def part_names(returns: Returns) -> Iterator[str]:
    if isinstance(returns, str):
        yield returns
    else:
        for item in returns:
            yield from part_names(item)


def spell(returns: Returns) -> str:
    return returns if isinstance(returns, str) else f"({', '.join(map(spell, returns))})"
