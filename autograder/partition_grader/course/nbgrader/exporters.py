"""How nbgrader's converters hand our lessons over. Other assignments take nbgrader's own path.

These are exporters and not preprocessors, because an exporter also opens the file. So a notebook
that nbgrader cannot read is still graded, and a course's lists of preprocessors stay as they are.
"""

import contextlib
import copy
import io
import os
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import Exporter, NotebookExporter
from nbgrader.converters import BaseConverter, NbGraderException

from partition_grader.course.config import Course, Step
from partition_grader.course.nbgrader.guard import has_guard
from partition_grader.course.nbgrader.preprocessors import adapted
from partition_grader.errors import UserError
from partition_grader.lessons.cells import is_secret


class Claiming(Exporter):
    """Has nbgrader visit each folder of ours that was asked for, whatever its files are called."""

    parent: Any
    step: Step = "submitted"  # where those folders are

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.course = course_of(self.parent)
        self.claimed = self.claim(self.parent)

    @classmethod
    def claim(cls, app: Any) -> dict[str, list[str]]:
        """The students of each lesson that the command names."""
        course, asked = course_of(app), app.coursedir

        def students(lesson: str) -> list[str]:
            if cls.step == "source":
                return ["."] if course.notebook("source", lesson).exists() else []
            return [s for s in course.students(lesson, cls.step) if _matches(s, asked.student_id)]

        wanted = (x for x in course.lessons if _matches(x, asked.assignment_id))
        return {x: who for x in wanted if _matches(x, asked.notebook_id) and (who := students(x))}

    @contextlib.contextmanager
    def as_nbgraders_error(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None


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


class Grading(Claiming, NotebookExporter):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        if self.claimed:
            with self.as_nbgraders_error():  # now, before nbgrader removes any earlier result
                self.prepare()
            self._take_over_folders()

    def prepare(self) -> None:
        raise NotImplementedError

    def is_due(self, lesson: str, student: str) -> bool:
        raise NotImplementedError

    def grade(self, lesson: str, student: str) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        raise NotImplementedError

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        names = resources["nbgrader"]
        lesson, student = names["assignment"], names["student"]
        if names["notebook"] != lesson or lesson not in self.claimed:
            return super().from_filename(filename, resources, **options)
        marked = self.course.notebook("autograded", lesson, student)
        if Path(filename) != marked:  # nbgrader comes twice: to sanitise, and then to run
            self.grade(lesson, student)
        return marked.read_text(encoding="utf-8"), {**resources, "output_extension": ".ipynb"}

    def _take_over_folders(self) -> None:
        """Before a notebook, nbgrader copies every file beside it and reads the timestamp.

        That fails on a dead link or a bad date, follows links, and scores a renamed notebook 0.
        Grading needs none of it, unless the course has added notebooks of its own to the lesson.
        """
        app, course = self.parent, self.course
        wanted, prepare, convert = app.init_destination, app.init_assignment, app.convert_notebooks
        ours = {lesson for lesson in self.claimed if _stands_alone(course, lesson)}

        def init_destination(lesson: str, student: str) -> bool:
            if lesson not in ours:
                return bool(wanted(lesson, student))
            due = app.force or self.is_due(lesson, student)
            if not due:
                self.log.info("Skipping unchanged work: %s of %s", lesson, student)
            return due and student not in course.excluded

        def init_assignment(lesson: str, student: str) -> None:
            if lesson in ours and app.create_student:
                app.notebooks = [n for n in app.notebooks if Path(n).name == f"{lesson}.ipynb"]
            else:
                prepare(lesson, student)

        def convert_notebooks() -> None:
            try:
                convert()
            finally:
                with self.as_nbgraders_error():
                    self.finish()

        app.init_destination, app.init_assignment = init_destination, init_assignment
        app.convert_notebooks = convert_notebooks


def course_of(app: Any) -> Course:
    """The course as this run of nbgrader has it, with its command line applied."""
    config, folders = copy.deepcopy(app.config), app.coursedir
    config.CourseDirectory.update(folders.trait_values(config=True))
    return Course(Path(folders.root), config)


def _unbuilt(filename: str) -> UserError:
    return UserError(
        f"{Path(filename).name} has a private exercise or question that is not built. Run "
        "`partition-lab course release`, or move the notebook out of source/."
    )


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatch(name, pattern)


def _stands_alone(course: Course, lesson: str) -> bool:
    return len([*course.folder("source", lesson).glob("*.ipynb")]) < 2


def _init_notebooks(app: Any) -> None:
    """nbgrader looks for notebooks before it makes an exporter, and stops if it finds none.

    It finds none for a script, for a student called `kim[2]`, or under a folder `ML [2027]`.
    """
    if not issubclass(app.exporter_class, Claiming):
        return _stock_init_notebooks(app)
    claimed, asked = app.exporter_class.claim(app), app.coursedir.assignment_id
    app.assignments, app.notebooks = {}, []
    if asked not in claimed or not _stands_alone(course_of(app), asked):
        with contextlib.suppress(*[NbGraderException] if claimed else []):
            _stock_init_notebooks(app)
    for lesson, students in claimed.items():
        for student in students:
            folder = app._format_source(lesson, student)
            notebooks = app.assignments.setdefault(folder, [])
            if (own := os.path.join(folder, f"{lesson}.ipynb")) not in notebooks:
                notebooks.append(own)


_stock_init_notebooks = BaseConverter.init_notebooks
BaseConverter.init_notebooks = _init_notebooks
