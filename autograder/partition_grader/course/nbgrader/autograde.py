"""Our grading in nbgrader's autograde, and behind formgrader's button."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter

from partition_grader.course.nbgrader.claiming import Claiming, stands_alone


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
        ours = {lesson for lesson in self.claimed if stands_alone(course, lesson)}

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
