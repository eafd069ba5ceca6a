"""Match an answer's results with those of the exercise's known mistakes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..calls import Array
from ..cases import Case, Check, Credit, KnownMistake, Trace
from ..sampled import Gaps, Shares
from ..trials import Trial, attempt
from . import pairs
from .evidence import Cause, Evidence

FEW_SAMPLES = 0.1
"""A random check with more noise than this, for its scale, cannot tell mistakes apart."""


@dataclass(frozen=True)
class _Reading:
    """The answer's reading on a check that is sharp enough to tell mistakes apart."""

    case: Case
    place: tuple[int, int]  # of the case in the suite, and of the check in the case
    check: Check
    yours: Array
    error: float  # its gap to the truth, up to 10

    def gap_to(self, mistake: KnownMistake) -> float:
        theirs = mistake.traces[self.place[0]]
        if theirs.trouble:
            return 0.0  # which is counted once for the whole case
        return _gap(self.check, self.yours, theirs.readings[self.place[1]])


def known_mistake(evidence: Evidence) -> Cause | None:
    """One mistake that explains every failure, or two at once, or one that explains the first."""
    e = evidence.known
    if e.first_failed is None or not e.suite.mistakes:
        return None
    readings = _readings(e.trials)

    def explains(mistake: KnownMistake, credit: Credit) -> bool:
        return _explains(mistake, credit, e.trials, readings)

    def best(credit: Credit) -> KnownMistake | None:
        fitting = [mistake for mistake in e.suite.mistakes if explains(mistake, credit)]
        if len(fitting) > 1:
            fitting.sort(key=lambda mistake: _misfit(mistake, e.trials, readings))
        return next(iter(fitting), None)

    failed = [credit for credit in e.failed if any(t.fails(credit) for t in e.trials)]
    first = best(failed[0])
    if first and all(explains(first, credit) for credit in failed[1:]):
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
    later = next(filter(None, map(best, failed[1:])), None) if e.may_rerun else None
    erratic = later and any(_strays(e, trial) for trial in e.telling)
    return Cause(later.name, later.hint) if later and erratic else None


def known_law(e: Evidence) -> Cause | None:
    """A known mistake whose every share, on every case, is the answer's but for chance."""
    if not e.has_wrong_law or not e.known.has_numbers:
        return None
    gaps = [(_widest_gap(m, e.known.trials), m) for m in e.known.suite.mistakes]
    gap, best = min(gaps, key=lambda pair: pair[0], default=(np.inf, None))
    return Cause(best.name, best.hint) if best and gap < 5.5 else None


def _widest_gap(mistake: KnownMistake, trials: Sequence[Trial]) -> float:
    """Between a share of the answer's and the mistake's, in standard errors."""
    widest = 0.0
    for trial, theirs in zip(trials, mistake.traces, strict=False):
        if theirs.trouble:
            return np.inf
        readings = zip(trial.trace.readings, theirs.readings, strict=True)
        for check, pair in zip(trial.case.checks, readings, strict=True):
            if isinstance(probe := check.probe, Shares):
                n = probe.calls / (2 if isinstance(probe.view, Gaps) else 1)
                angles = np.arcsin(np.sqrt(pair))  # which have the variance 1 / 4n at any share
                widest = max(widest, np.abs(angles[0] - angles[1]).max() * np.sqrt(2 * n))
    return widest


def same_trace(case: Case, one: Trace, other: Trace) -> bool:
    """Whether two traces differ only as noise, rounding and the wording of an error do."""
    if one.trouble.partition(":")[0] != other.trouble.partition(":")[0]:
        return False
    with np.errstate(all="ignore"):
        triples = zip(case.checks, one.readings, other.readings, strict=False)
        return all(_gap(*triple) <= 1 for triple in triples)


def _strays(e: Evidence, trial: Trial) -> bool:
    again = attempt(e.suite, replace(trial.case, seed=trial.case.seed + 1), e.answers)
    triples = zip(trial.case.checks, trial.trace.readings, again.trace.readings, strict=False)
    return any(is_sharp(check) and _gap(check, *two) > 1 for check, *two in triples)


def _readings(trials: Sequence[Trial]) -> list[_Reading]:
    """The worst first, since those rule out most mistakes."""
    found = [
        _Reading(t.case, (i, j), check, yours, min(_gap(check, yours, check.expected), 10))
        for i, t in enumerate(trials)
        for j, (check, yours) in enumerate(zip(t.case.checks, t.trace.readings, strict=False))
        if is_sharp(check)
    ]
    return sorted(found, key=lambda reading: -reading.error)


def _explains(
    mistake: KnownMistake, credit: Credit, trials: Sequence[Trial], readings: Sequence[_Reading]
) -> bool:
    to_mistake = to_truth = 0.0
    for trial, theirs in zip(trials, mistake.traces, strict=False):
        if credit.name in trial.case.aspects:
            if trial.trace.trouble != theirs.trouble:
                return False
            to_truth += bool(theirs.trouble)
    for reading in readings:
        if credit.name in reading.case.aspects and credit.covers(reading.check):
            gap = reading.gap_to(mistake)
            if gap > 1 + reading.error / 10:  # a gross mistake can double the noise
                return False
            to_mistake += gap**2
            to_truth += reading.error**2
    # A subtle error can be near a subtle mistake by chance: it must be much nearer than the truth.
    return to_mistake < to_truth / 4


def _misfit(mistake: KnownMistake, trials: Sequence[Trial], readings: Sequence[_Reading]) -> float:
    traces = zip(trials, mistake.traces, strict=False)
    troubles = sum(trial.trace.trouble != theirs.trouble for trial, theirs in traces)
    return troubles + sum(min(reading.gap_to(mistake), 1) ** 2 for reading in readings)


def is_sharp(check: Check) -> bool:
    return check.noise < FEW_SAMPLES * _size(check.expected, least=1)


def _size(values: Array, least: float = 0.0) -> float:
    return float(np.abs(values).max(where=np.isfinite(values), initial=least))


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
