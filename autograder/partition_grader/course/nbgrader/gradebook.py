"""Write to nbgrader's gradebook, in one transaction a batch. Its own API commits for each row."""

import contextlib
import os
import sysconfig
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any

from nbgrader import api
from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.exc import DatabaseError

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.grading.results import Item, Result, awaits_mark
from partition_grader.grading.scheme import Scheme

STUDENT, SUBMISSION = api.Student.__table__, api.SubmittedAssignment.__table__
NOTEBOOK, GRADE, COMMENT = (m.__table__ for m in (api.SubmittedNotebook, api.Grade, api.Comment))


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    # To make a new gradebook nbgrader runs `alembic`, which is not on PATH unless activated.
    scripts = sysconfig.get_path("scripts")
    if scripts not in (path := os.environ.get("PATH", "")).split(os.pathsep):
        os.environ["PATH"] = f"{path}{os.pathsep}{scripts}"
    try:
        with api.Gradebook(course.db_url, course.course_id) as gradebook:
            yield gradebook
    except DatabaseError as error:
        raise UserError(f"The gradebook cannot be used: {error.orig}.") from None


class LessonBook:
    """One lesson's part of the gradebook. Nothing is kept until `commit`."""

    def __init__(self, gradebook: api.Gradebook, course: Course, scheme: Scheme) -> None:
        self.course, self.db = course, gradebook.db
        self.lesson = lesson = scheme.lesson
        try:
            notebook = gradebook.find_notebook(lesson, lesson)
        except api.MissingEntry:
            notebook = None
        graded = [*notebook.grade_cells, *notebook.task_cells] if notebook else []
        if not notebook or {c.name: c.max_score for c in graded} != {
            task.cell: task.points for task in scheme.tasks
        }:
            raise UserError(
                f"The gradebook does not match {lesson} as it was last released. "
                f"Run `partition-lab course release {lesson}`."
            )
        self.assignment_id, self.notebook_id = notebook.assignment_id, notebook.id
        self.cells = {cell.name: cell.id for cell in graded}
        self.names = {cell.id: cell.name for cell in graded}
        self.answers = {cell.name: cell.id for cell in notebook.solution_cells}
        self.blanks = {  # each notebook of the assignment: its cells for grades, and for comments
            n.id: [
                [c.id for c in (*own, *n.task_cells)] for own in (n.grade_cells, n.solution_cells)
            ]
            for n in notebook.assignment.notebooks
        }
        rows = select(SUBMISSION.c.student_id, SUBMISSION.c.id, NOTEBOOK.c.id).where(
            NOTEBOOK.c.assignment_id == SUBMISSION.c.id, NOTEBOOK.c.notebook_id == self.notebook_id
        )
        self.submissions = {student: (one, two) for student, one, two in self.db.execute(rows)}

    def admits(self, student: str) -> bool:
        return self.course.config.Autograde.get("create_student", True) or self._knows(student)

    def record(
        self, student: str, result: Result, time: datetime | None, before: Result | None
    ) -> None:
        """Manual scores and comments stay. `result` is told of those that need a second look."""
        if student not in self.submissions:
            self._add_submission(student)
        submission, notebook = self.submissions[student]
        if time:
            self.db.execute(_SET_TIME, {"row": submission, "timestamp": time})
        found = self.db.execute(_GRADES, {"notebook": notebook, "cells": [*self.cells.values()]})
        old, changed = {self.names[row.cell_id]: row for row in found}, _changed(before, result)
        result.outdated = {
            cell: row.manual_score
            for cell, row in old.items()
            if row.manual_score is not None and (cell in changed or awaits_mark(row, cell, before))
        }
        grades = [_grade(old[i.cell], i, i.cell in result.outdated) for i in result.items]
        comments = [
            {"notebook": notebook, "cell": cell, "auto_comment": _comment(item)}
            for item in result.items
            if (cell := self.answers.get(item.name))
        ]
        for statement, rows in (_SET_GRADE, grades), (_SET_COMMENT, comments):
            if rows:
                self.db.execute(statement, rows)

    def flag(self, student: str, flagged: bool) -> None:
        if student in self.submissions:
            self.db.execute(
                _SET_NOTEBOOK, {"row": self.submissions[student][1], "flagged": flagged}
            )

    def apply_late_penalties(self, students: Collection[str]) -> None:
        """As nbgrader's AssignLatePenalties does, with the course's own plug-in."""
        self.db.expire_all()
        submissions = select(api.SubmittedAssignment).filter_by(assignment_id=self.assignment_id)
        if len(students) == 1:
            submissions = submissions.filter_by(student_id=next(iter(students)))
        penalties = []
        for submission in self.db.scalars(submissions):
            student = submission.student_id
            if student in students and student in self.submissions:
                row, penalty = self.submissions[student][1], None
                if submission.assignment.duedate and (late := submission.total_seconds_late):
                    score = sum(grade.score for grade in self._grades(row))
                    asked = self._late_plugin.late_submission_penalty(student, score, late)
                    penalty = None if asked is None else max(0, min(asked, score))
                penalties.append({"row": row, "late_submission_penalty": penalty})
        if penalties:
            self.db.execute(_SET_NOTEBOOK, penalties)

    def awaiting(self, found: Mapping[str, Result]) -> dict[str, set[str]]:
        """For each student, the cells that wait for a manual mark."""
        students = {notebook: student for student, (_, notebook) in self.submissions.items()}
        unsure = GRADE.c.needs_manual_grade | GRADE.c.auto_score.is_(None)
        cells: dict[str, set[str]] = {}
        for row in self.db.execute(select(GRADE).where(GRADE.c.cell_id.in_(self.names), unsure)):
            student, cell = students.get(row.notebook_id), self.names[row.cell_id]
            if student and awaits_mark(row, cell, found.get(student)):
                cells.setdefault(student, set()).add(cell)
        return cells

    def commit(self) -> None:
        self.db.commit()

    def _knows(self, student: str) -> bool:
        return self.db.scalar(select(STUDENT.c.id).where(STUDENT.c.id == student)) is not None

    def _grades(self, notebook: str) -> Any:
        mine = api.Grade.cell_id.in_(self.cells.values()), api.Grade.notebook_id == notebook
        return self.db.execute(select(api.Grade.score.label("score")).where(*mine))

    @cached_property
    def _late_plugin(self) -> Any:
        from nbgrader.preprocessors import AssignLatePenalties

        self.course.allow_imports()
        try:
            penalties = AssignLatePenalties(config=self.course.config)
            penalties.init_plugin()
        except Exception as error:
            raise UserError(f"The course's late penalty does not load: {error}") from None
        return penalties.plugin_inst

    def _add_submission(self, student: str) -> None:
        if not self._knows(student):
            self.db.execute(insert(STUDENT), {"id": student})
        submission = api.new_uuid()
        row = {"id": submission, "assignment_id": self.assignment_id, "student_id": student}
        self.db.execute(insert(SUBMISSION), row)
        for source, cells in self.blanks.items():
            notebook = api.new_uuid()
            row = {"id": notebook, "assignment_id": submission, "notebook_id": source}
            self.db.execute(insert(NOTEBOOK), row)
            for table, ids in zip((GRADE, COMMENT), cells, strict=True):
                if rows := [{"notebook_id": notebook, "cell_id": cell} for cell in ids]:
                    self.db.execute(insert(table), rows)
            if source == self.notebook_id:
                self.submissions[student] = submission, notebook


