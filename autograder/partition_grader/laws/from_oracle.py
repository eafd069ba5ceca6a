"""A law that is known only by sampling a right answer. See docs/contributing/sampled.md."""

import hashlib
import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from partition_grader.bounds import catoni, hoeffding, second_count
from partition_grader.laws.views import ROUGH, portrait, ruler, views
from partition_lab.engine.calls import Array, Call, Outcome, Rng
from partition_lab.engine.cases import Check
from partition_lab.engine.codec import encode
from partition_lab.engine.repeats import in_batches
from partition_lab.engine.sampled import Draws, Gaps, Mean, Ruler, Shares, View

LEAST_CALLS, MOST_CALLS = 250, 50_000
MOST_NUMBERS = 4000
"""In one result."""
_NUMBERS_A_CASE = 300_000
_ROUGHLY = 0.35  # of the share below a median: about one standard deviation


class Unfit(ValueError):
    """A case on which no law can be sampled."""


@dataclass(frozen=True)
class Sampled:
    """As a spec's `law`: the answer, like the oracle, is called up to `calls` times a case.

    With `mean_only`, an answer needs only the oracle's expected value, and may spread up to
    `most_spread` times as widely as the oracle's widest entry.
    """

    calls: int = 2000
    mean_only: bool = False
    most_spread: float = 3.0

    def __post_init__(self) -> None:
        if not LEAST_CALLS <= self.calls <= MOST_CALLS:
            raise ValueError(f"A sampled law needs from {LEAST_CALLS} to {MOST_CALLS:,} calls.")

    def checks(self, oracle: Callable[[Call], Outcome], call: Call) -> list[Check]:
        """The pilot's draws choose what is read. Others, independent of them, say what is right."""
        size = sum(values.size for values in oracle(call).parts.values())
        if not 0 < size <= MOST_NUMBERS:
            raise Unfit(f"The result has {size:,} numbers. It needs from 1 to {MOST_NUMBERS:,}.")
        calls = min(self.calls, max(LEAST_CALLS, _NUMBERS_A_CASE // size))
        pilot = _draw(oracle, call, b"pilot", max(LEAST_CALLS // 2, calls // 8))
        draws = _draw(oracle, call, b"law", calls)
        rulers = [ruler(part, values) for part, values in pilot.items() if values.size]
        if self.mean_only:
            widest = max(_widest(r, pilot) for r in rulers)
            return [_mean(r, pilot, draws, self.most_spread * widest) for r in rulers]
        args = [a for a in call.args if not isinstance(a, Rng)]
        checks = [
            _shares(part, label, view, chances, pilot, draws)
            for part, label, view, chances in views(rulers, pilot, args)
        ]
        return [*checks, *(portrait(r, draws, call.args) for r in rulers)]


def _draw(oracle: Callable[[Call], Outcome], call: Call, purpose: bytes, calls: int) -> Draws:
    # Hashed, so that no seed which an answer is given draws the same numbers.
    seed = int.from_bytes(hashlib.sha256(purpose + encode(call.seed)).digest()[:8])
    outcome = in_batches(oracle, replace(call, seed=seed, repeats=calls))
    if outcome.fault:
        raise Unfit(f"The solution fails on some draws. {outcome.fault.message}")
    for part, values in outcome.parts.items():
        if not np.isfinite(values).all() or np.abs(values).max(initial=0) > 1e30:
            raise Unfit(f"The solution's {part} overflows or is NaN. Make the case milder.")
    return outcome.parts


def _shares(
    part: str, label: str, view: View, chances: Sequence[float], pilot: Draws, draws: Draws
) -> Check:
    errors, values = view.errors(), view.values(draws)
    cuts = [
        (at, threshold)
        for at, column in enumerate(np.sort(view.values(pilot).T).tolist())
        for threshold in _thresholds(column, float(errors[at]), chances)
    ]
    which, thresholds = map(np.array, zip(*cuts, strict=True))
    # Whatever rounding does, an answer's count lies between those at these two thresholds.
    read, slack = values[:, which], errors[which]
    fewest, most = (np.sum(read < t, axis=0) for t in (thresholds - slack, thresholds + slack))
    probe = Shares(part, len(next(iter(draws.values()))), view, which, thresholds)
    return _check(probe, fewest, most, len(values), label)


def _check(probe: Shares, fewest: Array, most: Array, n: int, label: str) -> Check:
    low, high = n - second_count(n - fewest, n), second_count(most, n)
    expected, noise = (fewest + most) / (2 * n), math.sqrt(2) * hoeffding(n)
    low, high = (low - 0.5) / n, (high + 0.5) / n
    if label == ROUGH:
        low, high = np.minimum(low, expected - _ROUGHLY), np.maximum(high, expected + _ROUGHLY)
    return Check(probe, expected, low, high, noise, label)


def _thresholds(column: list[float], error: float, chances: Sequence[float]) -> Iterator[float]:
    """At quantiles of a sorted column. An atom gets one on each side, clear of any rounding."""
    gap = 2.5 * error + 1e-9
    for value in dict.fromkeys(column[round(p * (len(column) - 1))] for p in chances):
        nearby = bisect_left(column, value + gap) - bisect_left(column, value - gap)
        is_atom = nearby > max(2, len(column) / 50)
        if is_atom or value == column[0]:
            yield value - gap
        if is_atom or value != column[0]:
            yield value + gap


def coarser(checks: Sequence[Check], times: int) -> Iterator[Check]:
    """Checks that take a fraction of the calls. They screen out answers that are far off."""
    for check in checks:
        probe, mean = check.probe, check.expected
        if isinstance(probe, Shares):
            calls = probe.calls // times
            n = calls // 2 if isinstance(probe.view, Gaps) else calls
            counts = np.floor(mean * n).astype(int), np.ceil(mean * n).astype(int)
            yield _check(replace(probe, calls=calls), *counts, n, check.label)
        elif isinstance(probe, Mean):
            low, high = (mean + times**0.5 * (end - mean) for end in (check.low, check.high))
            yield Check(replace(probe, samples=probe.calls // times), mean, low, high)


def _widest(ruler: Ruler, pilot: Draws) -> float:
    return max(float(pilot[ruler.part].std(axis=0).max()), ruler.rounding)


def _mean(ruler: Ruler, pilot: Draws, draws: Draws, spread: float) -> Check:
    calls = len(draws[ruler.part])
    reach, margin = catoni(spread, calls)
    margin += ruler.rounding / reach
    probe = Mean(ruler.part, calls, centre=np.asarray(pilot[ruler.part].mean(axis=0)), reach=reach)
    influence = probe.influence(draws)
    expected, low, high = (probe.value(influence + shift) for shift in (0, -margin, margin))
    return Check(probe, expected, low, high, margin * reach)
