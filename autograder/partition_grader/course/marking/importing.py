"""Take markers' files into the gradebook. A mark in doubt is listed, and not applied."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.grades.final import CellScore, Standing, standings
from partition_grader.course.grades.marks import ManualMark, set_marks
from partition_grader.course.marking.answers import aliases, written_tasks
from partition_grader.course.marking.marks_file import (
    MAX_COMMENT,
    Given,
    MarksFile,
    read_marks,
    read_taken,
    write_taken,
)
from partition_grader.course.marking.writing import current_answer
from partition_grader.errors import UserError
from partition_grader.files import only_writer
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.progress import counted


@dataclass
class Imported:
    lesson: str
    question: str
    applied: int = 0
    unchanged: int = 0
    waiting: int = 0  # answers that still have no mark
    rescaled: bool = False  # the question's points have changed since a page was written
    left: list[tuple[str, str]] = field(default_factory=list)  # who, and why


def import_marks(course: Course, paths: Sequence[Path], replace: bool = False) -> list[Imported]:
    """With `replace`, these marks win over those that the gradebook has."""
    questions: dict[tuple[str, str], list[MarksFile]] = defaultdict(list)
    for path in paths:
        file = read_marks(path)
        if file.lesson not in course.lessons or not _task(course, file.lesson, file.question):
            raise UserError(
                f"{path} is for {file.question!r} in {file.lesson!r}, which is no written question "
                "of this course. Nothing was imported."
            )
        questions[file.lesson, file.question].append(file)
    with only_writer(course.private):
        return [_import(course, files, replace) for files in questions.values()]


def _task(course: Course, lesson: str, name: str) -> Task | None:
    return next((t for t in written_tasks(Scheme(course.scheme(lesson))) if t.name == name), None)


def _import(course: Course, files: list[MarksFile], replace: bool) -> Imported:
    lesson, question = files[0].lesson, files[0].question
    scheme, task = Scheme(course.scheme(lesson)), _task(course, lesson, question)
    assert task
    imported, everyone = Imported(lesson, question), standings(course, lesson)
    students, record = aliases(course, lesson, task, [*everyone]), read_taken(course, lesson)
    taken, changes = record.setdefault(task.cell, {}), []
    offered: dict[str, list[Given]] = defaultdict(list)
    imported.rescaled = any(file.points != task.points for file in files)
    for given in (given for file in files for given in file.out_of(task.points)):
        offered[students.get(given.answer, "")].append(given)
    if strays := offered.pop("", []):
        why = f"{len(strays)} mark(s) are for another course, or for work that has been removed."
        imported.left.append((_names(strays), why))
    for student, given_now in counted("Comparing marks", sorted(offered.items())):
        try:
            valid = _valid(course, scheme, task, everyone[student], given_now)
            held = _held(everyone[student], task)
            agreed = _agreed(valid, taken.get(student, []), held, replace)
        except UserError as error:
            imported.left.append((student, str(error)))
            continue
        score, comment = agreed[0].score, _comment(held.comment, taken.get(student, []), agreed)
        if _stands(held) and _same(score, held.score) and comment == held.comment:
            imported.unchanged += 1
        else:
            changes.append(ManualMark(student, task.cell, score, comment))
        taken[student] = agreed
    set_marks(course, lesson, changes)
    write_taken(course, lesson, record)
    imported.applied = len(changes)
    waiting = {student for student, one in everyone.items() if task.cell in one.unmarked}
    imported.waiting = len(waiting - {change.student for change in changes})
    return imported


def _valid(
    course: Course, scheme: Scheme, task: Task, standing: Standing, marks: list[Given]
) -> list[Given]:
    version = current_answer(course, scheme, task, standing).version
    current = _latest([given for given in marks if given.version == version])
    if not current:
        raise UserError(f"The answer has changed since {_names(marks)} marked it.")
    for given in current:
        if not 0 <= given.score <= task.points:
            raise UserError(f"{_said(given)}, which is not from 0 to {task.points:g}.")
        if len(given.comment) > MAX_COMMENT:
            raise UserError(f"{given.marker}'s comment is over {MAX_COMMENT:,} characters long.")
    return current


def _held(standing: Standing, task: Task) -> CellScore:
    """What the gradebook has now."""
    for mark in standing.marks:
        if mark.cell == task.cell:
            return mark
    raise UserError("It is not in the gradebook. Run `partition-lab grade`.")


def _agreed(new: list[Given], taken: list[Given], held: CellScore, replace: bool) -> list[Given]:
    """The marks, one a marker, that give the score. A marker may correct their own earlier one."""
    behind = [x for x in taken if x.version == new[0].version and _same(x.score, held.score)]
    is_imported = _stands(held) and bool(behind)
    marks = _latest([*behind, *new]) if is_imported and not replace else new
    if not all(_same(given.score, marks[0].score) for given in marks):
        raise UserError(f"Markers disagree: {', and '.join(map(_said, marks))}.")
    if _stands(held) and not (is_imported or replace or _same(marks[0].score, held.score)):
        raise UserError(f"{_said(marks[0])}, but the gradebook already has {held.score:g}.")
    return marks


def _comment(present: str, taken: list[Given], agreed: list[Given]) -> str:
    """The markers' comments, after whatever was typed in formgrader."""

    def joined(texts: Sequence[str]) -> str:
        return "\n\n".join(dict.fromkeys(filter(None, texts)))

    typed = present.replace(joined([given.comment for given in taken]), "").strip()
    return joined([typed, joined([given.comment for given in agreed])])


def _latest(marks: list[Given]) -> list[Given]:
    return list({given.browser: given for given in sorted(marks, key=lambda x: x.at)}.values())


def _stands(held: CellScore) -> bool:
    return held.by_hand and not held.awaited


def _same(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=1e-6)


def _said(given: Given) -> str:
    return f"{given.marker} gave {given.score:g}"


def _names(marks: list[Given]) -> str:
    return " and ".join(dict.fromkeys(given.marker for given in marks))
