"""Symptoms in how a result's numbers stand to the right ones."""

from collections.abc import Callable
from itertools import product

import numpy as np

from ..calls import Array, Rows
from ..cases import Case, Check
from ..probes import Value
from .evidence import Cause, Evidence, listed

Readings = list[tuple[Check, Array, Case]]

# What turns the answer's value into the right one, and what that makes the answer's value.
_RELATIONS: list[tuple[Callable[[Array], Array], str]] = [
    (np.log, "exp of"),
    (np.exp, "the log of"),
    (lambda x: 1 - x, "one minus"),
    (np.reciprocal, "one over"),
    (np.sqrt, "the square of"),
    (np.square, "the square root of"),
    (np.flip, "the reverse of"),
]


def _wrong_parts(e: Evidence) -> dict[str, Readings]:
    """For each part that is wrong in the first failed aspect, all its readings there."""
    parts: dict[str, Readings] = {}
    for trial in e.basic:
        for check, reading in zip(trial.case.checks, trial.trace.readings, strict=False):
            if isinstance(check.probe, Value):
                parts.setdefault(check.probe.part, []).append((check, reading, trial.case))
    return {p: found for p, found in parts.items() if any(c.misses(r).any() for c, r, _ in found)}


def constant_factor(e: Evidence) -> Cause | None:
    factors = {part: _factor(values) for part, values in _wrong_parts(e).items()}
    found = {part: factor for part, factor in factors.items() if factor}
    # Among a sampler's wrong parts, one noisy part can fit a factor by chance.
    if not found or (e.suite.replay and len(found) < len(factors)):
        return None
    factor = next(iter(found.values()))
    parts = [part for part in found if abs(found[part] / factor - 1) < 0.05]
    whole = len(parts) == len(e.trials[0].case.shapes)
    subject = "Your result" if whole else listed(parts)
    verb = "is" if whole or len(parts) == 1 else "are"
    if abs(factor + 1) < 0.02:
        hint = f"{subject} {verb} right but for the sign. Which sign does the exercise ask for?"
        return Cause("flipped sign", hint)
    hint = (
        f"{subject} {verb} always {factor:.3g} times the right value. Where could that come from?"
    )
    return Cause("constant factor", hint)


def _factor(values: Readings) -> float | None:
    usable = [
        (c, r) for c, r, _ in values if np.isfinite(r).all() and np.isfinite(c.expected).all()
    ]
    if len(usable) < max(2, len(values) / 2):
        return None
    # Weighing by precision keeps one huge or noisy case from deciding the fit.
    weights = [1 / (np.max(c.high - c.low) + 1e-150) for c, _ in usable]
    yours = np.concatenate([w * r.ravel() for w, (_, r) in zip(weights, usable, strict=True)])
    right = np.concatenate(
        [w * c.expected.ravel() for w, (c, _) in zip(weights, usable, strict=True)]
    )
    factor = float(yours @ right / (right @ right))
    if not np.isfinite(factor) or abs(factor) < 1e-3 or abs(factor - 1) < 1e-3:
        return None
    # The fitted factor carries the noise of all entries into those that have little of their own.
    off = (
        c.misses(r / factor) & (np.abs(r / factor - c.expected) > c.noise / 2) for c, r in usable
    )
    return None if any(entries.any() for entries in off) else factor


def constant_offset(e: Evidence) -> Cause | None:
    for part, values in _wrong_parts(e).items():
        sharpest, reading, _ = min(values, key=lambda x: np.max(x[0].high - x[0].low))
        offset = float(np.mean(reading - sharpest.expected))
        if len(values) > 2 and not any(c.misses(r - offset).any() for c, r, _ in values):
            way = "high" if offset > 0 else "low"
            hint = f"{part} is always {abs(offset):.3g} too {way}. Which term could do that?"
            return Cause("constant offset", hint)
    return None


def nearly_right(e: Evidence) -> Cause | None:
    missed = [pair for trial in e.telling for pair in trial.missed]
    if not missed or any(check.random or not isinstance(check.probe, Value) for check, _ in missed):
        return None
    if not all(np.allclose(reading, check.expected, 1e-3, 1e-4) for check, reading in missed):
        return None
    hint = (
        "Your numbers are close, but further off than rounding in float64 explains. "
        "Do you add a small constant, clip, round, or use float32?"
    )
    return Cause("nearly right", hint)


def not_finite(e: Evidence) -> Cause | None:
    missed = e.smallest.missed if e.smallest else []
    if not any((~np.isfinite(reading) & check.misses(reading)).any() for check, reading in missed):
        return None
    hint = (
        "Your result holds NaN or infinity where a number belongs. "
        "Which step can overflow, divide by zero or take the log of zero?"
    )
    return Cause("not finite", hint)


def size_factor(e: Evidence) -> Cause | None:
    """A sum for a mean, or the other way round."""
    for (part, values), (at, name) in product(
        _wrong_parts(e).items(), enumerate(e.suite.parameters)
    ):
        shapes = [_shape(case.args[at]) for _, _, case in values]
        for axis, power in product(range(min(2, *map(len, shapes))), (1, -1)):
            sizes = [float(shape[axis] or 1) ** power for shape in shapes]
            if not any(c.misses(r / n).any() for (c, r, _), n in zip(values, sizes, strict=True)):
                count = ("rows", "columns")[axis] if len(shapes[0]) > 1 else "entries"
                hint = (
                    f"{part} is too {'large' if power > 0 else 'small'} by a factor of the number "
                    f"of {count} of `{name}`. Where does a sum belong, and where a mean?"
                )
                return Cause("sum for mean" if power > 0 else "mean for sum", hint)
    return None


def _shape(arg: object) -> tuple[int, ...]:
    return (
        (len(arg), *arg.distinct.shape[1:]) if isinstance(arg, Rows) else getattr(arg, "shape", ())
    )


def related_value(e: Evidence) -> Cause | None:
    for (part, values), (undo, words) in product(_wrong_parts(e).items(), _RELATIONS):
        if len(values) > 2 and not any(c.misses(undo(r)).any() for c, r, _ in values):
            hint = f"Your {part} is {words} the right one. Which step is missing, or too many?"
            return Cause(f"{words} the answer", hint)
    return None


def wrong_diagonal(e: Evidence) -> Cause | None:
    for part, values in _wrong_parts(e).items():
        misses = [check.misses(reading) for check, reading, _ in values]
        if not all(m.ndim == 2 and len(m) == len(m.T) for m in misses) or max(map(len, misses)) < 3:
            continue
        if all(m.sum() == np.trace(m) for m in misses):
            hint = f"Only the diagonal of {part} is wrong. What does the exercise say of it?"
            return Cause("wrong diagonal", hint)
    return None
