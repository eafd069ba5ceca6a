"""Probes that read a law off many calls, where it is known only by sampling the solution.

A *view* turns each call's result into a few numbers, and says how far rounding can move them.
Calls are independent, so whatever goes on within one, the count below a threshold is binomial.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from .calls import Array, Outcome
from .codec import record
from .probes import Index, Value, entry

Draws: TypeAlias = Mapping[str, Array]
"""Each part of a result, with a first axis that counts the calls."""

JOINT = "joint law"
"""The topic of every check that is not on a centre or a spread."""
CLIP = 6.0
"""Standardised entries stop here, so that no summary of them is thrown by one wild value."""

# What is averaged over entries: a function of a standardised entry, and its steepest slope.
FEATURES: dict[str, tuple[Callable[[Array], Array], float]] = {
    "level": (lambda z: z, 1.0),
    "distance": (np.abs, 1.0),
    "square": (np.square, 2 * CLIP),
    "peak": (lambda z: np.cos(2 * z), 2.0),
    "skew": (lambda z: np.sin(1.5 * z), 1.5),
    "atom": (lambda z: np.maximum(0, 1 - 50 * np.abs(z)), 50.0),
}


def flat(values: Array) -> Array:
    return values.reshape(len(values), -1)


@record
@dataclass(frozen=True)
class Ruler:
    """How to measure a part: for each of its entries, flattened, a centre and a unit."""

    part: str
    shape: Sequence[int]
    centre: Array
    unit: Array  # infinite for an entry that does not vary
    rounding: float  # how far a correct answer's arithmetic may move an entry

    def standardised(self, draws: Draws) -> Array:
        z = (flat(draws[self.part]) - self.centre) / self.unit
        return np.where(np.isnan(z), 0, np.clip(z, -CLIP, CLIP))

    def name(self, at: int) -> str:
        return entry(self.part, tuple(map(int, np.unravel_index(at, tuple(self.shape)))))


@record
@dataclass(frozen=True)
class Entries:
    ruler: Ruler
    entries: Array

    def values(self, draws: Draws) -> Array:
        return flat(draws[self.ruler.part])[:, self.entries]

    def errors(self) -> Array:
        return np.full(len(self.entries), self.ruler.rounding)


@record
@dataclass(frozen=True)
class Gaps(Entries):
    """How far an entry lies from itself in the next call: its spread, wherever it is centred."""

    def values(self, draws: Draws) -> Array:
        values = super().values(draws)
        return np.abs(values[:-1:2] - values[1::2])

    def errors(self) -> Array:
        return 2 * super().errors()


@record
@dataclass(frozen=True)
class MeanGap(Gaps):
    def values(self, draws: Draws) -> Array:
        gaps = np.minimum(super().values(draws) / self.ruler.unit[self.entries], CLIP)
        return gaps.mean(axis=1, keepdims=True)

    def errors(self) -> Array:
        return np.mean(super().errors() / self.ruler.unit[self.entries], keepdims=True)


@record
@dataclass(frozen=True)
class Overshoot:
    """How far the worst entry lies beyond its usual range, so that no entry goes unread."""

    ruler: Ruler
    low: Array
    high: Array

    def values(self, draws: Draws) -> Array:
        values = flat(draws[self.ruler.part])
        return np.maximum(self.low - values, values - self.high).max(axis=1, keepdims=True)

    def errors(self) -> Array:
        return np.array([self.ruler.rounding])


@record
@dataclass(frozen=True)
class Pooled:
    """Features averaged over each column, or each row, of a part laid out `width` entries wide."""

    ruler: Ruler
    features: Sequence[str]
    width: int
    by_row: bool
    groups: Array  # the columns or rows that are read

    def values(self, draws: Draws) -> Array:
        z = self._grouped(self.ruler.standardised(draws))
        return np.hstack([FEATURES[feature][0](z).mean(axis=2) for feature in self.features])

    def errors(self) -> Array:
        error = self._grouped(self.ruler.rounding / self.ruler.unit[None])[0].mean(axis=1)
        return np.concatenate([FEATURES[feature][1] * error for feature in self.features])

    def _grouped(self, z: Array) -> Array:
        table = z.reshape(len(z), -1, self.width)
        return (table if self.by_row else table.swapaxes(1, 2))[:, self.groups]


@record
@dataclass(frozen=True)
class Mixtures:
    """Weighted sums of standardised entries, which are numbered through all the parts."""

    rulers: Sequence[Ruler]
    entries: Array
    weights: Array  # one column for each sum

    def values(self, draws: Draws) -> Array:
        z = np.hstack([ruler.standardised(draws) for ruler in self.rulers])
        return z[:, self.entries] @ self.weights

    def errors(self) -> Array:
        error = np.concatenate([ruler.rounding / ruler.unit for ruler in self.rulers])
        return error[self.entries] @ np.abs(self.weights)


@record
@dataclass(frozen=True)
class Products:
    """Products of two columns, averaged over the rows of parts that stand side by side."""

    rulers: Sequence[Ruler]
    first: Array
    second: Array

    def values(self, draws: Draws) -> Array:
        z = self.table([ruler.standardised(draws) for ruler in self.rulers])
        return np.einsum("nri,nri->ni", z[..., self.first], z[..., self.second]) / z.shape[1]

    def errors(self) -> Array:
        error = self.table([r.rounding / r.unit[None] for r in self.rulers])[0].mean(axis=0)
        return CLIP * (error[self.first] + error[self.second])

    def table(self, parts: Sequence[Array]) -> Array:
        return np.dstack([z.reshape(len(z), self.rulers[0].shape[0], -1) for z in parts])


View: TypeAlias = Entries | Overshoot | Pooled | Mixtures | Products


@record
@dataclass(frozen=True)
class Shares:
    """The share of calls in which number `which[j]` of a view is below `thresholds[j]`."""

    part: str
    calls: int
    view: View
    which: Array
    thresholds: Array

    def read(self, outcome: Outcome) -> Array:
        return np.mean(self.view.values(outcome.parts)[:, self.which] < self.thresholds, axis=0)

    def subject(self, at: Index) -> str:
        """Empty if the number sums up many entries, and so would mean nothing to a student."""
        if not isinstance(self.view, Entries) or isinstance(self.view, MeanGap):
            return ""
        name = self.view.ruler.name(self.view.entries[self.which[at]])
        between_calls = isinstance(self.view, Gaps)
        return f"the change in {name} from one call to the next" if between_calls else name


@record
@dataclass(frozen=True)
class Portrait:
    """What the solution's draws of a part look like, for hints and pictures. It reads nothing."""

    part: str
    calls: int
    ruler: Ruler
    mean: Array  # this and the next two are flat, with one value for each entry
    sd: Array
    kurtosis: Array
    traits: dict[str, float]  # see hints/traits.py
    entries: Array
    quantiles: Array  # a row for each of `entries`, at the chances 0.5%, 1.5%, ..., 99.5%

    def read(self, outcome: Outcome) -> Array:
        return np.zeros(0)

    def subject(self, at: Index) -> str:
        return self.part


@record
@dataclass(frozen=True, kw_only=True)
class Mean(Value):
    """Catoni's mean of a part over many calls: draws beyond `reach` from `centre` count less."""

    centre: Array
    reach: float

    @property
    def calls(self) -> int:
        return self.samples

    def influence(self, draws: Draws) -> Array:
        u = (draws[self.part] - self.centre) / self.reach
        return np.asarray(np.mean(np.sign(u) * np.log1p(np.abs(u) + u**2 / 2), axis=0))

    def value(self, influence: Array) -> Array:
        """The one result that has this influence."""
        u = np.sign(influence) * (np.sqrt(2 * np.exp(np.abs(influence)) - 1) - 1)
        return np.asarray(self.centre + self.reach * u)

    def read(self, outcome: Outcome) -> Array:
        return self.value(self.influence(outcome.parts))
