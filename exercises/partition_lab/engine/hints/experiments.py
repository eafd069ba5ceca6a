"""Symptoms that show when the answer is called again, with something changed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..calls import Rows
from ..cases import FRESH, Case
from ..probes import Link, UnitShares, Value
from ..trials import Trial, is_fatal, same_result
from .evidence import Cause, Evidence, height

CHEAP_ROWS = 4000
"""Experiments that take many calls keep to cases this short, so that a loop is not kept waiting."""

# A change of one argument, and what the answer must do with it if that change mends the result.
_REAL_CHANGES: list[tuple[Callable[[Any], Any], str]] = [
    (lambda x: -x, "had the opposite sign"),
    (lambda x: x / 2, "were twice as large"),
    (lambda x: x * 2, "were half as large"),
    (np.log, "went through exp first"),
    (np.exp, "went through log first"),
    (lambda x: x[::-1] if np.ndim(x) else x, "were in reverse order"),
]
_COUNT_CHANGES: list[tuple[Callable[[Any], Any], str]] = [(lambda n: n + 1, "were one less")]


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
    tall = sorted((t.case for t in e.wrong if height(t.case) >= 2000), key=height, reverse=True)
    return _erratic(e, tall[:2])


def shared_draws(e: Evidence) -> Cause | None:
    """The same, for an answer that is told how many draws to make."""
    sampled = (t.case for t in e.wrong if any(check.random for check in t.case.checks))
    sharpest = sorted(sampled, key=lambda case: min(c.noise for c in case.checks if c.random))
    return _erratic(e, [case for case in sharpest[:1] if not height(case)])


def _erratic(e: Evidence, cases: list[Case]) -> Cause | None:
    if not e.may_rerun or not any(_is_erratic(e, case) for case in cases):
        return None
    hint = (
        "Two calls differ far more than so many independent rows would. "
        "Does every row, and every unit in it, get a random number of its own?"
    )
    return Cause("shared noise", hint)


def _is_erratic(e: Evidence, case: Case) -> bool:
    # With fewer rows where that can be done, so that all the runs together cost one call.
    runs, cut = (8, 8) if height(case) else (3, 1)
    args = [replace(a, times=-(-a.times // cut)) if isinstance(a, Rows) else a for a in case.args]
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
        if np.ptp(seen, axis=0).max() > 1.25 * check.noise * cut**0.5:
            return True
    return False


def ignores_k(e: Evidence) -> Cause | None:
    if not e.may_rerun or "k" not in e.suite.parameters or not e.wrong:
        return None
    at, trial = e.suite.parameters.index("k"), max(e.wrong, key=lambda t: height(t.case))
    others = (e.rerun(trial, at, k).outcome for k in (1, 2, 5) if k != trial.case.args[at])
    sampled = height(trial.case) and trial.outcome.used_rng
    if sampled and all(same_result(trial.outcome, other) for other in others):
        hint = "Your result is the same for k = 1, 2 and 5. Does `k` reach the loop of steps?"
        return Cause("ignores k", hint)
    return None


def unlinked(e: Evidence) -> Cause | None:
    probes = [check.probe for trial in e.wrong for check, _ in trial.missed]
    if not probes or not e.may_rerun or not all(isinstance(probe, Link) for probe in probes):
        return None
    hint = (
        "Your gradient and your chains each look right, but they do not fit together. "
        "Does the negative phase come from the very chains that you return?"
    )
    return Cause("unlinked chains", hint)


def ignores_argument(e: Evidence) -> Cause | None:
    trials = [t for t in e.trials if height(t.case) <= CHEAP_ROWS and _is_finite(t)]
    if len(trials) < 4 or not e.wrong or not all(map(_is_finite, e.telling)):
        return None
    trials.sort(key=lambda trial: trial.case.size, reverse=True)
    for at, name in enumerate(e.suite.parameters):
        if not isinstance(trials[0].case.args[at], np.ndarray | Rows | float):
            continue  # a count, such as the size of a chunk, need not change the result
        others = (e.rerun(trial, at, _disturbed(trial.case.args[at])) for trial in trials)
        if all(same_result(a.outcome, b.outcome) for a, b in zip(trials, others, strict=True)):
            hint = f"Your result stays the same when `{name}` changes. Where should it come in?"
            return Cause(f"ignores {name}", hint)
    return None


def _is_finite(trial: Trial) -> bool:
    return not trial.trace.trouble and all(np.isfinite(x).all() for x in trial.trace.readings)


def _disturbed(arg: Any) -> Any:
    if isinstance(arg, Rows):
        return replace(arg, distinct=_disturbed(arg.distinct))
    if np.asarray(arg).dtype.kind != "f":
        return arg[::-1] // 2  # indices stay in range
    return 1 - arg if np.isin(arg, (0, 1)).all() else 1.7 * arg + 0.3


def misreads_argument(e: Evidence) -> Cause | None:
    """If a changed argument makes the answer right, the answer undoes that change."""
    cheapest = min(e.telling, key=lambda trial: height(trial.case), default=None)
    if not cheapest or height(cheapest.case) > CHEAP_ROWS or len(e.basic) < 3:
        return None
    for at, change, words in _changes(cheapest.case):
        reruns = (e.rerun(t, at, change(t.case.args[at])) for t in [cheapest, *e.basic])
        wrong = next((t for t in reruns if e.first_failed and t.fails(e.first_failed)), None)
        if wrong is None:
            name = e.suite.parameters[at]
            hint = f"Your result is what it should be if `{name}` {words}. How does it come in?"
            return Cause(f"as if {name} {words}", hint)
        if is_fatal(wrong.outcome):
            break
    return None


def _changes(case: Case) -> Iterator[tuple[int, Callable[[Any], Any], str]]:
    for at, arg in enumerate(case.args):
        real = isinstance(arg, np.ndarray | float) and np.asarray(arg).dtype.kind == "f"
        changes = _REAL_CHANGES if real else _COUNT_CHANGES if isinstance(arg, int) else []
        yield from ((at, *change) for change in changes)
