"""Enter a release's cells in the gradebook, in one transaction.

nbgrader's own SaveCells commits each row, and refuses any new cell once there are submissions.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import Connection, inspect, select, text

from partition_grader.course.config import Course
from partition_grader.course.nbgrader.gradebook import cells_of, find_assignment
from partition_grader.course.nbgrader.tables import (
    ASSIGNMENT,
    CELL,
    COMMENT,
    COURSE,
    GRADE,
    GRADE_CELL,
    NOTEBOOK,
    SOLUTION_CELL,
    SOURCE_CELL,
    SUBMITTED,
    TASK_CELL,
    add_blanks,
    new_id,
)
from partition_grader.errors import UserError

Marks = Literal["keep", "scale", "discard"]
"""What becomes of manual marks when their cell's points change. "keep" refuses to lose one."""

_KINDS = {"GradeCell": GRADE_CELL, "TaskCell": TASK_CELL, "SolutionCell": SOLUTION_CELL}


def create_tables(db: Connection) -> None:
    """As nbgrader's Gradebook does. That runs `alembic`, which may not be on the path."""
    if not inspect(db).get_table_names():
        from alembic.script import ScriptDirectory
        from nbgrader import api, dbutil

        api.Base.metadata.create_all(db)
        version = {"version": ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()}
        db.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
        db.execute(text("INSERT INTO alembic_version VALUES (:version)"), version)
        db.commit()


@dataclass
class Entering:
    """Nothing is kept until the connection commits."""

    db: Connection
    course: Course
    lesson: str
    marks: Marks = "keep"
    repointed: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The old and the new points of each cell whose manual marks are affected, and stay."""

    def enter(self, notebooks: Mapping[str, Any]) -> None:
        assignment = self._assignment()
        rows = self.db.execute(select(NOTEBOOK).where(NOTEBOOK.c.assignment_id == assignment))
        old = {row.name: row.id for row in rows}
        for name, notebook in old.items():
            if name not in notebooks:
                self._match_cells(notebook, {"SourceCell": {}} | dict.fromkeys(_KINDS, {}))
                self.db.execute(SUBMITTED.delete().where(SUBMITTED.c.notebook_id == notebook))
                self.db.execute(NOTEBOOK.delete().where(NOTEBOOK.c.id == notebook))
        for name, cells in notebooks.items():
            notebook, kernel = old.get(name) or new_id(), {"kernelspec": cells["kernelspec"]}
            if name not in old:
                row = {"id": notebook, "name": name, "assignment_id": assignment}
                self.db.execute(NOTEBOOK.insert(), row)
            self.db.execute(NOTEBOOK.update().where(NOTEBOOK.c.id == notebook), kernel)
            self._match_cells(notebook, cells)

    def _assignment(self) -> str:
        course = self.course.course_id
        if found := find_assignment(self.db, self.course, self.lesson):
            return str(found.id)
        if self.db.scalar(select(COURSE.c.id).where(COURSE.c.id == course)) is None:
            self.db.execute(COURSE.insert(), {"id": course})
        row = {"id": new_id(), "name": self.lesson, "course_id": course}
        self.db.execute(ASSIGNMENT.insert(), row)
        return row["id"]

    def _match_cells(self, notebook: str, new: Mapping[str, Any]) -> None:
        db, old = self.db, {(c.type, c.name): c for c in cells_of(self.db, [notebook])}
        for (kind, name), cell in old.items():
            values, rows = new[kind].get(name), _KINDS[kind]
            if cell.points is not None and (values is None or values["max_score"] != cell.points):
                self._refit_marks(cell, values and values["max_score"])
            if values is None:
                for table in GRADE, COMMENT:
                    db.execute(table.delete().where(table.c.cell_id == cell.id))
                for table in rows, CELL:
                    db.execute(table.delete().where(table.c.id == cell.id))
            elif values:
                db.execute(rows.update().where(rows.c.id == cell.id), values)
        added = []
        for kind, rows in _KINDS.items():
            ids = {name: new_id() for name in new[kind] if (kind, name) not in old}
            if ids:
                common = {"notebook_id": notebook, "type": kind}
                db.execute(CELL.insert(), [{"id": i, "name": n, **common} for n, i in ids.items()])
                db.execute(rows.insert(), [{"id": i, **new[kind][n]} for n, i in ids.items()])
                added += [(cell, kind) for cell in ids.values()]
        submitted = select(SUBMITTED.c.id).where(SUBMITTED.c.notebook_id == notebook)
        add_blanks(db, list(db.scalars(submitted)), added)
        db.execute(SOURCE_CELL.delete().where(SOURCE_CELL.c.notebook_id == notebook))
        if sources := new["SourceCell"].items():
            fresh = [{"id": new_id(), "name": n, "notebook_id": notebook, **v} for n, v in sources]
            db.execute(SOURCE_CELL.insert(), fresh)

    def _refit_marks(self, cell: Any, points: float | None) -> None:
        """A manual mark is lost, with its cell or its points, only if the instructor says so."""
        given = GRADE.c.cell_id == cell.id, GRADE.c.manual_score.is_not(None)
        rows = self.db.execute(select(GRADE.c.id, GRADE.c.manual_score).where(*given))
        marks: dict[str, float | None] = {row.id: row.manual_score for row in rows}
        if self.marks == "scale" and points is not None and cell.points:
            changed = {row: scaled(mark or 0.0, cell.points, points) for row, mark in marks.items()}
            self._set_marks({row: {"manual_score": mark} for row, mark in changed.items()})
        elif points is None or points < cell.points:
            unfit = [row for row, mark in marks.items() if points is None or (mark or 0) > points]
            if unfit and self.marks != "discard":
                scale = "" if points is None else " or --scale-marks"
                raise UserError(
                    f"{cell.name} has {len(unfit)} manual mark(s) that no longer fit. Change them, "
                    f"or run `partition-lab course release {self.lesson}` or `course points` with "
                    f"--discard-marks{scale}."
                )
            self._set_marks(
                dict.fromkeys(unfit, {"manual_score": None, "needs_manual_grade": True})
            )
            marks = {row: mark for row, mark in marks.items() if row not in unfit}
        if marks and points is not None:
            self.repointed[cell.name] = cell.points, points

    def _set_marks(self, changes: Mapping[str, Mapping[str, Any]]) -> None:
        for row, values in changes.items():
            self.db.execute(GRADE.update().where(GRADE.c.id == row), values)


def scaled(score: float, old: float, new: float) -> float:
    return round(score * new / old, 6)
