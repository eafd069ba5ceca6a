"""One lesson's part of the gradebook, read and written in batches. nbgrader commits each row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from partition_grader.course.config import Course
from partition_grader.course.nbgrader.lateness import late_rule
from partition_grader.course.nbgrader.tables import (
    ASSIGNMENT,
    CELL,
    COMMENT,
    COMMENTED_KINDS,
    GRADE,
    GRADE_CELL,
    GRADED_KINDS,
    NOTEBOOK,
    STUDENT,
    SUBMISSION,
    SUBMITTED,
    TASK_CELL,
    add_blanks,
    new_id,
)
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.lms.names import spellings
from partition_grader.lms.people import Person


class Grade(NamedTuple):
    cell: str
    points: float
    notebook: str  # the lesson's name, unless the course has put more notebooks beside it
    auto_score: float | None
    manual_score: float | None
    extra_credit: float | None
    needs_manual_grade: bool

    @property
    def score(self) -> float:
        given = self.auto_score if self.manual_score is None else self.manual_score
        return 0.0 if given is None else given + (self.extra_credit or 0.0)


@dataclass
class Submission:
    id: str
    time: datetime | None = None  # in UTC
    extension: timedelta | None = None
    notebooks: dict[str, str] = field(default_factory=dict)  # the id of each, by its name
    penalties: dict[str, float | None] = field(default_factory=dict)  # alike


class LessonBook:
    """Nothing is kept until `commit`. With `only`, no other student's rows are read."""

    def __init__(
        self, db: Connection, course: Course, scheme: Scheme, only: str | None = None
    ) -> None:
        self.db, self.course, self.lesson, self._only = db, course, scheme.lesson, only
        assignment = find_assignment(db, course, self.lesson)
        self._assignment = assignment.id if assignment else ""
        self.due: datetime | None = assignment.duedate if assignment else None
        self._notebooks = {row.id: row.name for row in self._of_lesson(NOTEBOOK)}
        self._cells = {row.id: row for row in cells_of(db, self._notebooks)}
        own = [c for c in self._cells.values() if self._notebooks[c.notebook_id] == self.lesson]
        self._graded = {c.name: c.id for c in own if c.type in GRADED_KINDS}
        self._commented = {c.name: c.id for c in own if c.type in COMMENTED_KINDS}
        worth = {name: self._cells[cell].points for name, cell in self._graded.items()}
        if not assignment or worth != {task.cell: task.points for task in scheme.tasks}:
            raise UserError(
                f"The gradebook does not match {self.lesson} as it was last released. "
                f"Run `partition-lab course release {self.lesson}`."
            )
        self.max_score = round(sum((cell.points or 0.0 for cell in self._cells.values()), 0.0), 9)
        self.submissions = self._read_submissions()

    def commit(self) -> None:
        self.db.commit()

    def grades(self, student: str | None = None) -> dict[str, list[Grade]]:
        """Of one student, or of all."""
        found = defaultdict(list)
        about = {
            c.id: (c.name, c.points, self._notebooks[c.notebook_id]) for c in self._cells.values()
        }
        for who, cell, values in self._rows(GRADE, student or self._only):
            found[who].append(Grade(*about[cell], *values))
        return found

    def comments(self) -> dict[str, dict[str, str]]:
        """What markers wrote, by student and answer cell."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        written = COMMENT.c.manual_comment.is_not(None)
        for who, cell, (_, comment) in self._rows(COMMENT, self._only, written):
            found[who][self._cells[cell].name] = comment
        return found

    def due_for(self, student: str) -> datetime | None:
        submission = self.submissions.get(student)
        return self.due and self.due + (submission and submission.extension or timedelta())

    def seconds_late(self, student: str) -> float:
        time, due = self.submissions[student].time, self.due_for(student)
        return max(0.0, (time - due).total_seconds()) if time and due else 0.0

    def admits(self, student: str) -> bool:
        return self.course.config.Autograde.get("create_student", True) or self._knows(student)

    def enrol(self, student: str) -> None:
        """Make this student's rows, unless they are there."""
        if student not in self.submissions:
            if not self._knows(student):
                self.db.execute(STUDENT.insert(), {"id": student})
            self.submissions[student] = new = Submission(new_id())
            row: dict[str, Any] = {"assignment_id": self._assignment, "student_id": student}
            self.db.execute(SUBMISSION.insert(), {"id": new.id, **row})
        submission = self.submissions[student]
        for source, name in self._notebooks.items():
            if name not in submission.notebooks:
                submission.notebooks[name] = notebook = new_id()
                row = {"assignment_id": submission.id, "notebook_id": source, "flagged": False}
                self.db.execute(SUBMITTED.insert(), {"id": notebook, **row})
                cells = [(c.id, c.type) for c in self._cells.values() if c.notebook_id == source]
                add_blanks(self.db, [notebook], cells)

    def set_due(self, due: datetime) -> None:
        self.due, ours = due, ASSIGNMENT.c.id == self._assignment
        self.db.execute(ASSIGNMENT.update().where(ours), {"duedate": due})

    def set_time(self, student: str, time: datetime | None) -> None:
        self.submissions[student].time = time
        self.db.execute(_SET_SUBMISSION, {"row": self.submissions[student].id, "timestamp": time})

    def set_extension(self, student: str, extension: timedelta | None) -> None:
        submission = self.submissions[student]
        submission.extension = extension
        self.db.execute(_SET_SUBMISSION, {"row": submission.id, "extension": extension})

    def set_grades(self, student: str, values: Mapping[str, Mapping[str, Any]]) -> None:
        """New values for the same columns of each cell."""
        self._set(_SET_GRADE, self._graded, student, values)

    def set_comments(self, student: str, values: Mapping[str, Mapping[str, Any]]) -> None:
        self._set(_SET_COMMENT, self._commented, student, values)

    def takes_comment(self, cell: str) -> bool:
        return cell in self._commented

    def flag(self, student: str, flagged: bool) -> None:
        if student in self.submissions:
            notebook = self.submissions[student].notebooks.get(self.lesson)
            self.db.execute(_SET_SUBMITTED, {"row": notebook, "flagged": flagged})

    def renew_penalties(self, grades: Mapping[str, list[Grade]]) -> None:
        """As nbgrader's AssignLatePenalties would work them out for these grades, now."""
        rule, changed = late_rule(self.course), []
        for student, own in grades.items():
            submission, late = self.submissions[student], self.seconds_late(student)
            for name, notebook in submission.notebooks.items():
                score = sum(grade.score for grade in own if grade.notebook == name)
                penalty = rule(student, score, late) if rule and late else None
                if penalty != submission.penalties.get(name):
                    submission.penalties[name] = penalty
                    changed.append({"row": notebook, "late_submission_penalty": penalty})
        if changed:
            self.db.execute(_SET_SUBMITTED, changed)

    def _set(
        self, update: Any, cells: Mapping[str, str], student: str, values: Mapping[str, Any]
    ) -> None:
        notebook = self.submissions[student].notebooks[self.lesson]
        rows = [{"notebook": notebook, "cell": cells[c], **v} for c, v in values.items()]
        if rows:
            self.db.execute(update, rows)

    def _of_lesson(self, rows: Any, *where: Any) -> Any:
        ours = rows.c.assignment_id == self._assignment
        return self.db.execute(select(rows).where(ours, *where))

    def _read_submissions(self) -> dict[str, Submission]:
        theirs = [SUBMISSION.c.student_id == self._only] if self._only else []
        rows = self._of_lesson(SUBMISSION, *theirs)
        found = {row.student_id: Submission(row.id, row.timestamp, row.extension) for row in rows}
        by_id = {submission.id: submission for submission in found.values()}
        query = select(SUBMITTED).where(SUBMITTED.c.notebook_id.in_(self._notebooks))
        if self._only:
            query = query.where(SUBMITTED.c.assignment_id.in_(by_id))
        for row in self.db.execute(query):
            if submission := by_id.get(row.assignment_id):
                name = self._notebooks[row.notebook_id]
                submission.notebooks[name] = row.id
                submission.penalties[name] = row.late_submission_penalty
        return found

    def _rows(self, rows: Any, student: str | None, *where: Any) -> Iterator[tuple[str, str, Any]]:
        """Grades or comments: the student, the cell's id, and the columns after the three ids."""
        students = self.submissions.keys() & {student} if student else self.submissions
        whose = {n: s for s in students for n in self.submissions[s].notebooks.values()}
        # Their only index starts with the cell, so a search by notebook alone would read them all.
        query = select(rows).where(rows.c.cell_id.in_(self._cells), *where)
        if student:
            query = query.where(rows.c.notebook_id.in_(whose))
        for _, notebook, cell, *values in self.db.execute(query):
            if notebook in whose:
                yield whose[notebook], cell, values

    def _knows(self, student: str) -> bool:
        return self.db.scalar(select(STUDENT.c.id).where(STUDENT.c.id == student)) is not None


