"""General symptoms, recognised once for all exercises. Each returns a cause or None."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

import numpy as np

from .calls import Answers, Array, Rows, part_names, spell
from .cases import FRESH, Case, Check, Credit, Suite
from .probes import Strays, UnitShares, Value
from .trials import Trial, attempt, is_fatal, same_result


@dataclass(frozen=True)
class Cause:
    name: str
    hint: str


@dataclass(frozen=True)
class Evidence:
    suite: Suite
    trials: Sequence[Trial]
    failed: Sequence[Credit]
    answers: Answers

    @cached_property
    def wrong(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.wrong]

    @cached_property
    def first_failed(self) -> Credit | None:
        """The most basic aspect that some case fails."""
        return next((c for c in self.failed if any(t.fails(c) for t in self.trials)), None)

    @cached_property
    def telling(self) -> list[Trial]:
        """The trials that fail that aspect, or else those that changed an argument."""
        if credit := self.first_failed:
            return [trial for trial in self.trials if trial.fails(credit)]
        return [trial for trial in self.trials if trial.outcome.changed]

    @cached_property
    def smallest(self) -> Trial | None:
        return min(self.telling, key=lambda trial: trial.case.size, default=None)

    @property
    def may_rerun(self) -> bool:
        return self.suite.replay is not None and not any(t.trace.trouble for t in self.trials)

    def values(self, part: str) -> list[tuple[Check, Array]]:
        """Every direct check on a part, with the answer's reading."""
        return [
            (check, reading)
            for trial in self.trials
            for check, reading in zip(trial.case.checks, trial.trace.readings, strict=False)
            if isinstance(check.probe, Value) and check.probe.part == part
        ]

    @cached_property
    def wrong_values(self) -> list[str]:
        missed = (check.probe for trial in self.wrong for check, _ in trial.missed)
        return list(dict.fromkeys(probe.part for probe in missed if isinstance(probe, Value)))


def listed(words: Sequence[str]) -> str:
    *rest, last = words
    return f"{', '.join(rest)} and {last}" if rest else last


def stopped(e: Evidence) -> Cause | None:
    fault = e.trials[-1].outcome.fault
    if not fault or not is_fatal(e.trials[-1].outcome):
        return None
    return {
        "time": Cause("too slow", "A call did not finish. Does every loop move towards its end?"),
        "memory": Cause(
            "out of memory", "A call ran out of memory. How big is your largest array?"
        ),
        "crash": Cause("crash", "A call ended Python itself. Does it exit, or recurse for ever?"),
    }[fault.kind]


def no_result(e: Evidence) -> Cause | None:
    fault = e.smallest.outcome.fault if e.smallest else None
    if fault and fault.kind == "none":
        return Cause("missing return", "Nothing came back. Does every path end in a `return`?")
    if fault and fault.kind == "form":
        hint = f"The result should be `{spell(e.suite.returns)}`. What does your last line return?"
        return Cause("wrong form", hint)
    if fault and fault.kind == "import":
        hint = f"The package `{fault.origin}` is not installed here. Can NumPy do that step?"
        return Cause("missing package", hint)
    if fault and "positional argument" in fault.message and not fault.lines:
        call = f"{e.suite.name}({', '.join(e.suite.parameters)})"
        return Cause("wrong signature", f"It is called as `{call}`. Does your `def` line match?")
    return None


def wrong_order(e: Evidence) -> Cause | None:
    names = list(part_names(e.suite.returns))
    if not e.wrong or not 2 <= len(names) <= 4 or any(t.outcome.fault for t in e.trials):
        return None
    for order in list(permutations(names))[1:]:
        if _mended_by(e, lambda parts, to=order: dict(zip(to, parts.values(), strict=False))):  # type: ignore[misc]
            hint = f"The right parts came back in another order. Is it `{spell(e.suite.returns)}`?"
            return Cause("wrong order", hint)
    return None


def transposed(e: Evidence) -> Cause | None:
    if not e.wrong or any(trial.outcome.fault for trial in e.trials):
        return None
    for name in part_names(e.suite.returns):
        if _mended_by(e, lambda parts, n=name: {**parts, n: parts[n].T}):  # type: ignore[misc]
            return Cause("transposed", f"{name} is transposed. Which index comes first?")
    return None


def _mended_by(e: Evidence, mend: Callable[[dict[str, Array]], dict[str, Array]]) -> bool:
    mended = (Trial(t.case, replace(t.outcome, parts=mend(t.outcome.parts))) for t in e.trials)
    return not any(trial.wrong for trial in mended)


def seeded_inside(e: Evidence) -> Cause | None:
    if not e.may_rerun or all(credit.name != FRESH for credit in e.failed):
        return None
    if any(trial.outcome.used_rng for trial in e.trials):
        return None
    hint = (
        "You never draw from `rng`, and every call gives the same result. Is a seed fixed inside "
        "the function, or has something that is not random taken the place of a draw?"
    )
    return Cause("unused rng", hint)


def shared_noise(e: Evidence) -> Cause | None:
    """Runs of any sampler with independent rows agree with each other, however wrong its law is."""
    tall = sorted((t.case for t in e.wrong if _rows(t.case) >= 2000), key=_rows, reverse=True)
    if not e.may_rerun or not any(_is_erratic(e, case) for case in tall[:2]):
        return None
    hint = (
        "Two calls differ far more than so many independent rows would. "
        "Does every row, and every unit in it, get a random number of its own?"
    )
    return Cause("shared noise", hint)


