"""The self-test of an exercise: its solution passes, and wrong answers fail for their reasons."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from partition_grader.bounds import MAX_COMPARISONS
from partition_grader.cases.drawing import as_answer, comparisons
from partition_grader.laws.from_oracle import coarser
from partition_grader.spec import Exercise
from partition_lab.engine.arguments import live
from partition_lab.engine.calls import Answers, Array, Outcome
from partition_lab.engine.cases import Case, Credit, Suite
from partition_lab.engine.feedback import render
from partition_lab.engine.judge import SIDE_ASPECTS, judge
from partition_lab.engine.trials import Trial, attempt, same_result

Lazy = Callable[[Case, str], Array]
"""One part of the result of an answer that does no work."""


def problems(exercise: Exercise, suite: Suite, solution: Answers, stub: Answers) -> Iterator[str]:
    """Everything that is amiss with a frozen suite, one sentence each."""
    yield from answer_problems(suite, solution, stub)
    if (verdict := judge(suite, as_answer(exercise, exercise.oracle))).status != "passed":
        yield f"The oracle does not pass.\n{render(verdict, 'self-test')}"
    for label, lazy in _LAZY.items():
        if score := sum(credit.points for credit in _earned(suite, lazy)):
            yield f"An answer that returns {label} earns {score:g} points."
    yield from _misnamed_mistakes(exercise, suite)


def too_many_comparisons(suite: Suite) -> Iterator[str]:
    if comparisons(suite.cases) > MAX_COMPARISONS:
        yield (
            f"It makes over {MAX_COMPARISONS:,} random comparisons, which breaks the fair bound. "
            "Use fewer cases, or smaller ones."
        )


def answer_problems(suite: Suite, solution: Answers, stub: Answers) -> Iterator[str]:
    yield from too_many_comparisons(suite)
    if (verdict := judge(suite, solution)).status != "passed":
        yield f"The solution does not pass.\n{render(verdict, 'self-test')}"
    if (status := judge(suite, stub).status) != "unanswered":
        yield f"The stub counts as {status}, not as unanswered."


def uncaught(exercise: Exercise, suite: Suite) -> Iterator[str]:
    """The known mistakes that pass. Each is called only until it fails."""
    for mistake in exercise.mistakes:
        answers = as_answer(exercise, mistake.function)
        trials = (attempt(suite, case, answers) for case in suite.cases)
        failed = next((t for t in trials if any(map(t.fails, suite.credits))), None)
        if failed and failed.trace.trouble.startswith("NameError"):
            yield f'The mistake "{mistake.name}" does not run. {failed.trace.trouble}'
        elif not failed and judge(suite, answers, hints=False).status != "failed":
            yield f'The mistake "{mistake.name}" is not caught. Draw cases on which it matters.'


def _misnamed_mistakes(exercise: Exercise, suite: Suite) -> Iterator[str]:
    for mistake in exercise.mistakes:
        verdict = judge(suite, as_answer(exercise, mistake.function))
        cause = verdict.cause.name if verdict.cause else None
        if verdict.status != "failed":
            yield f'The mistake "{mistake.name}" is not caught.'
        elif cause != mistake.name:
            yield f'The mistake "{mistake.name}" is taken for {cause!r}.'


def screen(suite: Suite, oracle: Answers) -> Callable[[Answers], bool]:
    """Whether a mutant passes, quickly: most are far off, or draw just what the oracle does."""
    short = [
        replace(case, checks=[*coarser(case.checks, min(8, case.repeats // 60))])
        for case in suite.cases
        if case.repeats
    ]
    right = [attempt(suite, case, oracle).outcome for case in short]

    def fails(trial: Trial) -> bool:
        return trial.wrong or bool(trial.outcome.changed)

    def passes(answers: Answers) -> bool:
        same = bool(short)
        for case, outcome in zip(short, right, strict=True):
            if fails(trial := attempt(suite, case, answers)):
                return False
            same &= same_result(trial.outcome, outcome)
        return same or not any(fails(attempt(suite, case, answers)) for case in suite.cases[::-1])

    return passes


def without_free_points(suites: Sequence[Suite]) -> list[Suite]:
    """An aspect that a lazy answer would pass in any of the suites joins one that it would not."""
    main = [credit for credit in suites[0].credits if credit.name not in SIDE_ASPECTS]
    free = {
        credit.name: label
        for suite in suites
        for label, lazy in {**_constant(suite), **_LAZY}.items()
        for credit in _earned(suite, lazy)
    }
    if len(free) == len(main):
        raise ValueError(
            f"The cases test nothing: an answer that returns {free[main[-1].name]} passes. "
            "Make `case` draw arguments from `rng` on which the result differs from that."
        )
    host = [credit for credit in main if credit.name not in free][-1]
    joined = [credit for credit in main if credit.name in free or credit is host]
    topics = [t for c in joined for t in c.topics] if all(c.topics for c in joined) else []
    whole = Credit(host.name, sum(credit.points for credit in joined), topics)
    credits = [whole if c is host else c for c in suites[0].credits if c.name not in free]

    def renamed(case: Case) -> Case:
        return replace(case, aspects=[*{host.name if a in free else a: 0 for a in case.aspects}])

    return [replace(s, credits=credits, cases=[*map(renamed, s.cases)]) for s in suites]


def _earned(suite: Suite, lazy: Lazy) -> list[Credit]:
    def outcome(case: Case) -> Outcome:
        calls = (case.repeats,) * bool(case.repeats)
        shapes = case.shapes.items()
        return Outcome({n: np.broadcast_to(lazy(case, n), (*calls, *shape)) for n, shape in shapes})

    left = [credit for credit in suite.credits if credit.name not in SIDE_ASPECTS]
    for case in suite.cases:
        trial = Trial(case, outcome(case))
        left = [credit for credit in left if not trial.fails(credit)]
    return left


def _handed_back(case: Case, part: str) -> Array:
    arrays = (
        np.asarray(a) for a in map(live, case.args) if isinstance(a, np.ndarray | int | float)
    )
    return next((a * 1.0 for a in arrays if a.shape == tuple(case.shapes[part])), np.zeros(()))


def _constant(suite: Suite) -> dict[str, Lazy]:
    """An exact exercise's answer to its first case, given every time."""
    if suite.cases[0].repeats:
        return {}
    first = {check.probe.part: check.expected for check in suite.cases[0].checks}
    return {"the same every time": lambda case, part: np.resize(first[part], case.shapes[part])}


_LAZY: dict[str, Lazy] = {
    "ones": lambda case, part: np.ones(()),
    "its arguments": _handed_back,
    "zeros": lambda case, part: np.zeros(()),
}
