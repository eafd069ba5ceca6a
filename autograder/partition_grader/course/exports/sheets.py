"""Grades out, into the instructor's own Canvas or Moodle sheet."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.exports.filling import Filled, fill
from partition_grader.course.grades.final import Standing, standings
from partition_grader.course.nbgrader.gradebook import give_names
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.course.submissions.revising import note_worksheet
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.lms import canvas, moodle
from partition_grader.lms.columns import Column
from partition_grader.lms.names import ANONYMOUS
from partition_grader.lms.people import Keys, Person
from partition_grader.lms.sheets import Sheet
from partition_grader.output import write_file


@dataclass
class Exported:
    column: Column
    written: Sheet
    filled: Filled
    max_score: float


def export_canvas(
    course: Course, lesson: str, sheet: Path, output: Path, column: str | None = None
) -> Exported:
    chosen = canvas.grade_column(canvas.read_gradebook(sheet), _titles(course, lesson), column)
    filled, max_score = _fill(course, lesson, chosen, canvas.keys)
    with open_gradebook(course) as db:
        names = {s: " ".join(reversed(name.split(", ", 1))) for s, name in filled.names.items()}
        give_names(db, names)
        db.commit()
    written = canvas.for_import(chosen, filled.rows)
    return _write(Exported(chosen, written, filled, max_score), sheet, output)


def export_moodle(course: Course, lesson: str, sheet: Path, output: Path) -> Exported:
    column = moodle.grade_column(moodle.read_worksheet(sheet))
    filled, max_score = _fill(course, lesson, column, moodle.keys)
    filled.advice = (
        "Upload it before the feedback zip. Moodle skips a row whose grade or feedback has changed "
        "since the worksheet was downloaded."
    )
    note_worksheet(course, lesson, filled.groups, moodle.accounts(column))
    return _write(Exported(column, column.sheet, filled, max_score), sheet, output)


def _fill(
    course: Course, lesson: str, column: Column, keys: Callable[[Person], Keys]
) -> tuple[Filled, float]:
    found = standings(course, lesson)
    if not found:
        raise UserError(f"Nobody has handed in {lesson}. Run `partition-lab collect` first.")
    filled = fill(column, found, keys)
    if not filled.matched:
        raise UserError(
            f"No row of {column.sheet.name} is a student who handed in {lesson}. {_why(found)}"
        )
    return filled, next(iter(found.values())).max_score


def _write(exported: Exported, source: Path, output: Path) -> Exported:
    if output.exists() and output.samefile(source):
        raise UserError(f"{source.name} is left as it is. Name another file to write.")
    write_file(output, exported.written.as_bytes())
    return exported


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