def _is_erratic(e: Evidence, case: Case, runs: int = 8) -> bool:
    # Fewer rows, so that all the runs together cost one call.
    args = [replace(a, times=-(-a.times // runs)) if isinstance(a, Rows) else a for a in case.args]
    checks = [c for c in case.checks if c.random and isinstance(c.probe, Value | UnitShares)]
    readings = []
    for run in range(runs):
        outcome = e.answers.call(e.suite.call(replace(case, args=args, seed=case.seed + run)))
        try:
            readings.append([check.probe.read(outcome) for check in checks])
        except (KeyError, ValueError, IndexError):  # no result, or one of another shape
            return False
    for check, seen in zip(checks, zip(*readings, strict=True), strict=True):
        alike = len({reading.shape for reading in seen}) == 1
        if not alike or np.abs(seen).max() > max(1, 2 * np.abs(check.expected).max()):
            continue  # out of range, so the bound on its noise does not hold
        if np.ptp(seen, axis=0).max() > 1.25 * check.noise * runs**0.5:
            return True
    return False


def _rows(case: Case) -> int:
    return max((len(a) for a in case.args if isinstance(a, Rows)), default=0)


def ignores_k(e: Evidence) -> Cause | None:
    if not e.may_rerun or "k" not in e.suite.parameters or not e.wrong:
        return None
    at = e.suite.parameters.index("k")
    trial = max(e.wrong, key=lambda t: _rows(t.case))
    args = list(trial.case.args)
    args[at] += 1
    longer = attempt(e.suite, replace(trial.case, args=args), e.answers)
    if _rows(trial.case) and trial.outcome.used_rng and same_result(trial.outcome, longer.outcome):
        hint = "Your result is the same for every k. Where does the second step start from?"
        return Cause("ignores k", hint)
    return None


_ERRORS = {
    "AxisError|tuple index out of range|too many indices": Cause(
        "axis assumed", "That line uses an axis which this input lacks. What shapes can it have?"
    ),
    "could not be broadcast|mismatch in its core dimension|not aligned|non-broadcastable": Cause(
        "shapes do not fit",
        "Two arrays on that line do not line up. What does each axis of each one stand for? "
        "Equal sizes can hide this, so try it with a different size for every axis.",
    ),
    "truth value of an array|only .*arrays can be converted": Cause(
        "array for a number",
        "That line treats a whole array as one number. Which NumPy function acts entry by entry?",
    ),
    "NameError|UnboundLocalError": Cause(
        "unknown name",
        "A name on that line has no value. Is it misspelt, or set in a cell that has not run?",
    ),
    "Generator' object has no attribute": Cause(
        "old random interface",
        "`rng` is a NumPy Generator, whose methods are not named as in `np.random`. "
        "What does `dir(rng)` offer?",
    ),
    "OverflowError|math domain error|ZeroDivisionError": Cause(
        "not finite", "A number on that line goes out of range. How large or small can it get?"
    ),
    "NotImplementedError": Cause(
        "stub left in", "The placeholder `raise` is still reached. Does every path return first?"
    ),
}


def common_error(e: Evidence) -> Cause | None:
    fault = e.smallest.outcome.fault if e.smallest else None
    found = (cause for text, cause in _ERRORS.items() if fault and re.search(text, fault.message))
    return next(found, None)


def wrong_shape(e: Evidence) -> Cause | None:
    if not e.smallest or not e.smallest.misshapen:
        return None
    name, shape = next(iter(e.smallest.misshapen.items()))
    extra = len(shape) - len(e.smallest.case.shapes[name])
    if extra > 0:
        question = "has an axis too many. Which one should a sum or a mean have removed?"
    elif extra < 0:
        question = "has lost an axis. Does a sum, a mean or a squeeze act on more than you meant?"
    else:
        question = "has the wrong shape. What does each of its axes stand for?"
    return Cause("wrong shape", f"{name} {question}")


def not_finite(e: Evidence) -> Cause | None:
    missed = e.smallest.missed if e.smallest else []
    if not any((~np.isfinite(reading) & check.misses(reading)).any() for check, reading in missed):
        return None
    hint = (
        "Your result holds NaN or infinity where a number belongs. "
        "Which step can overflow, divide by zero or take the log of zero?"
    )
    return Cause("not finite", hint)


def not_samples(e: Evidence) -> Cause | None:
    for check, _ in e.smallest.missed if e.smallest else []:
        if isinstance(check.probe, Strays):
            hint = f"{check.probe.part} holds values that no unit can take. Is each one a sample?"
            return Cause("not samples", hint)
    return None


def constant_factor(e: Evidence) -> Cause | None:
    factors = {part: _factor(e.values(part)) for part in e.wrong_values}
    found = {part: factor for part, factor in factors.items() if factor}
    if not found:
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


def _factor(values: list[tuple[Check, Array]]) -> float | None:
    usable = [(c, r) for c, r in values if np.isfinite(r).all() and np.isfinite(c.expected).all()]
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
    for part in e.wrong_values:
        values = e.values(part)
        sharpest, reading = min(values, key=lambda pair: np.max(pair[0].high - pair[0].low))
        offset = float(np.mean(reading - sharpest.expected))
        if len(values) > 2 and not any(c.misses(r - offset).any() for c, r in values):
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


def changes_arguments(e: Evidence) -> Cause | None:
    changed = sorted({at for trial in e.trials for at in trial.outcome.changed})
    if not changed:
        return None
    names = listed([f"`{name}`" for at, name in enumerate(e.suite.parameters) if at in changed])
    hint = f"The call changed {names}. Which line writes into it, as `+=` or `x[i] = ...` does?"
    return Cause("changes its arguments", hint)


BEFORE_MISTAKES = (stopped, no_result, wrong_order, transposed, shared_noise, ignores_k)
AFTER_MISTAKES = (
    common_error,
    wrong_shape,
    not_samples,
    constant_factor,
    nearly_right,
    constant_offset,
    not_finite,
    seeded_inside,
    changes_arguments,
)
