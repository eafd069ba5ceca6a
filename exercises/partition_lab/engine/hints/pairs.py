"""Match an answer with two known mistakes made at once.

There are too many such pairs to save their traces, so each is saved as a sketch: a few weighted
sums of how far its readings lie from the right ones, on a few cases.
"""

from collections.abc import Sequence

import numpy as np

from ..calls import Array
from ..cases import Case, KnownMistake, Suite, Trace
from ..trials import Trial
from .evidence import Cause

SHARE = 0.05
"""The unit for a reading that is exact only when it is right, as the share of stray values is."""


def is_random(case: Case) -> bool:
    return any(check.random for check in case.checks)


def sketch(case: Case, trace: Trace) -> Array:
    """All NaN if there is an error or an overflow."""
    sums = 6 if is_random(case) else 2
    if trace.trouble:
        return np.full(sums, np.nan)
    errors = []
    for check, reading in zip(case.checks, trace.readings, strict=True):
        unit = check.noise or (SHARE if is_random(case) else check.high - check.low)
        errors.append(
            np.ravel(np.where(reading == check.expected, 0, (reading - check.expected) / unit))
        )
    error = np.concatenate(errors)
    # Weights with no pattern, which are the same with every version of NumPy.
    weights = np.cos(np.outer(np.arange(1, sums + 1), np.arange(1, len(error) + 1) ** 2 + 0.5))
    found = weights @ error / len(error) ** 0.5
    return found if np.isfinite(found).all() else np.full(sums, np.nan)


def size(sketches: Array) -> Array:
    return np.sqrt(np.mean(sketches**2, axis=-1))


def gaps(case: Case, noise: float, yours: Array, theirs: Array) -> Array:
    """The distances between sketches, where 1 is the most that noise or rounding explains."""
    # A sum for a mean scales the noise along with the values.
    slack = noise + (0.03 if is_random(case) else 2e-6) * size(theirs)
    lost = np.isnan(yours[..., 0]) & np.isnan(theirs[..., 0])
    return np.where(lost, 0, np.nan_to_num(size(yours - theirs) / slack, nan=np.inf))


def fitting(
    suite: Suite, trials: Sequence[Trial], alone: KnownMistake | None
) -> list[KnownMistake]:
    """The mistakes that are in every pair that fits the answer, unless `alone` is enough."""
    pairs = suite.pairs
    if not pairs or len(trials) < len(suite.cases):
        return []
    if any(trials[at].trace.trouble for at in pairs.cases):
        return []

    def gaps_to(sketches: Sequence[Array]) -> Array:
        rows = zip((trials[at] for at in pairs.cases), pairs.noise, sketches, strict=True)
        return np.array([gaps(t.case, noise, sketch(t.case, t.trace), x) for t, noise, x in rows])

    own = [sketch(suite.cases[at], alone.traces[at]) for at in pairs.cases] if alone else []
    apart = gaps_to(pairs.sketches)
    if not np.any(apart.max(axis=0) <= 1) or (own and gaps_to(own).max() <= 2):
        return []
    misfit = np.mean(np.minimum(apart, 10) ** 2, axis=0)
    rivals = sorted(np.flatnonzero(misfit <= 2 * misfit.min() + 0.3), key=lambda at: misfit[at])
    named = [[suite.mistakes[at] for at in pairs.members[rival]] for rival in rivals]
    return [m for m in named[0] if all(m.name in (a.name, b.name) for a, b in named)]


def both(first: KnownMistake, second: KnownMistake) -> Cause:
    hint = (
        "Your results fit two slips at once. Each alone would get this hint. "
        f"(1) {first.hint} (2) {second.hint}"
    )
    return Cause(f"{first.name} + {second.name}", hint)


def one_of_two(mistake: KnownMistake) -> Cause:
    hint = f"More than one thing is off. One of them alone would get this hint: {mistake.hint}"
    return Cause(mistake.name, hint)
