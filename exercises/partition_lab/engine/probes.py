"""Ways to read numbers off a result. A check holds one probe's reading against an interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from .calls import Array, Outcome
from .codec import record

Index: TypeAlias = tuple[int, ...]


def entry(part: str, at: Index) -> str:
    return f"{part}[{', '.join(map(str, at))}]" if at else part


def _state_numbers(states: Array) -> Array:
    return ((states > 0.5) @ 2.0 ** np.arange(states.shape[-1] - 1, -1, -1)).astype(np.intp)


def _started(group: int, groups: int) -> str:
    return f"that start from row {group}" if groups > 1 else "that you return"


@record
@dataclass(frozen=True)
class Value:
    """The part itself. `samples` says over how many independent draws it is a mean, if any."""

    part: str
    samples: int = 0

    def read(self, outcome: Outcome) -> Array:
        return outcome.parts[self.part]

    def subject(self, at: Index) -> str:
        prefix = f"Averaged over {self.samples:,} samples, " if self.samples else ""
        return prefix + entry(self.part, at)


@record
@dataclass(frozen=True)
class Pick(Value):
    """An index into a line-up of implementations, of which one is sound."""

    bugs: Sequence[Sequence[str]] = ()  # each one's bug, as a name and a hint; empty if it is sound


@record
@dataclass(frozen=True)
class Strays:
    """The share of entries that are not among the allowed values."""

    part: str
    allowed: Sequence[float] = (0.0, 1.0)

    def read(self, outcome: Outcome) -> Array:
        values = outcome.parts[self.part]
        return np.asarray(
            1 - sum(np.count_nonzero(values == a) for a in self.allowed) / values.size
        )

    def subject(self, at: Index) -> str:
        allowed = " or ".join(f"{a:g}" for a in self.allowed)
        return f"The share of entries of {self.part} that are not {allowed}"


@record
@dataclass(frozen=True)
class UnitShares:
    """How often each unit is on, among the rows of each group. Row i is in group i mod groups."""

    part: str
    groups: int

    def read(self, outcome: Outcome) -> Array:
        states = outcome.parts[self.part]
        on = (states > 0.5).reshape(-1, self.groups * states.shape[-1])
        return (np.ones(len(on)) @ on / len(on)).reshape(self.groups, -1)

    def subject(self, at: Index) -> str:
        return f"Among the rows {_started(at[0], self.groups)}, the share with unit {at[1]} on"


@record
@dataclass(frozen=True)
class StateShares:
    """How often each whole state occurs in each group: the joint law."""

    part: str
    groups: int
    units: int

    def read(self, outcome: Outcome) -> Array:
        numbers = _state_numbers(outcome.parts[self.part]).reshape(-1, self.groups)
        cells = numbers + 2**self.units * np.arange(self.groups)
        counts = np.bincount(cells.ravel(), minlength=self.groups * 2**self.units)
        return counts.reshape(self.groups, -1) / len(numbers)

    def subject(self, at: Index) -> str:
        state = ", ".join(format(at[1], f"0{self.units}b"))
        return f"Among the rows {_started(at[0], self.groups)}, the share that end in [{state}]"


@record
@dataclass(frozen=True)
class Agreement:
    """The share of disjoint pairs of rows, `lag` apart, that are the same state."""

    part: str
    lag: int

    def read(self, outcome: Outcome) -> Array:
        numbers = _state_numbers(outcome.parts[self.part])
        pairs = numbers[: len(numbers) - len(numbers) % (2 * self.lag)].reshape(-1, 2, self.lag)
        return np.asarray(np.mean(pairs[:, 0] == pairs[:, 1]))

    def subject(self, at: Index) -> str:
        return f"Among pairs of rows {self.lag:,} apart, the share that end in the same state"


@record
@dataclass(frozen=True)
class Link:
    """A part plus the mean of `table[state]` over the states that the same call returned."""

    part: str
    states: str
    table: Array

    def read(self, outcome: Outcome) -> Array:
        numbers = _state_numbers(outcome.parts[self.states])
        shares = np.bincount(numbers, minlength=len(self.table)) / len(numbers)
        return outcome.parts[self.part] + np.tensordot(shares, self.table, 1)

    def subject(self, at: Index) -> str:
        return f"{entry(self.part, at)} plus the negative phase of the {self.states} you returned"


@record
@dataclass(frozen=True)
class SharesBelow:
    """The share of a part's rows below each threshold: points on its distribution function.

    Row j of `thresholds` is held against every row of the part, so it may give one value a column.
    """

    part: str
    thresholds: Array

    def read(self, outcome: Outcome) -> Array:
        values = outcome.parts[self.part]
        return np.array([np.mean(values < threshold, axis=0) for threshold in self.thresholds])

    def subject(self, at: Index) -> str:
        column = f"column {at[1]} of " if len(at) > 1 else ""
        threshold = self.thresholds[at[: self.thresholds.ndim]]
        return f"The share of {column}{self.part} below {threshold:.4g}"


@record
@dataclass(frozen=True)
class Ties:
    """The share of disjoint pairs of numbers, `lag` apart, that differ by less than `within`."""

    part: str
    lag: int
    within: float

    def read(self, outcome: Outcome) -> Array:
        values = outcome.parts[self.part]
        pairs = values[: len(values) - len(values) % (2 * self.lag)].reshape(-1, 2, self.lag)
        return np.asarray(np.mean(np.abs(pairs[:, 0] - pairs[:, 1]) < self.within))

    def subject(self, at: Index) -> str:
        return f"Among entries of {self.part} that are {self.lag:,} apart, the share of equal pairs"


@record
@dataclass(frozen=True)
class PeakMemory:
    """The most memory that the call held at once, beyond its arguments."""

    part: str = "memory"

    def read(self, outcome: Outcome) -> Array:
        return np.asarray(float(outcome.peak_bytes))

    def subject(self, at: Index) -> str:
        return "The peak of extra memory, in bytes,"


Probe: TypeAlias = (
    Value | Strays | UnitShares | StateShares | Agreement | Link | SharesBelow | Ties | PeakMemory
)
