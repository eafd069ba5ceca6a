"""Enter a release's cells in the gradebook."""

from alembic.script import ScriptDirectory
from nbgrader import api, dbutil
from sqlalchemy import inspect, text

from partition_grader.course.config import Course
from partition_grader.course.nbgrader.tables import open_gradebook


def create_tables(course: Course) -> None:
    """As nbgrader's Gradebook does. That runs `alembic`, which may not be on the path."""
    with open_gradebook(course, create=True) as db:
        if not inspect(db).get_table_names():
            api.Base.metadata.create_all(db)
            version = {"version": ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()}
            db.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
            db.execute(text("INSERT INTO alembic_version VALUES (:version)"), version)
            db.commit()
