"""Match an answer's results with those of the exercise's known mistakes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..calls import Array
from ..cases import Case, Check, Credit, KnownMistake, Trace
from ..trials import Trial, attempt
from . import pairs
from .evidence import Cause, Evidence

FEW_SAMPLES = 0.1
"""A random check with more noise than this, for its scale, cannot tell mistakes apart."""


def known_mistake(evidence: Evidence) -> Cause | None:
    """One mistake that explains every failure, or two at once, or one that explains the first."""
    e = evidence.known
    if e.first_failed is None or not e.suite.mistakes:
        return None
    failed = [credit for credit in e.failed if any(t.fails(credit) for t in e.trials)]
    first = _best(e, failed[0])
    if first and all(_explains(first, credit, e.trials) for credit in failed[1:]):
        return Cause(first.name, first.hint)
    two = pairs.fitting(e.suite, e.trials, first)
    if len(two) == 2:
        return pairs.both(*two)
    if first:
        return Cause(first.name, first.hint).only_on(failed[0])
    if two:
        return pairs.one_of_two(two[0])
    # A fit on a later aspect alone proves little, since many wrong answers overflow alike. It
    # counts only for a sampler that is too erratic to match even itself on the first.
    later = next(filter(None, (_best(e, c) for c in failed[1:])), None) if e.may_rerun else None
    erratic = later and any(_strays(e, trial) for trial in e.telling)
    return Cause(later.name, later.hint) if later and erratic else None


def _best(e: Evidence, credit: Credit) -> KnownMistake | None:
    """The mistake that best reproduces the answer, among those that explain this failure."""
    fitting = [mistake for mistake in e.suite.mistakes if _explains(mistake, credit, e.trials)]
    return min(fitting, key=lambda mistake: _misfit(mistake, e.trials), default=None)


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
    return [t for t in triples if is_sharp(t[0])]


def is_sharp(check: Check) -> bool:
    return check.noise < FEW_SAMPLES * _size(check.expected, least=1)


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
