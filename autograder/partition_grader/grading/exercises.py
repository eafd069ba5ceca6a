"""Grade a submission's coding exercises, and say what went wrong without showing a graded case."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from partition_grader.grading.results import Item, Result
from partition_grader.grading.scheme import Scheme, Task
from partition_lab.engine.calls import Answers, Definition
from partition_lab.engine.cases import Suite
from partition_lab.engine.feedback import render
from partition_lab.engine.judge import Cause, Verdict, blame, judge
from partition_lab.engine.trials import Trial, is_fatal, smallest_failure

_LACKING = Cause("missing package", "It needs a package that is not installed here.")


class Described:
    """Answers whose definitions were all read at the start."""

    def __init__(self, answers: Answers, names: Sequence[str]) -> None:
        self._definitions = {name: answers.describe(name) for name in names}
        self.call, self.reply = answers.call, answers.reply

    def describe(self, name: str) -> Definition:
        return self._definitions[name]


def judge_all(scheme: Scheme, answers: Answers) -> dict[str, Verdict]:
    suites = [task.graded for task in scheme.tasks if isinstance(task.graded, Suite)]
    verdicts = {suite.name: judge(suite, answers) for suite in suites}

    def blamed(verdict: Verdict) -> Verdict:
        calls = [name for name in verdict.calls if name in verdicts]  # one may have been dropped
        return blame(replace(verdict, calls=calls), verdicts.__getitem__)

    return {name: blamed(verdict) for name, verdict in verdicts.items()}


def find_examples(
    scheme: Scheme,
    verdicts: dict[str, Verdict],
    fresh: Callable[[], AbstractContextManager[Answers]],
) -> dict[str, Trial | None]:
    """The smallest practice case that each wrong answer fails. A hang is not waited for twice."""
    wrong = [
        name
        for name, verdict in verdicts.items()
        if verdict.example and not is_fatal(verdict.example.outcome) and not verdict.missing_package
    ]
    if not wrong:
        return {}
    with fresh() as answers:
        return {name: smallest_failure(scheme.practice(name), answers) for name in wrong}


def item(
    task: Task, verdict: Verdict, example: Trial | None, cells: Sequence[str], result: Result
) -> Item:
    """The item for a verdict. If it needs attention, `result` is told why."""
    score = task.share(verdict.score, verdict.max_score)
    shown = replace(verdict, score=score, max_score=task.points, example=example)
    found = Item(task.name, "exercise", verdict.status, score, task.points, task.cell)
    package = verdict.missing_package
    if package and task.points:
        found.status = "attention"
        result.held.append(task.cell)
        result.missing.append(package)
        result.attention.append(f"{task.name} needs the package {package}, which is not installed.")
        shown = replace(shown, note="This score is not final: your instructor will look at it.")
    # The name was sent during a graded call, so it is shown only if the notebook spells it out.
    if package and not _is_imported(package, cells):
        shown = replace(shown, cause=_LACKING)
    tier = "graded tests; the example is a practice case" if example else "graded tests"
    return replace(
        found,
        aspects=verdict.aspects,
        cause=shown.cause.name if shown.cause else None,
        hint=shown.hint,
        feedback=render(shown, tier),
    )


def _is_imported(module: str, cells: Sequence[str]) -> bool:
    pattern = re.compile(rf"\b(?:import|from) +{re.escape(module)}\b")
    return any(pattern.search(cell) for cell in cells)
