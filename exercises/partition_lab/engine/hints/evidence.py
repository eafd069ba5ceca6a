"""What is known of a failed answer, and what a hint is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..calls import Answers, Rows
from ..cases import Case, Credit, Suite
from ..sampled import Portrait
from ..trials import Trial, attempt, run_cases


@dataclass(frozen=True)
class Cause:
    name: str
    hint: str

    def only_on(self, aspect: Credit) -> "Cause":
        """For a cause that does not account for the other aspects that failed."""
        return Cause(self.name, f'On the cases for "{aspect.name}": {self.hint}')


@dataclass(frozen=True)
class Evidence:
    suite: Suite
    trials: Sequence[Trial]
    failed: Sequence[Credit]
    answers: Answers
    practice: Callable[[], Suite] | None = None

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
    def basic(self) -> list[Trial]:
        """All trials of that aspect, passed or failed."""
        credit = self.first_failed
        return [trial for trial in self.trials if credit and credit.name in trial.case.aspects]

    @cached_property
    def smallest(self) -> Trial | None:
        return min(self.telling, key=lambda trial: trial.case.size, default=None)

    @cached_property
    def has_numbers(self) -> bool:
        """Whether every case gave a result of the right shape."""
        return not any(trial.trace.trouble for trial in self.trials)

    @property
    def may_rerun(self) -> bool:
        return self.suite.replay is not None and self.has_numbers

    @property
    def has_wrong_law(self) -> bool:
        """Whether the answer was called many times on each case, and its draws are wrong."""
        probes = (check.probe for trial in self.wrong for check in trial.case.checks)
        return self.has_numbers and any(isinstance(probe, Portrait) for probe in probes)

    @cached_property
    def known(self) -> "Evidence":
        """The answer on cases that have the traces of known mistakes, which are slow to make."""
        if self.suite.mistakes or not self.practice or not self.first_failed:
            return self
        suite = self.practice()
        trials = list(run_cases(suite, self.answers))
        failed = [credit for credit in suite.credits if any(t.fails(credit) for t in trials)]
        return Evidence(suite, trials, failed, self.answers)

    def rerun(self, trial: Trial, at: int, value: object) -> Trial:
        """The same case and seed, with one argument replaced."""
        args = [value if i == at else arg for i, arg in enumerate(trial.case.args)]
        return attempt(self.suite, replace(trial.case, args=args), self.answers)


def height(case: Case) -> int:
    """The rows of its tallest argument, which is what a call on it costs."""
    return max((len(a) for a in case.args if isinstance(a, Rows)), default=0)


def listed(words: Sequence[str]) -> str:
    *rest, last = words
    return f"{', '.join(rest)} and {last}" if rest else last
