"""Make the students' copy of a lesson with nbgrader's generate_assignment, and nothing else."""

import copy
import logging
from pathlib import Path
from typing import Any

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files

from partition_grader.course.config import Course
from partition_grader.course.nbgrader.exporters import Releasing
from partition_grader.errors import UserError


class _Generate(GenerateAssignment):
    """Keeps the cells, and the error, which nbgrader would only log as a traceback."""

    error: Exception | None = None
    cells: dict[str, Any]

    def init_notebooks(self) -> None:  # with no pattern, which a `[` in the path would spoil
        folder = self._format_source(self.coursedir.assignment_id, ".")
        self.assignments = {
            folder: [f"{folder}/{p.name}" for p in Path(folder).glob("[!.]*.ipynb")]
        }
        self.cells = {}

    def convert_single_notebook(self, filename: str) -> None:
        try:
            super().convert_single_notebook(filename)
        except Exception as error:
            self.error = error
            raise


def generate(course: Course, lesson: str) -> dict[str, Any]:
    """Returns the cells of each notebook, for `cells.enter`."""
    config = copy.deepcopy(course.config)
    config.CourseDirectory.update(root=str(course.root), assignment_id=lesson, notebook_id="*")
    config.GenerateAssignment.update(force=True, no_database=True)
    config.Exporter.optimistic_validation = True  # once, and not after each preprocessor
    course.allow_imports()
    converter: Any = _Generate(CourseDirectory(config=config), config=config, log=_quiet())
    if not issubclass(converter.exporter_class, Releasing):
        converter.exporter_class = Releasing
    try:
        converter.start()
    except NbGraderException as error:
        cause = converter.error or error.__context__ or error
        raise UserError(f"{lesson} was not released. {cause}") from None
    return dict(converter.cells)


def data_files(course: Course, source: Path) -> list[Path]:
    """What nbgrader hands out beside the notebooks, less the helper."""
    ignored = [*CourseDirectory(config=course.config).ignore, "*.ipynb", "partition_lab", ".*"]
    return [Path(path).relative_to(source) for path in find_all_files(str(source), ignored)]


def _quiet() -> logging.Logger:
    log = logging.Logger("generate_assignment")
    log.addHandler(logging.NullHandler())
    return log
