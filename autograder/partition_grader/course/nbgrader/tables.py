"""nbgrader's gradebook as plain tables, which saves the second that importing nbgrader takes."""

import contextlib
import uuid
from collections.abc import Iterator
from typing import Any

from sqlalchemy import (
    URL,
    Boolean,
    Connection,
    DateTime,
    Enum,
    Float,
    Interval,
    NullPool,
    TableClause,
    column,
    create_engine,
    table,
)
from sqlalchemy.exc import ArgumentError, DatabaseError

from partition_grader.course.config import Course
from partition_grader.errors import UserError


def _table(name: str, texts: str, **typed: Any) -> TableClause:
    return table(name, *map(column, texts.split()), *(column(n, t) for n, t in typed.items()))


_GRADED = {"max_score": Float, "cell_type": Enum("code", "markdown", name="grade_cell_type")}

COURSE = _table("course", "id")
ASSIGNMENT = _table("assignment", "id name course_id", duedate=DateTime)
NOTEBOOK = _table("notebook", "id name assignment_id kernelspec")
CELL = _table("base_cell", "id name notebook_id type")
GRADE_CELL = _table("grade_cells", "id", **_GRADED)
TASK_CELL = _table("task_cells", "id", **_GRADED)
SOLUTION_CELL = _table("solution_cells", "id")
SOURCE_CELL = _table(
    "source_cell",
    "id name source checksum notebook_id",
    cell_type=Enum("code", "markdown", name="source_cell_type"),
    locked=Boolean,
)
STUDENT = _table("student", "id first_name last_name email lms_user_id")
SUBMISSION = _table(
    "submitted_assignment", "id assignment_id student_id", timestamp=DateTime, extension=Interval
)
SUBMITTED = _table(  # its assignment_id is that of a SUBMISSION
    "submitted_notebook",
    "id assignment_id notebook_id",
    flagged=Boolean,
    late_submission_penalty=Float,
)
GRADE = _table(  # its notebook_id, like a COMMENT's, is that of a SUBMITTED
    "grade",
    "id notebook_id cell_id",
    auto_score=Float,
    manual_score=Float,
    extra_credit=Float,
    needs_manual_grade=Boolean,
)
COMMENT = _table("comment", "id notebook_id cell_id auto_comment manual_comment")

GRADED_KINDS, COMMENTED_KINDS = ("GradeCell", "TaskCell"), ("SolutionCell", "TaskCell")


@contextlib.contextmanager
def open_gradebook(course: Course, create: bool = False) -> Iterator[Connection]:
    """Nothing is kept until `commit`."""
    file = course.db_file
    if file and not create and not file.exists():
        raise UserError(f"The gradebook {file} is gone. Restore it, or release each lesson again.")
    url = URL.create("sqlite", database=str(file)) if file else course.db_url
    try:
        engine = create_engine(url, poolclass=NullPool)
    except (ArgumentError, ImportError) as error:
        raise UserError(f"CourseDirectory.db_url cannot be used: {error}.") from None
    try:
        with engine.connect() as db:
            yield db
    except DatabaseError as error:
        raise UserError(f"The gradebook cannot be used: {error.orig}.") from None


def new_id() -> str:
    return uuid.uuid4().hex


def add_blanks(db: Connection, submitted: list[str], cells: list[tuple[str, str]]) -> None:
    """An empty grade or comment in each submitted notebook, for each cell by its id and kind."""
    for rows, kinds, more in (
        (GRADE, GRADED_KINDS, {"needs_manual_grade": True}),
        (COMMENT, COMMENTED_KINDS, {}),
    ):
        blanks = [
            {"id": new_id(), "notebook_id": notebook, "cell_id": cell, **more}
            for notebook in submitted
            for cell, kind in cells
            if kind in kinds
        ]
        if blanks:
            db.execute(rows.insert(), blanks)
