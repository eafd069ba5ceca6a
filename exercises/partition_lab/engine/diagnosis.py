"""Name the cause of a failure, but only where the evidence singles one out."""

from collections.abc import Callable, Sequence

import numpy as np

from .calls import Array
from .cases import Check, Credit, KnownMistake, Trace
from .symptoms import AFTER_MISTAKES, BEFORE_MISTAKES, Cause, Evidence
from .trials import Trial

FEW_SAMPLES = 0.1
"""A random check with more noise than this, for its scale, cannot tell mistakes apart."""


def diagnose(evidence: Evidence, mistakes: Callable[[], Sequence[KnownMistake]]) -> Cause | None:
    with np.errstate(all="ignore"):
        return (
            next(filter(None, (symptom(evidence) for symptom in BEFORE_MISTAKES)), None)
            or _known_mistake(evidence, mistakes)
            or next(filter(None, (symptom(evidence) for symptom in AFTER_MISTAKES)), None)
        )


def _known_mistake(
    evidence: Evidence, mistakes: Callable[[], Sequence[KnownMistake]]
) -> Cause | None:
    """The mistake that best reproduces the answer, among those that explain its first failure.

    A fit on a later aspect alone proves little, since many wrong answers overflow alike. It counts
    only for a sampler that, like the answer, is too erratic to be matched on the first.
    """
    first, trials = evidence.first_failed, evidence.trials
    if first is None:
        return None
    known = mistakes()
    failed = [credit for credit in evidence.failed if any(t.fails(credit) for t in trials)]
    for credit in failed if evidence.suite.replay else [first]:
        fitting = [m for m in known if _explains(m, credit, trials) and _fails(m, first, trials)]
        if best := min(fitting, key=lambda m: _misfit(m, trials), default=None):
            return Cause(best.name, best.hint)
    return None


def _fails(mistake: KnownMistake, credit: Credit, trials: Sequence[Trial]) -> bool:
    return any(
        theirs.trouble
        or any(
            credit.covers(check) and check.misses(reading).any()
            for check, reading in zip(trial.case.checks, theirs.readings, strict=True)
        )
        for trial, theirs in zip(trials, mistake.traces, strict=False)
        if credit.name in trial.case.aspects
    )


def _explains(mistake: KnownMistake, credit: Credit, trials: Sequence[Trial]) -> bool:
    to_mistake = to_truth = 0.0
    for trial, theirs in zip(trials, mistake.traces, strict=False):
        if credit.name not in trial.case.aspects:
            continue
        if trial.trace.trouble != theirs.trouble:
            return False
        to_truth += bool(theirs.trouble)
        for check, yours, reading in _comparable(trial, theirs):
            if credit.covers(check):
                gap = _gap(check, yours, reading)
                if gap > 1:
                    return False
                to_mistake += gap**2
                to_truth += min(_gap(check, yours, check.expected), 10) ** 2
    # A subtle error can be near a subtle mistake by chance: it must be much nearer than the truth.
    return to_mistake < to_truth / 4


def _misfit(mistake: KnownMistake, trials: Sequence[Trial]) -> float:
    return sum(
        (trial.trace.trouble != theirs.trouble)
        + sum(min(_gap(*pair), 1) ** 2 for pair in _comparable(trial, theirs))
        for trial, theirs in zip(trials, mistake.traces, strict=False)
    )


def _comparable(trial: Trial, theirs: Trace) -> list[tuple[Check, Array, Array]]:
    triples = zip(trial.case.checks, trial.trace.readings, theirs.readings, strict=False)
    return [t for t in triples if t[0].noise < FEW_SAMPLES * _size(t[0].expected, least=1)]


def _size(values: Array, least: float = 0.0) -> float:
    return float(np.max(np.abs(values), where=np.isfinite(values), initial=least))


def _gap(check: Check, yours: Array, theirs: Array) -> float:
    """The distance between two readings, where 1 is the most that noise or rounding explains."""
    finite = np.isfinite(theirs)
    if not np.array_equal(np.isfinite(yours), finite):
        return np.inf
    if check.random:
        # A mistake such as a sum for a mean scales its noise along with its values.
        growth = _size(theirs) / _size(check.expected, least=check.noise)
        slack = check.noise * (growth if growth > 3 and _size(theirs) > 1 else 1)
    elif np.any(check.low == -np.inf) and np.all(np.isfinite(check.expected)):  # a ceiling
        return 0.0 if np.array_equal(check.misses(yours), check.misses(theirs)) else np.inf
    else:
        error = np.nan_to_num(np.abs(theirs - check.expected))
        slack = np.nan_to_num(check.high - check.low) + 1e-6 * error + 1e-300
    return float(np.max(np.abs(yours - theirs) / slack, where=finite, initial=0))
