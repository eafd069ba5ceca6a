"""What a failing sampler drew, beside what it should have drawn: the numbers of a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .calls import Array
from .cases import Check
from .probes import Agreement, SharesBelow, StateShares, Strays, Ties, UnitShares, Value, entry
from .sampled import Portrait, Shares, flat
from .trials import Trial

MOST_BARS = 16
MOST_BINS = 20


@dataclass(frozen=True)
class Comparison:
    title: str
    labels: Sequence[str]
    right: Array
    yours: Array
    places: Array | None = None  # on a number line, if these are points of a curve

    def in_words(self) -> str:
        at = int(np.argmax(np.abs(self.yours - self.right)))
        return (
            f"{self.title}: yours beside the right one. They differ most at {self.labels[at]}, "
            f"where yours is {self.yours[at]:.2g} and should be {self.right[at]:.2g}."
        )


def compare(trial: Trial) -> Comparison | None:
    """The most telling view in which the two differ. None if no sampling is at fault."""
    missed = [(c, reading) for c, reading in trial.missed if np.isfinite(reading).all()]
    if marginal := _marginal(trial, {check.probe.part for check, _ in missed}):
        return marginal
    for kind, view in (
        (Strays, _strays),  # first, because shares of what are no samples would mislead
        (StateShares, _states),
        (UnitShares, _units),
        (SharesBelow, _shares_below),
        (Shares, _shares_of_view),
        (Agreement | Ties, _pairs),
        (Value, _means),
    ):
        failed = [(c, x) for c, x in missed if isinstance(c.probe, kind)]
        views = [view(c, *_sides(c, x)) for c, x in failed if c.random or kind is Strays]
        if views:
            return max(views, key=lambda one: one.places is not None)  # a curve says more
    return None


def _sides(check: Check, reading: Array) -> tuple[Array, Array, tuple[int, ...]]:
    """The right reading, the answer's, and the place of the worst miss."""
    right = np.broadcast_to(check.expected, reading.shape)
    gaps = np.where(check.misses(reading), np.abs(reading - right), -1)
    return right, reading, tuple(map(int, np.unravel_index(np.argmax(gaps), gaps.shape)))


def _bars(title: str, labels: Sequence[str], right: Array, yours: Array) -> Comparison:
    kept = np.sort(np.argsort(-np.abs(yours - right), kind="stable")[:MOST_BARS])
    title += f" (the {MOST_BARS} that differ most)" if len(labels) > MOST_BARS else ""
    return Comparison(title, [labels[at] for at in kept], right[kept], yours[kept])


def _start(group: int, groups: int) -> str:
    return f", from row {group}" if groups > 1 else ""


def _states(check: Check, right: Array, yours: Array, at: tuple[int, ...]) -> Comparison:
    units = right.shape[1].bit_length() - 1
    labels = [format(state, f"0{units}b") for state in range(2**units)]
    title = f"How often {check.probe.part} is each state{_start(at[0], len(right))}"
    return _bars(title, labels, right[at[0]], yours[at[0]])


def _units(check: Check, right: Array, yours: Array, at: tuple[int, ...]) -> Comparison:
    labels = [f"unit {unit}" for unit in range(right.shape[1])]
    title = f"How often each unit of {check.probe.part} is on{_start(at[0], len(right))}"
    return _bars(title, labels, right[at[0]], yours[at[0]])


def _pairs(check: Check, right: Array, yours: Array, _: tuple[int, ...]) -> Comparison:
    title = f"How often two draws in {check.probe.part} are equal"
    return _bars(title, ["equal", "different"], np.r_[right, 1 - right], np.r_[yours, 1 - yours])


def _strays(check: Check, right: Array, yours: Array, _: tuple[int, ...]) -> Comparison:
    assert isinstance(probe := check.probe, Strays)
    labels = ["other values", " or ".join(f"{value:g}" for value in probe.allowed)]
    title = f"How often an entry of {probe.part} is {labels[1]}"
    return _bars(title, labels, np.r_[right, 1 - right], np.r_[yours, 1 - yours])


