"""Grade a submission's coding exercises, and say what went wrong without showing a graded case.

A worker can repeat whatever it has been given. So all that a student is shown of their code's
output comes from a worker that has seen neither a graded case nor a solution.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from partition_grader.errors import UserError
from partition_grader.grading.attempts import Attempt, best_attempts
from partition_grader.grading.results import Item, Result
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.worker import END, Session
from partition_lab.chart import picture
from partition_lab.engine.calls import Fault
from partition_lab.engine.feedback import example_text, render
from partition_lab.engine.hints import Cause
from partition_lab.engine.judge import Verdict, judge
from partition_lab.engine.optional import optional
from partition_lab.engine.removed import is_removed
from partition_lab.engine.trials import FATAL, Trial, is_fatal, smallest_failure

_LACKING = Cause("missing package", "It needs a package that is not installed here.")
_FIGURE = re.compile(r"(?<![\w(])\d")


@dataclass(frozen=True)
class Shown:
    """What may be shown of an answer."""

    spans: Sequence[Sequence[int]]  # its code, as `Session.sources` gives it
    fault: Fault | None
    example: Trial | None = None


def judge_all(scheme: Scheme, session: Session) -> dict[str, tuple[Verdict, Shown]]:
    """The session must be at the end of the notebook, and have seen no call."""
    names = scheme.exercises
    found = zip(names, session.sources(names, names), session.describe_all(names), strict=True)
    shown = {name: Shown(spans, definition.fault) for name, spans, definition in found}

    def judged(name: str, hints: bool) -> Verdict:
        return judge(scheme.suites[name], session, None, partial(scheme.practice, name), hints)

    attempts = best_attempts(session, names, judged, scheme.solutions)
    faults = [attempt.verdict.fault for attempt in attempts.values()]
    if faults and all(fault and fault.kind in FATAL for fault in faults):
        first = shown[names[0]].fault
        raise UserError(f"No answer could be defined. {first.message if first else ''}".strip())

    again = [name for name, a in attempts.items() if a.moment != END or _needs_example(a.verdict)]
    if again:
        session.restart()
    for name in sorted(again, key=lambda name: attempts[name].moment):
        shown[name] = optional(
            partial(_show, scheme, session, attempts[name], shown[name]), shown[name]
        )
    return {name: (_without_figures(attempts[name].verdict, scheme), shown[name]) for name in names}


def _without_figures(verdict: Verdict, scheme: Scheme) -> Verdict:
    """A hint's figures are measured from results, in which a worker could spell a solution."""
    if not verdict.given or not (cause := verdict.cause):
        return verdict
    rest = cause.hint
    practice = optional(lambda: scheme.practice(verdict.name), scheme.suites[verdict.name])
    for mistake in practice.mistakes:
        rest = rest.replace(mistake.hint, "")
    if not _FIGURE.search(rest):
        return verdict
    questions = [x for x in re.split(r"(?<=[.?]) ", cause.hint) if x.endswith("?")]
    hint = " ".join([f"Symptom: {cause.name}.", *(x for x in questions if not _FIGURE.search(x))])
    return replace(verdict, cause=Cause(cause.name, hint))


def _needs_example(verdict: Verdict) -> bool:
    """A hang is not waited for twice."""
    return bool(verdict.example and not is_fatal(verdict.example.outcome))


def _show(scheme: Scheme, session: Session, attempt: Attempt, shown: Shown) -> Shown:
    """`shown` is as it was at the end of the notebook."""
    name = attempt.verdict.name
    session.visit(attempt.moment)
    if attempt.moment != END:
        shown = Shown(session.sources([name], scheme.exercises)[0], session.describe(name).fault)
    if not _needs_example(attempt.verdict):
        return shown
    return replace(shown, example=smallest_failure(scheme.practice(name), session))


def item(
    task: Task, verdict: Verdict, shown: Shown, cells: Sequence[str], result: Result, reveal: bool
) -> Item:
    """If it needs attention, `result` is told why. With `reveal`, it shows the graded case."""
    score = task.share(verdict.score, verdict.max_score)
    verdict = replace(verdict, score=score, max_score=task.points)
    if not reveal:
        verdict = _for_student(verdict, shown, cells)
    found = Item(task.name, "exercise", verdict.status, score, task.points, task.cell)
    if (verdict.missing_package or verdict.unfinished) and task.points:
        found.status = "attention"
        result.hold_for(task.cell, _doubt(verdict, result))
        note = "This score is not final: your instructor will look at it."
        verdict = replace(verdict, note=f"{verdict.unfinished} {note}".strip())
        verdict = replace(verdict, cause=None) if verdict.unfinished else verdict
    tier = "graded tests"
    if verdict.example and not reveal:
        tier += "; the example is a practice case"
    svg, alt = picture(verdict)
    return replace(
        found,
        aspects=verdict.aspects,
        cause=verdict.cause.name if verdict.cause else None,
        hint=verdict.hint,
        feedback=render(verdict, tier),
        given=list(verdict.given),
        note=verdict.note,
        example=example_text(verdict),
        picture=svg,
        picture_alt=alt,
    )


def _doubt(verdict: Verdict, result: Result) -> str:
    if verdict.unfinished:
        return f"{verdict.name} could not be judged in full. {verdict.unfinished}"
    if verdict.missing_package == _LACKING.name:
        return f"{verdict.name} needs a package that is not installed. `explain` names it."
    if is_removed(verdict.missing_package):
        return f"{verdict.name} uses {verdict.missing_package}, and may be right. Mark it by hand."
    result.missing.append(verdict.missing_package)
    return f"{verdict.name} needs the package {verdict.missing_package}, which is not installed."


def _for_student(verdict: Verdict, shown: Shown, cells: Sequence[str]) -> Verdict:
    """Without any text that a worker chose after it had seen a graded case or a solution."""
    verdict = replace(verdict, example=shown.example, fault=verdict.fault and shown.fault)
    if package := verdict.missing_package:
        faults = shown.fault, shown.example and shown.example.outcome.fault
        if not any(f and f.origin == package for f in faults) and not _imports(package, cells):
            verdict = replace(verdict, missing_package=_LACKING.name, cause=_LACKING)
    if verdict.given and verdict.example:
        verdict = replace(verdict, note=f"{verdict.note} The example uses only your own code.")
    return verdict


def _imports(module: str, cells: Sequence[str]) -> bool:
    pattern = re.compile(rf"\b(?:import|from) +{re.escape(module)}\b")
    return any(pattern.search(cell) for cell in cells)
