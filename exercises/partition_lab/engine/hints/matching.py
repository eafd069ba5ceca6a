"""Match an answer's results with those of the exercise's known mistakes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..calls import Array
from ..cases import Case, Check, Credit, KnownMistake, Trace
from ..trials import Trial, attempt
from .evidence import Cause, Evidence

FEW_SAMPLES = 0.1
"""A random check with more noise than this, for its scale, cannot tell mistakes apart."""


def known_mistake(e: Evidence, mistakes: Callable[[], Sequence[KnownMistake]]) -> Cause | None:
    """The mistake that best reproduces the answer, among those that explain its first failure.

    A fit on a later aspect alone proves little, since many wrong answers overflow alike. It counts
    only for a sampler that is too erratic to match even itself on the first.
    """
    if e.first_failed is None:
        return None
    known = mistakes()

    def best(credit: Credit) -> Cause | None:
        fitting = [mistake for mistake in known if _explains(mistake, credit, e.trials)]
        found = min(fitting, key=lambda mistake: _misfit(mistake, e.trials), default=None)
        return Cause(found.name, found.hint) if found else None

    if cause := best(e.first_failed):
        return cause
    later = (best(credit) for credit in e.failed if any(t.fails(credit) for t in e.trials))
    cause = next(filter(None, later), None) if e.may_rerun else None
    return cause if cause and any(_strays(e, trial) for trial in e.telling) else None


def same_trace(case: Case, one: Trace, other: Trace) -> bool:
    """Whether two traces differ only as noise, rounding and the wording of an error do."""
    if one.trouble.partition(":")[0] != other.trouble.partition(":")[0]:
        return False
    with np.errstate(all="ignore"):
        triples = zip(case.checks, one.readings, other.readings, strict=False)
        return all(_gap(*triple) <= 1 for triple in triples)


def _strays(e: Evidence, trial: Trial) -> bool:
    again = attempt(e.suite, replace(trial.case, seed=trial.case.seed + 1), e.answers)
    return any(_gap(*readings) > 1 for readings in _comparable(trial, again.trace))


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
                gap, error = _gap(check, yours, reading), _gap(check, yours, check.expected)
                if gap > 1 + min(error, 10) / 10:  # a gross mistake can double the noise
                    return False
                to_mistake += gap**2
                to_truth += min(error, 10) ** 2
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
