"""A glance at a costly random case: a quarter of its draws, held against narrower intervals.

A result that fits so well would hardly fail the whole case, which is then left out. A glance never
fails an answer, so it adds nothing to the chance that a correct one fails.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .calls import Rows
from .probes import Agreement, PeakMemory, Ties, Value
from .sampled import Portrait, Shares

if TYPE_CHECKING:
    from .cases import Case, Check

PARTS = 4
NARROWING = 0.7
"""A whole interval reaches 7.9 standard errors each way, so this is 2.8 of a glance's."""
TALL = 3_000


def glance_at(case: "Case") -> "Case | None":
    """None if the case is cheap, or what it checks depends on its height."""
    args, heights, halves = list(case.args), {}, {}
    for at, rows in enumerate(() if case.repeats else case.args):
        if isinstance(rows, Rows) and len(rows) >= TALL and rows.times >= 10 * PARTS:
            args[at] = short = Rows(rows.distinct, rows.times // (2 * PARTS) * 2)
            heights[len(rows)] = len(short)
            halves[rows.times // 2 * len(rows.distinct)] = len(short) // 2
    if not (heights or case.repeats) or not any(check.random for check in case.checks):
        return None
    checks = [_narrowed(check, halves) for check in case.checks]
    if not all(_holds_at(check, heights) for check in checks):
        return None
    shapes = {part: [heights.get(n, n) for n in shape] for part, shape in case.shapes.items()}
    return replace(case, args=args, shapes={**shapes}, checks=checks)


def _holds_at(check: "Check", heights: dict[int, int]) -> bool:
    lag = getattr(check.probe, "lag", 0)
    fits = all(n not in check.expected.shape and 2 * lag <= short for n, short in heights.items())
    return fits and not isinstance(check.probe, PeakMemory)


def _narrowed(check: "Check", halves: dict[int, int]) -> "Check":
    probe: Any = check.probe
    if isinstance(probe, Shares | Portrait):
        probe = replace(probe, calls=probe.calls // PARTS)
    elif isinstance(probe, Value):
        probe = replace(probe, samples=probe.samples // PARTS)
    elif isinstance(probe, Agreement | Ties):
        probe = replace(probe, lag=halves.get(probe.lag, probe.lag))
    if not check.random:
        return replace(check, probe=probe)
    # One reach for both ends, or a rare state that never came up would be a miss.
    reach = NARROWING * np.maximum(check.high - check.expected, check.expected - check.low)
    low = np.maximum(check.low, check.expected - reach)
    high = np.minimum(check.high, check.expected + reach)
    return replace(check, probe=probe, low=low, high=high, noise=check.noise * PARTS**0.5)