def find_assignment(db: Connection, course: Course, lesson: str) -> Any:
    found = db.execute(select(ASSIGNMENT).where(ASSIGNMENT.c.name == lesson)).first()
    if found and course.shares_gradebook and found.course_id != course.course_id:
        raise UserError(
            f'In this gradebook {lesson} belongs to the course "{found.course_id}", and nbgrader '
            "lets a name stand only once. Give each course a database of its own."
        )
    return found


def is_released(db: Connection, lesson: str) -> bool:
    named = ASSIGNMENT.c.name == lesson, NOTEBOOK.c.assignment_id == ASSIGNMENT.c.id
    return db.scalar(select(NOTEBOOK.c.id).where(*named)) is not None


def cells_of(db: Connection, notebooks: Iterable[str]) -> list[Any]:
    """Rows of CELL with their `points`."""
    points = func.coalesce(GRADE_CELL.c.max_score, TASK_CELL.c.max_score).label("points")
    query = select(CELL, points).where(CELL.c.notebook_id.in_(notebooks))
    for kind in GRADE_CELL, TASK_CELL:
        query = query.outerjoin_from(CELL, kind, kind.c.id == CELL.c.id)
    return list(db.execute(query))


def people(db: Connection) -> dict[str, Person]:
    def person(row: Any) -> Person:
        name = " ".join(filter(None, (row.first_name, row.last_name)))
        return Person(row.id, None, name, row.email or "", row.lms_user_id or "")

    return {row.id: person(row) for row in db.execute(select(STUDENT))}


def give_names(db: Connection, names: Mapping[str, str]) -> None:
    """To the students who have none, or only one that Canvas has run together."""
    for student, person in people(db).items():
        name = names.get(student, "")
        if name != person.name and (not person.name or person.name in spellings(name)):
            first, _, last = name[:128].rpartition(" ")
            db.execute(_SET_STUDENT, {"row": student, "first_name": first, "last_name": last})


_SET_STUDENT, _SET_SUBMISSION, _SET_SUBMITTED = (
    rows.update().where(rows.c.id == bindparam("row")) for rows in (STUDENT, SUBMISSION, SUBMITTED)
)
_SET_GRADE, _SET_COMMENT = (
    rows.update().where(
        rows.c.cell_id == bindparam("cell"), rows.c.notebook_id == bindparam("notebook")
    )
    for rows in (GRADE, COMMENT)
)
