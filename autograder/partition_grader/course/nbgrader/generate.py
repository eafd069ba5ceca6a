"""Make the students' copy of a lesson with nbgrader's generate_assignment, whoever calls it."""

import contextlib
import copy
import io
import logging
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files

from partition_grader.course.config import Course
from partition_grader.course.nbgrader.claiming import Claiming
from partition_grader.course.nbgrader.guard import has_guard
from partition_grader.course.nbgrader.preprocessors import adapted
from partition_grader.errors import UserError
from partition_grader.lessons.markers import is_secret


class Releasing(Claiming, NotebookExporter):
    """nbgrader deletes a release before it makes the next. So it is left none of our lessons.

    `release` makes each in a draft, with a converter of its own that has this exporter too.
    """

    step = "source"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._is_drafting = hasattr(self.parent, "cells")
        if self.claimed and not self._is_drafting:
            self._convert_others = self.parent.convert_notebooks
            self.parent.convert_notebooks = self._convert

    def release(self, course: Course, lesson: str) -> bool:
        raise NotImplementedError

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        names, stock = resources["nbgrader"], self._preprocessors
        is_lesson = self._is_drafting and names["notebook"] == names["assignment"]
        if not is_lesson and has_guard(Path(filename)):
            raise _unbuilt(filename)
        if self._is_drafting:
            self._preprocessors = [adapted(preprocessor, is_lesson) for preprocessor in stock]
        try:
            text, resources = super().from_filename(filename, resources, **options)
        finally:
            self._preprocessors = stock
        if any(map(is_secret, nbformat.v4.reads(text).cells)):
            raise _unbuilt(filename)
        return text, resources

    def _convert(self) -> None:
        app = self.parent
        ours = {x: app.assignments.pop(app._format_source(x, ".")) for x in self.claimed}
        for hook in "pre_convert_hook", "post_convert_hook":  # they run here, and not on a draft
            self.course.config.GenerateAssignment[hook] = lambda **_: None
        with self.as_nbgraders_error():
            for lesson, app.notebooks in ours.items():
                if app.no_database:
                    raise UserError(f"{lesson} cannot be released without the gradebook.")
                if self.course.folder("release", lesson).exists() and not app.force:
                    self.log.info("Skipping existing assignment: %s", lesson)
                    continue
                app.run_pre_convert_hook()
                with contextlib.redirect_stdout(io.StringIO()) as said:
                    released = self.release(self.course, lesson)
                if not released:
                    raise UserError(said.getvalue().strip())
                self.log.info("%s", said.getvalue().strip())
                app.run_post_convert_hook()
        self._convert_others()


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
    """Returns the cells of each notebook, for `Entering.enter`."""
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


def _unbuilt(filename: str) -> UserError:
    return UserError(
        f"{Path(filename).name} has a private exercise or question that is not built. Run "
        "`partition-lab course release`, or move the notebook out of source/."
    )
