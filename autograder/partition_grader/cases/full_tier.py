"""The full tier: fresh Hypothesis cases against the reference, shrunk on failure."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from partition_grader.bounds import MAX_COMPARISONS
from partition_grader.cases.drawing import comparisons, draw_suite, make_case
from partition_grader.cases.examples import StopSearch, run_property
from partition_grader.spec import Args, Exercise
from partition_lab.engine.calls import Answers
from partition_lab.engine.cases import Case, Suite
from partition_lab.engine.judge import Verdict, judge
from partition_lab.engine.optional import optional
from partition_lab.engine.trials import Progress, Trial, attempt, is_fatal
from partition_lab.tiers import Practice

SHRINK_SECONDS = 1.0
SHRINK_CALLS = 60


def judge_fully(
    exercise: Exercise,
    answers: Answers,
    seed: int | None = None,
    siblings: Sequence[str] = (),
    progress: Progress | None = None,
    shrink: bool = True,
    hints: bool = True,
    drawn: Suite | None = None,
) -> Verdict:
    """`drawn` is the suite of this seed, if the caller has it already."""
    seed = secrets.randbits(62) if seed is None else seed
    suite = drawn or draw_suite(exercise, seed, siblings)
    verdict = judge(suite, answers, progress, lambda: practice_suite(suite.name), hints)
    if not shrink or not verdict.example or is_fatal(verdict.example.outcome):
        return verdict
    shrunk = partial(_shrink, exercise, suite, verdict.example, answers, seed)
    return replace(verdict, example=optional(shrunk, verdict.example))


def practice_suite(name: str) -> Suite:
    suite = Practice().item(name)
    assert isinstance(suite, Suite)
    return suite


def _shrink(exercise: Exercise, suite: Suite, best: Trial, answers: Answers, seed: int) -> Trial:
    """The smallest case found that fails the same aspect as `best`, and in the same way."""
    credit = next((credit for credit in suite.credits if best.fails(credit)), None)
    aspect = next((a for a in exercise.aspects if credit and a.name == credit.name), None)
    if not credit or not aspect or aspect.inputs.strategy is None:
        return best
    deadline, tried = time.monotonic() + SHRINK_SECONDS, list[Case]()

    def is_right(args: Args) -> None:
        nonlocal best
        tried.append(make_case(exercise, args, [credit.name], best.case.seed))
        spent = comparisons([*suite.cases, *tried]) > MAX_COMPARISONS or len(tried) > SHRINK_CALLS
        if spent or time.monotonic() > deadline:
            raise StopSearch
        trial = attempt(suite, tried[-1], answers)
        if is_fatal(trial.outcome):
            raise StopSearch
        if trial.fails(credit) and bool(trial.trace.trouble) == bool(best.trace.trouble):
            best = min(best, trial, key=lambda t: t.case.size)
            raise AssertionError

    run_property(aspect.inputs.strategy, is_right, seed, SHRINK_CALLS)
    return best
