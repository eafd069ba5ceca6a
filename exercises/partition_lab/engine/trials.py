"""Run an answer on a suite's cases and keep the evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, zip_longest

import numpy as np

from .calls import Answers, Array, Call, Outcome
from .cases import Case, Check, Credit, Suite, Trace
from .glances import PARTS
from .repeats import BATCHES, in_batches

REPLAYS = 40
"""A random answer is called until its result changes, at most this many times."""
FATAL = ("time", "memory", "crash")

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Trial:
    case: Case
    outcome: Outcome

    @cached_property
    def misshapen(self) -> dict[str, tuple[int, ...]]:
        stacked = bool(self.case.repeats)
        shapes = {name: part.shape[stacked:] for name, part in self.outcome.parts.items()}
        return {
            name: shapes[name]
            for name, shape in self.case.shapes.items()
            if name in shapes and shapes[name] != tuple(shape)
        }

    @cached_property
    def trace(self) -> Trace:
        if fault := self.outcome.fault:
            return Trace(trouble=fault.message)
        if self.misshapen or self.outcome.parts.keys() != self.case.shapes.keys():
            return Trace(trouble=f"shapes {self.misshapen}")
        with np.errstate(all="ignore"):
            return Trace([check.probe.read(self.outcome) for check in self.case.checks])

    @cached_property
    def missed(self) -> list[tuple[Check, Array]]:
        """The failed checks, each with its reading."""
        pairs = zip(self.case.checks, self.trace.readings, strict=False)
        return [(check, reading) for check, reading in pairs if check.misses(reading).any()]

    @property
    def wrong(self) -> bool:
        return bool(self.trace.trouble or self.missed)

    def fails(self, credit: Credit) -> bool:
        if credit.name not in self.case.aspects:
            return False
        return bool(self.trace.trouble) or any(credit.covers(check) for check, _ in self.missed)


def attempt(suite: Suite, case: Case, answers: Answers, batches: int = BATCHES) -> Trial:
    call = suite.call(case)
    outcome = in_batches(answers.call, call, batches) if call.repeats else answers.call(call)
    return Trial(case, outcome)


def _attempts(suite: Suite, cases: Sequence[Case], answers: Answers) -> Iterator[Trial]:
    if any(case.repeats for case in cases):
        return (attempt(suite, case, answers) for case in cases)
    return map(Trial, cases, outcomes_of([*map(suite.call, cases)], answers))


def outcomes_of(calls: Sequence[Call], answers: Answers) -> Iterator[Outcome]:
    """A worker makes several quick calls at once, since each exchange takes longer than they do."""
    several = getattr(answers, "calls", lambda _: [None])
    while calls:
        made = several(calls)
        yield from (outcome or answers.call(c) for outcome, c in zip(made, calls, strict=False))
        calls = calls[len(made) :]


def run_briefly(
    suite: Suite, answers: Answers, progress: Progress | None = None
) -> Iterator[Trial | None]:
    """The trials that a score needs. A hang or a crash ends them, so that its cost is paid once.

    A costly case gets a glance first, and gives None if its aspects are lost already.
    """
    lost: set[str] = set()
    # In their order, since a case that hangs leaves less time for those that are run after it.
    stretches = groupby(suite.cases, lambda case: not case.glance)
    cheap = (
        t for is_cheap, cases in stretches if is_cheap for t in _attempts(suite, [*cases], answers)
    )
    for done, case in enumerate(suite.cases):
        if progress:
            progress(done, len(suite.cases))
        if case.glance and lost.issuperset(case.aspects):
            yield None
            continue
        trial = _glance_first(suite, case, case.glance, answers) if case.glance else next(cheap)
        yield trial
        if is_fatal(trial.outcome):
            return
        # An exact miss may yet be put down to rounding.
        if trial.wrong and all(check.random for check, _ in trial.missed):
            lost.update(credit.name for credit in suite.credits if trial.fails(credit))


def _glance_first(suite: Suite, case: Case, glance: Case, answers: Answers) -> Trial:
    # Batches as large as the whole case's take fewer exchanges, and give a call as much time.
    trial = attempt(suite, glance, answers, BATCHES // PARTS)
    return attempt(suite, case, answers) if trial.wrong and not is_fatal(trial.outcome) else trial


def run_cases(suite: Suite, answers: Answers, made: Sequence[Trial | None] = ()) -> Iterator[Trial]:
    """Whole trials, which hints need, up to a hang or a crash. Those `made` are not repeated."""
    pairs = zip_longest(suite.cases, made)
    kept = [t if t and (t.case is case or is_fatal(t.outcome)) else None for case, t in pairs]
    new = _attempts(suite, [c for c, t in zip(suite.cases, kept, strict=True) if not t], answers)
    for trial in (trial or next(new) for trial in kept):
        yield trial
        if is_fatal(trial.outcome):
            return


def smallest_failure(suite: Suite, answers: Answers) -> Trial | None:
    """The smallest case that the answer fails, found with as few calls as may be."""
    trials = (attempt(suite, case, answers) for case in sorted(suite.cases, key=lambda c: c.size))
    return next((trial for trial in trials if trial.wrong or trial.outcome.changed), None)


def is_fatal(outcome: Outcome) -> bool:
    return outcome.fault is not None and outcome.fault.kind in FATAL


def same_result(one: Outcome, other: Outcome) -> bool:
    return one.parts.keys() == other.parts.keys() and all(
        np.array_equal(value, other.parts[name], equal_nan=True)
        for name, value in one.parts.items()
    )


def varies(suite: Suite, answers: Answers) -> bool:
    """Whether different generators ever give different results."""
    calls = [Call(suite.name, suite.replay or (), suite.returns, seed) for seed in range(REPLAYS)]
    outcomes = chain(outcomes_of(calls[:2], answers), outcomes_of(calls[2:], answers))
    first = next(outcomes)
    if first.fault:
        return False
    different = next((outcome for outcome in outcomes if not same_result(first, outcome)), None)
    return different is not None and not different.fault