def _grade(old: Any, item: Item, outdated: bool) -> dict[str, Any]:
    # No score is not a score of zero: formgrader shows the cell as waiting for a mark.
    waits = item.status in ("attention", "manual") and item.max_score > 0
    needs_mark = waits if old.manual_score is None else outdated
    score = None if waits else item.score
    return {"row": old.id, "auto_score": score, "needs_manual_grade": needs_mark}


def _changed(before: Result | None, now: Result) -> set[str]:
    def gist(item: Item) -> object:
        return item.status, item.aspects, item.digest

    old = {item.cell: gist(item) for item in before.items} if before else {}
    return {item.cell for item in now.items if old.get(item.cell, gist(item)) != gist(item)}


def _comment(item: Item) -> str | None:
    return "No response." if item.status == "unanswered" else None


# The only index on grades starts with the cell, so a search by notebook alone would read them all.
_GRADES = select(GRADE).where(
    GRADE.c.cell_id.in_(bindparam("cells", expanding=True)),
    GRADE.c.notebook_id == bindparam("notebook"),
)
_SET_TIME = update(SUBMISSION).where(SUBMISSION.c.id == bindparam("row"))
_SET_NOTEBOOK = update(NOTEBOOK).where(NOTEBOOK.c.id == bindparam("row"))
_SET_GRADE = update(GRADE).where(GRADE.c.id == bindparam("row"))
_SET_COMMENT = update(COMMENT).where(
    COMMENT.c.cell_id == bindparam("cell"), COMMENT.c.notebook_id == bindparam("notebook")
)
