"""An answer that is right as far as float32 can be loses points for its precision alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .calls import Rows
from .cases import Case, Check, Credit
from .hints import Cause
from .trials import Trial

PRECISION = "precision"
COST = 1 / 8
"""The share of an exercise's points."""
FLOAT32 = Cause(
    "float32",
    "Your result is right, but only to the seven digits of float32. "
    "Where do the numbers lose their float64 type?",
)


def with_room_for_rounding(trials: Sequence[Trial], credits: Sequence[Credit]) -> list[Trial]:
    """The same trials with float32's tolerances, or none if rounding is not what went wrong.

    A later aspect may be about accuracy itself, so there it takes results that are float32.
    """
    basic = next((c for c in credits if any(c.name in t.case.aspects for t in trials)), None)
    if not basic or not any(not check.random for trial in trials for check, _ in trial.missed):
        return []
    if not (is_float32(trials) or any(trial.fails(basic) for trial in trials)):
        return []
    rough = []
    for trial in trials:
        rough.append(replace(trial, case=_loosened(trial.case)) if trial.missed else trial)
        if rough[-1].fails(basic):
            return []
    return rough


def is_float32(trials: Sequence[Trial]) -> bool:
    parts = (part for trial in trials for part in trial.outcome.parts.values())
    with np.errstate(all="ignore"):
        return all(np.array_equal(x, x.astype(np.float32), equal_nan=True) for x in parts)


def _loosened(case: Case) -> Case:
    given = (a.distinct if isinstance(a, Rows) else a for a in case.args)
    scale = max((_size(a) for a in given if isinstance(a, np.ndarray | float)), default=0.0)

    def loose(check: Check) -> Check:
        # Rounding an argument moves the result too, by more if the argument is large.
        size = _size(check.expected)
        slack = 0 if check.random else 1e-6 + 1e-4 * size + 1e-6 * scale * min(1, size + 0.1)
        return replace(check, low=check.low - slack, high=check.high + slack)

    return replace(case, checks=[loose(check) for check in case.checks])


def _size(values: object) -> float:
    array = np.abs(np.asarray(values, float))
    return float(np.max(array, where=np.isfinite(array), initial=0))
