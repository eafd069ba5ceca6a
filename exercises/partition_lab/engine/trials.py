"""Run an answer on a suite's cases and keep the evidence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .calls import Answers, Array, Call, Outcome
from .cases import Case, Check, Credit, Suite, Trace
from .repeats import in_batches

REPLAYS = 64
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


def attempt(suite: Suite, case: Case, answers: Answers) -> Trial:
    call = suite.call(case)
    return Trial(case, in_batches(answers.call, call) if call.repeats else answers.call(call))


def run_cases(suite: Suite, answers: Answers, progress: Progress | None = None) -> Iterator[Trial]:
    """Trials in the suite's order. A hang or a crash ends them, so that its cost is paid once."""
    for done, case in enumerate(suite.cases):
        if progress:
            progress(done, len(suite.cases))
        trial = attempt(suite, case, answers)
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
    call = Call(suite.name, suite.replay or (), suite.returns, 0)
    first = answers.call(call)
    if first.fault:
        return False
    later = (answers.call(replace(call, seed=seed)) for seed in range(1, REPLAYS))
    different = next((outcome for outcome in later if not same_result(first, outcome)), None)
    return different is not None and not different.fault
