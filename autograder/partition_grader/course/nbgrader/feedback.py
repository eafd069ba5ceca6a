"""Our pages in nbgrader's generate_feedback and in formgrader. Other assignments keep theirs."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import HTMLExporter
from nbconvert.preprocessors import Preprocessor
from traitlets import Bool

from partition_grader.course.config import PRIVATE, Course
from partition_grader.course.nbgrader.claiming import Claiming
from partition_grader.errors import UserError
from partition_grader.notebooks.metadata import Cell


class Feeding(Claiming, HTMLExporter):
    step = "autograded"
    answers = Bool(False, help="Add model answers and explanations.").tag(config=True)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        with self.as_nbgraders_error():
            self.writers = {x: self.prepare(x, students) for x, students in self.claimed.items()}
        app = self.parent
        wanted = app.init_destination

        def init_destination(lesson: str, student: str) -> bool:
            """nbgrader would keep an old page, though a mark or an option may have changed."""
            if lesson not in self.writers:
                return bool(wanted(lesson, student))
            if app.force:
                wanted(lesson, student)  # this clears the folder
            return student in self.writers[lesson]

        app.init_destination = init_destination

    def prepare(self, lesson: str, students: list[str]) -> Mapping[str, Callable[[], str]]:
        """For each student who gets a page, what writes it."""
        raise NotImplementedError

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        names = resources["nbgrader"]
        lesson = names["assignment"]
        if names["notebook"] != lesson or lesson not in self.writers:
            return super().from_filename(filename, resources, **options)
        return self.writers[lesson][names["student"]](), {**resources, "output_extension": ".html"}


class Reshaping(Preprocessor):
    """Changes what formgrader shows, and no file: so a rubric cannot reach a student from here."""

    reshape: Callable[[Course, str, str, list[Cell]], list[Cell]]

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        lesson = resources.get("assignment_id")  # only formgrader gives this
        if lesson and lesson == resources.get("notebook_id"):
            above = Path(resources["metadata"]["path"]).parents
            root = next((folder for folder in above if (folder / PRIVATE).is_dir()), Path.cwd())
            try:
                if lesson in (course := Course.configured(root)).lessons:
                    cells = self.reshape(course, lesson, resources["student"], notebook.cells)
                    notebook.cells = nbformat.from_dict(cells)
            except UserError as error:
                self.log.warning("Showing the whole notebook. %s", error)
        return notebook, resources
