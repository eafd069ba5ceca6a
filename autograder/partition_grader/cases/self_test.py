"""The self-test of an exercise: its solution passes, and wrong answers fail for their reasons."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from partition_grader.bounds import MAX_COMPARISONS
from partition_grader.cases.drawing import as_answer
from partition_grader.cases.full_tier import comparisons
from partition_grader.spec import Exercise
from partition_lab.engine.calls import Answers, Returns
from partition_lab.engine.cases import Suite
from partition_lab.engine.feedback import render
from partition_lab.engine.judge import judge


def problems(exercise: Exercise, suite: Suite, solution: Answers, stub: Answers) -> Iterator[str]:
    """Everything that is amiss with a frozen suite, one sentence each."""
    if comparisons(suite.cases) > MAX_COMPARISONS:
        yield f"It makes over {MAX_COMPARISONS:,} random comparisons, which breaks the fair bound."
    oracle = as_answer(exercise, exercise.oracle)
    for label, answers in (("solution", solution), ("oracle", oracle)):
        if (verdict := judge(suite, answers)).status != "passed":
            yield f"The {label} does not pass.\n{render(verdict, 'self-test')}"
    if (status := judge(suite, stub).status) != "unanswered":
        yield f"The stub counts as {status}, not as unanswered."
    for label, lazy in _lazy_answers(exercise):
        if score := judge(suite, as_answer(exercise, lazy), mistakes=tuple).score:
            yield f"An answer that returns {label} earns {score:g} points."
    yield from missed_mistakes(exercise, suite)


def missed_mistakes(exercise: Exercise, suite: Suite) -> Iterator[str]:
    for mistake in exercise.mistakes:
        verdict = judge(suite, as_answer(exercise, mistake.function))
        cause = verdict.cause.name if verdict.cause else None
        if verdict.status != "failed":
            yield f'The mistake "{mistake.name}" is not caught.'
        elif cause != mistake.name:
            yield f'The mistake "{mistake.name}" is taken for {cause!r}.'


def _lazy_answers(exercise: Exercise) -> Iterator[tuple[str, Callable[..., Any]]]:
    """Answers of the right shape that ignore the input, or hand back whatever argument fits."""

    def lazy(make: Callable[[Any, Sequence[Any]], Any]) -> Callable[..., Any]:
        def nest(right: Any, returns: Returns, args: Sequence[Any]) -> Any:
            if isinstance(returns, str):
                return make(np.asarray(right, float), args)
            return [nest(*pair, args) for pair in zip(right, returns, strict=True)]

        return lambda *args: nest(exercise.oracle(*args), exercise.returns, args)

    def handed_back(right: Any, args: Sequence[Any]) -> Any:
        return next((a for a in args if np.shape(a) == right.shape), np.zeros_like(right))

    yield "zeros", lazy(lambda right, _: np.zeros_like(right))
    yield "ones", lazy(lambda right, _: np.ones_like(right))
    yield "its arguments", lazy(handed_back)
