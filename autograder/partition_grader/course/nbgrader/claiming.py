"""How nbgrader's converters hand our lessons over. Other assignments take nbgrader's own path.

These are exporters and not preprocessors, because an exporter also opens the file. So a notebook
that nbgrader cannot read is still graded, and a course's lists of preprocessors stay as they are.
"""

import contextlib
import copy
import os
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import BaseConverter, NbGraderException

from partition_grader.course.config import Course, Step
from partition_grader.errors import UserError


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


def course_of(app: Any) -> Course:
    """The course as this run of nbgrader has it, with its command line applied."""
    config, folders = copy.deepcopy(app.config), app.coursedir
    config.CourseDirectory.update(folders.trait_values(config=True))
    return Course(Path(folders.root), config)


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatch(name, pattern)


def stands_alone(course: Course, lesson: str) -> bool:
    """Whether the course has put no notebook of its own beside the lesson's."""
    return len([*course.folder("source", lesson).glob("*.ipynb")]) < 2


def _init_notebooks(app: Any) -> None:
    """nbgrader looks for notebooks before it makes an exporter, and stops if it finds none.

    It finds none for a script, for a student called `kim[2]`, or under a folder `ML [2027]`.
    """
    if not issubclass(app.exporter_class, Claiming):
        return _stock_init_notebooks(app)
    claimed, asked = app.exporter_class.claim(app), app.coursedir.assignment_id
    app.assignments, app.notebooks = {}, []
    if asked not in claimed or not stands_alone(course_of(app), asked):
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
