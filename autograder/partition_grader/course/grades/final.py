"""Where each student stands in a lesson: a final grade, or the reason why there is none yet."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from partition_grader.course.config import Course
from partition_grader.course.grades import result_files
from partition_grader.course.submissions import history
from partition_grader.course.submissions.misplaced import misplaced
from partition_grader.grading.choosing import fingerprint
from partition_grader.grading.results import Result, awaits_mark
from partition_grader.grading.scheme import Scheme
from partition_grader.lms.people import Entry, Person
from partition_grader.lms.unpacking import work_digest

_GRADE_AGAIN = "Run `partition-lab grade`."


@dataclass(frozen=True)
class CellScore:
    cell: str
    score: float
    by_hand: bool
    awaited: bool


@dataclass
class Standing:
    person: Person
    max_score: float
    result: Result | None = None
    marks: list[CellScore] = field(default_factory=list)
    penalty: float = 0.0
    submitted: datetime | None = None  # in UTC
    problem: str = ""  # why the marks, such as they are, cannot be trusted

    @property
    def points(self) -> float:
        """What has been earned so far, before any penalty."""
        return sum(mark.score for mark in self.marks)

    @property
    def unmarked(self) -> list[str]:
        return [mark.cell for mark in self.marks if mark.awaited]

    @property
    def waiting(self) -> str:
        if self.problem or not self.unmarked:
            return self.problem
        return f"Waits for a manual mark: {', '.join(self.unmarked)}."

    @property
    def score(self) -> float | None:
        return None if self.waiting else max(0.0, self.points - self.penalty)

    @property
    def marked_late(self) -> bool:
        return bool(self.person.entry and self.person.entry.late)

    @property
    def doubts(self) -> list[str]:
        """What needs attention but does not hold the grade back."""
        if not self.result:
            return []
        return self.result.id_flags if self.result.hold else self.result.attention

    @property
    def remarks(self) -> list[str]:
        penalty = [f"Late: {self.penalty:g} points off."] if self.penalty else []
        return penalty + self.doubts


def standings(course: Course, lesson: str) -> dict[str, Standing]:
    """Everyone who has handed this lesson in."""
    scheme, entries = Scheme(course.scheme(lesson)), history.read(course, lesson)
    graded = result_files.read_all(course, lesson)
    people, recorded, max_score = _read_gradebook(course, scheme, graded)
    handed_in = set(course.students(lesson))
    refused = {student for student, entry in entries.items() if entry.refused}
    astray, found = misplaced(course, lesson), {}
    for student in sorted({*handed_in, *recorded, *refused, *astray} - course.excluded):
        person = people.get(student) or Person(student)
        person.entry = entries.get(student)
        standing = recorded.get(student) or Standing(person, max_score)
        standing.result = graded.get(student)
        folder = course.folder("submitted", lesson, student)
        now = fingerprint(folder, scheme) if student in handed_in else None
        problem = _refusal(person.entry, folder) or _problem(standing, now)
        standing.problem = problem and astray.get(student, problem)
        found[student] = standing
    return found


def _refusal(entry: Entry | None, folder: Path) -> str:
    if entry and entry.refused and entry.refused_over == work_digest(folder):
        return f"Could not be collected. {entry.refused}"
    return ""


def _problem(standing: Standing, fingerprint: str | None) -> str:
    result = standing.result
    by_hand = {mark.cell for mark in standing.marks if mark.by_hand and not mark.awaited}
    if result is None or not standing.marks:
        if standing.marks and len(by_hand) == len(standing.marks):
            return ""
        return " ".join(result.attention if result else ()) or f"Not graded yet. {_GRADE_AGAIN}"
    if fingerprint and result.fingerprint and fingerprint != result.fingerprint:
        return f"The work or its points have changed since it was graded. {_GRADE_AGAIN}"
    held = {mark.cell for mark in standing.marks if not result.graded or mark.cell in result.held}
    if held - by_hand:
        own = (reason for reason in result.attention if reason not in result.id_flags)
        return " ".join(own) or "It could not be graded."
    return ""


def _read_gradebook(
    course: Course, scheme: Scheme, graded: dict[str, Result]
) -> tuple[dict[str, Person], dict[str, Standing], float]:
    # nbgrader takes seconds to import, and its own properties cost a query for each grade.
    from sqlalchemy import select

    from partition_grader.course.nbgrader import gradebook as book

    with book.open_gradebook(course) as gradebook:
        db, part = gradebook.db, book.LessonBook(gradebook, course, scheme)
        assignment = gradebook.find_assignment(scheme.lesson)
        if assignment.duedate:  # marks and extensions given since `grade` count. Nothing is saved.
            part.apply_late_penalties(set(part.submissions))
        cells = {c.id: c for n in assignment.notebooks for c in (*n.grade_cells, *n.task_cells)}
        worth = {key: (cell.name, cell.max_score) for key, cell in cells.items()}
        max_score = float(sum(points for _, points in worth.values()))
        people = {row.id: _person(row) for row in db.execute(select(book.STUDENT))}
        grades = defaultdict(list)
        for row in db.execute(select(book.GRADE).where(book.GRADE.c.cell_id.in_(cells))):
            if worth[row.cell_id][1] or row.extra_credit:
                grades[row.notebook_id].append(row)
        one, many = book.SUBMISSION.c, book.NOTEBOOK.c
        notebooks = select(one.student_id, one.timestamp, many.id, many.late_submission_penalty)
        notebooks = notebooks.where(
            many.assignment_id == one.id, one.assignment_id == assignment.id
        )
        recorded: dict[str, Standing] = {}
        for student, time, notebook, penalty in db.execute(notebooks):
            standing = recorded.setdefault(student, Standing(people[student], max_score))
            result = graded.get(student)
            standing.marks += [_mark(*worth[g.cell_id], g, result) for g in grades[notebook]]
            standing.penalty += penalty or 0.0
            standing.submitted = time
        db.rollback()
    return people, recorded, max_score


def _person(row: Any) -> Person:
    name = " ".join(filter(None, (row.first_name, row.last_name)))
    return Person(row.id, None, name, row.email or "", row.lms_user_id or "")


def _mark(cell: str, points: float, row: Any, result: Result | None) -> CellScore:
    given = row.auto_score if row.manual_score is None else row.manual_score
    awaited = bool(points) and awaits_mark(row, cell, result)
    score = 0.0 if given is None else given + (row.extra_credit or 0.0)
    return CellScore(cell, score, row.manual_score is not None, awaited)