def _means(check: Check, right: Array, yours: Array, _: tuple[int, ...]) -> Comparison:
    labels = [entry("", at) or check.probe.part for at in np.ndindex(right.shape)]
    return _bars(f"The mean of {check.probe.part}", labels, right.ravel(), yours.ravel())


def _shares_below(check: Check, right: Array, yours: Array, at: tuple[int, ...]) -> Comparison:
    assert isinstance(probe := check.probe, SharesBelow)
    column: tuple[Any, ...] = (slice(None), *at[1:])
    name = f"column {at[1]} of {probe.part}" if len(at) > 1 else probe.part
    thresholds = probe.thresholds[column[: probe.thresholds.ndim]]
    return _below(name, thresholds, right[column], yours[column])


def _shares_of_view(check: Check, right: Array, yours: Array, at: tuple[int, ...]) -> Comparison:
    assert isinstance(probe := check.probe, Shares)
    same = probe.which == probe.which[at]
    name = probe.subject(at) or f"a summary of {probe.part or 'the result'}"
    return _below(name, probe.thresholds[same], right[same], yours[same])


def _below(name: str, thresholds: Array, right: Array, yours: Array) -> Comparison:
    """Two distribution functions, without the far ends at which both are 0 or both are 1."""
    thresholds, order = np.unique(thresholds, return_index=True)
    right, yours = right[order], yours[order]
    inside = np.flatnonzero((np.maximum(right, yours) > 1e-3) & (np.minimum(right, yours) < 0.999))
    kept = slice(max(0, inside[0] - 1), inside[-1] + 2) if inside.size else slice(None)
    x = thresholds[kept]
    title, labels = f"How often {name} is below each value", [f"{t:.3g}" for t in x]
    return Comparison(title, labels, right[kept], yours[kept], x if len(x) > 4 else None)


def _marginal(trial: Trial, parts: set[str]) -> Comparison | None:
    """The law of the entry that is most clearly wrong on its own, if any is."""
    found = []
    for right in (check.probe for check in trial.case.checks):
        if isinstance(right, Portrait) and right.part in parts:
            for at, quantiles in zip(right.entries, right.quantiles, strict=True):
                draws = flat(trial.outcome.parts[right.part])[:, at]
                cuts = np.r_[quantiles - right.ruler.rounding, quantiles + right.ruler.rounding]
                gap = np.abs(_share_up_to(cuts, draws) - _share_up_to(cuts, quantiles)).max()
                # By chance alone, two samples of this size are that far apart once in 4,000.
                if gap > 0.01 + 3 / len(draws) ** 0.5 and np.isfinite([*draws, *quantiles]).all():
                    found.append((gap, right.ruler.name(at), quantiles, draws))
    return _histogram(*max(found, key=lambda one: one[0])[1:]) if found else None


def _share_up_to(cuts: Array, values: Array) -> Array:
    return np.searchsorted(np.sort(values), cuts, side="right") / len(values)


def _histogram(name: str, quantiles: Array, draws: Array) -> Comparison:
    both = quantiles.round(6), draws.round(6)
    values = np.unique(np.concatenate(both))
    if len(values) <= MOST_BARS:
        right, yours = (np.mean(x[:, None] == values, axis=0) for x in both)
        return _bars(f"How often {name} has each value", [f"{x:.3g}" for x in values], right, yours)
    ends = np.quantile(draws, [0.02, 0.98]), quantiles[[1, -2]]  # a heavy tail would squash it all
    low, high = np.min(ends), np.max(ends)
    margin = (high - low) / 8 or 1.0
    bins = min(MOST_BINS, round(1.5 * len(draws) ** (1 / 3)))  # with more, chance makes humps
    edges = np.linspace(low - margin, high + margin, bins + 1)
    right = np.diff(np.interp(edges, quantiles, (np.arange(len(quantiles)) + 0.5) / len(quantiles)))
    middles = (edges[1:] + edges[:-1]) / 2
    title = f"How often {name} falls near each value"
    labels = [f"{x:.3g}" for x in middles]
    return Comparison(title, labels, right, np.diff(_share_up_to(edges, draws)), middles)
