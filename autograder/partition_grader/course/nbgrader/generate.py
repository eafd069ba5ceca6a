"""Release a lesson with nbgrader's generate_assignment, and keep the old release if that fails."""

import contextlib
import copy
import logging
import shutil
from dataclasses import replace
from typing import Any

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from partition_grader.course.config import PRIVATE, Course
from partition_grader.course.nbgrader.cells import create_tables
from partition_grader.errors import UserError

_DRAFT = f"{PRIVATE}/draft"
_RELEASE = "partition_grader.course.plugin.Release"


class _Generate(GenerateAssignment):
    """Keeps the error, which nbgrader would only log as a traceback."""

    error: Exception | None = None

    def convert_single_notebook(self, filename: str) -> None:
        try:
            super().convert_single_notebook(filename)
        except Exception as error:
            self.error = error
            raise


def generate(course: Course, lesson: str, discard_marks: bool = False) -> None:
    config = copy.deepcopy(course.config)
    config.CourseDirectory.update(
        root=str(course.root), db_url=course.db_url, assignment_id=lesson, release_directory=_DRAFT
    )
    config.GenerateAssignment.update(force=True, exporter_class=_RELEASE, create_assignment=True)
    config.PartitionLab.discard_marks = discard_marks
    create_tables(course)
    course.allow_imports()
    converter: Any = _Generate(CourseDirectory(config=config), config=config, log=_quiet())
    try:
        converter.start()
    except NbGraderException as error:
        raise UserError(f"{lesson} was not released. {converter.error or error}") from None
    else:
        draft, release = (
            replace(course, config=config).folder("release", lesson),
            course.folder("release", lesson),
        )
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(release)
        release.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, release)
    finally:
        shutil.rmtree(course.root / _DRAFT, ignore_errors=True)


def _quiet() -> logging.Logger:
    log = logging.Logger("generate_assignment")
    log.addHandler(logging.NullHandler())
    return log
