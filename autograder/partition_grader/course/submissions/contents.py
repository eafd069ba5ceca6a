"""Which lesson a student's upload is work on."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.grading.choosing import read_work
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons import catalog
from partition_grader.notebooks.identity import is_handout, which_lesson

_MAX_FILES = 20


class Lessons:
    """The course's and the shipped ones, for telling them from the one that is wanted."""

    def __init__(self, course: Course, wanted: str) -> None:
        self.wanted = wanted
        self.names = {x: Scheme(course.scheme(x)).names for x in (wanted, *course.lessons)}
        for lesson in catalog.lessons():
            self.names.setdefault(lesson.name, lesson.exercises + lesson.questions)

    def of(self, folder: Path, file_names: Sequence[str]) -> str | None:
        """The wanted one if any file is. Names count only where no content tells."""
        other = None
        for found in self._by_content(folder):
            if found == self.wanted:
                return found
            other = other or found
        named = (x for x in self.names if any(name.startswith(x) for name in file_names))
        return other or next(named, None)

    def _by_content(self, folder: Path) -> Iterator[str | None]:
        own = {self.wanted: self.names[self.wanted]}
        for path in [*sorted(folder.rglob("*.ipynb")), *sorted(folder.rglob("*.py"))][:_MAX_FILES]:
            with contextlib.suppress(UserError):
                notebook = read_work(path)
                if is_handout(notebook):
                    yield which_lesson(notebook, self.names) or "another lesson"
                else:  # loose answers fit every lesson that has their exercises
                    yield which_lesson(notebook, own) or which_lesson(notebook, self.names)
