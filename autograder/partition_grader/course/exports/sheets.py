"""Grades out: into the instructor's own Canvas or Moodle sheet, or as a plain table."""

import csv
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.exports.filling import Filled, fill
from partition_grader.course.grades.final import Standing, standings
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.lms import canvas, moodle
from partition_grader.lms.columns import Column, spell
from partition_grader.lms.names import ANONYMOUS
from partition_grader.lms.people import Person
from partition_grader.lms.sheets import as_text
from partition_grader.output import drafted

_WHO = ("lesson", "student_id", "name", "email", "lms_id", "typed_id")
_WHEN = ("submitted_utc", "marked_late")
PLAIN = (*_WHO, *_WHEN, "raw_score", "late_penalty", "score", "max_score", "note")


@dataclass
class Exported:
    column: Column
    filled: Filled
    max_score: float


def export_canvas(
    course: Course, lesson: str, sheet: Path, output: Path, column: str | None = None
) -> Exported:
    chosen = canvas.grade_column(canvas.read_gradebook(sheet), _titles(course, lesson), column)
    return _export(course, lesson, chosen, canvas.keys, sheet, output)


def export_moodle(course: Course, lesson: str, sheet: Path, output: Path) -> Exported:
    column = moodle.grade_column(moodle.read_worksheet(sheet))
    return _export(course, lesson, column, moodle.keys, sheet, output)


def export_plain(course: Course, lessons: Sequence[str], output: Path) -> Filled:
    """One row for each submission."""
    filled = Filled()
    # With the byte-order mark, Excel shows accents as they are.
    with drafted(output) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(PLAIN)
        for lesson in lessons:
            for student, standing in standings(course, lesson).items():
                writer.writerow(map(as_text, _plain_row(lesson, standing)))
                filled.count += not standing.waiting
                if standing.waiting:
                    filled.left.append((student, f"{lesson}: {standing.waiting}"))
    return filled


def _export(
    course: Course,
    lesson: str,
    column: Column,
    keys: Callable[[Person], list[str]],
    sheet: Path,
    output: Path,
) -> Exported:
    if output.exists() and output.samefile(sheet):
        raise UserError(f"{sheet.name} is left as it is. Name another file to write.")
    found = standings(course, lesson)
    if not found:
        raise UserError(f"Nobody has handed in {lesson}. Run `partition-lab collect` first.")
    filled = fill(column, found, keys)
    if not filled.matched:
        raise UserError(
            f"No row of {sheet.name} is a student who handed in {lesson}. {_why(found)}"
        )
    with drafted(output) as draft:
        draft.write_bytes(column.sheet.as_bytes())
    return Exported(column, filled, next(iter(found.values())).max_score)


def _why(found: dict[str, Standing]) -> str:
    first = next(iter(found.values())).person
    if first.entry is None:
        return f'Students\' folders, such as "{first.id}", must be named by an id in the sheet.'
    if first.entry.key.startswith(ANONYMOUS):
        return "The download was anonymous. Turn anonymous grading off, and collect a new one."
    if first.entry.lms == "moodle":
        return "It came from Moodle, where each assignment has a worksheet of its own."
    return "It came from Canvas. Is this the gradebook of the same course?"


def _titles(course: Course, lesson: str) -> list[str]:
    """What an instructor may have called the assignment."""
    texts = "\n".join(
        cell["source"]
        for cell in Scheme(course.scheme(lesson)).cells[:3]
        if cell["cell_type"] == "markdown"
    )
    titles = [lesson, *re.findall(r"^# (?:\d+\. )?(.+)$", texts, re.MULTILINE)[:1]]
    if numbered := re.fullmatch(r"(\d+)_(.+)", lesson):
        titles += [numbered[2], f"Lesson {numbered[1]}", f"Partition Lab {numbered[1]}"]
    return titles


def _plain_row(lesson: str, standing: Standing) -> list[str]:
    person, entry, result = standing.person, standing.person.entry, standing.result
    scores = ["", "", ""]
    if standing.score is not None:
        scores = [spell(x) for x in (standing.points, standing.penalty, standing.score)]
    return [
        *(lesson, person.id, person.name, person.email, entry.key if entry else person.lms_id),
        (result.typed_id if result else None) or "",
        f"{standing.submitted:%Y-%m-%d %H:%M:%S}" if standing.submitted else "",
        "yes" if standing.marked_late else "",
        *scores,
        spell(standing.max_score),
        " ".join(filter(None, [standing.waiting, *standing.doubts])),
    ]
