"""Grades as a plain table: a row for each submission, or for each student."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.exports.outcome import Outcome
from partition_grader.course.exports.records import records
from partition_grader.course.grades.final import Standing, standings
from partition_grader.lms.columns import spell
from partition_grader.lms.people import Person
from partition_grader.lms.sheets import Sheet, as_text
from partition_grader.output import write_file

_WHO = ("student_id", "name", "email", "lms_id")
_WHEN = ("submitted_utc", "marked_late")
_SCORES = ("raw_score", "late_penalty", "score", "max_score")


def export_plain(course: Course, lessons: Sequence[str], output: Path) -> Outcome:
    rows, left = [], []
    for lesson in lessons:
        for student, standing in standings(course, lesson).items():
            rows.append(_plain_row(lesson, standing))
            if standing.waiting:
                left.append((student, f"{lesson}: {standing.waiting}"))
    _write(output, ["lesson", *_WHO, "typed_id", *_WHEN, *_SCORES, "note"], rows)
    return Outcome(len(rows) - len(left), left)


def export_totals(course: Course, lessons: Sequence[str], output: Path) -> Outcome:
    """Over the lessons that anyone has handed in. One that a student has not counts as 0."""
    classes = {lesson: found for lesson in lessons if (found := standings(course, lesson))}
    maximum = sum(next(iter(found.values())).max_score for found in classes.values())
    rows, left = [], []
    for record in records(classes):
        own, person = dict(record.parts), record.parts[-1][1].person
        missing = [lesson for lesson in classes if lesson not in own]
        held = [f"{lesson}: {one.waiting}" for lesson, one in record.parts if one.waiting]
        held += record.doubts
        scores = {x: one.score for x, one in own.items() if one.score is not None}
        cells = [spell(scores[lesson]) if lesson in scores else "" for lesson in classes]
        note = " ".join(held or (f"{lesson}: No submission." for lesson in missing))
        total = "" if held else spell(sum(scores.values()))
        rows.append([*_who(person), *cells, total, spell(maximum), note])
        if held:
            left.append((person.id, note))
    _write(output, [*_WHO, *classes, "total", "max_total", "note"], rows)
    return Outcome(len(rows) - len(left), left)


def _who(person: Person) -> list[str]:
    lms_id = person.entry.key if person.entry else person.lms_id
    email = person.email or (person.entry.email if person.entry else "")
    return [person.id, person.name, email, lms_id]


def _plain_row(lesson: str, standing: Standing) -> list[str]:
    scores = ["", "", ""]
    if standing.score is not None:
        scores = [spell(x) for x in (standing.points, standing.penalty, standing.score)]
    return [
        lesson,
        *_who(standing.person),
        (standing.result.typed_id if standing.result else None) or "",
        f"{standing.submitted:%Y-%m-%d %H:%M:%S}" if standing.submitted else "",
        "yes" if standing.marked_late else "",
        *scores,
        spell(standing.max_score),
        " ".join(filter(None, [standing.waiting, *standing.doubts])),
    ]


def _write(output: Path, header: list[str], rows: Iterable[list[str]]) -> None:
    sheet = Sheet(output.name, header, [[as_text(cell) for cell in row] for row in rows])
    write_file(output, sheet.as_bytes())
