"""What nbgrader_config.py points nbgrader at. Other assignments take nbgrader's own path.

These are exporters and not preprocessors, because an exporter also opens the file. So a notebook
that nbgrader cannot read is still graded, and a course's lists of preprocessors stay as they are.
"""

import atexit
import copy
import os
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException
from nbgrader.plugins import CsvExportPlugin

from partition_grader.course import results
from partition_grader.course.gradebook import Ledger, open_gradebook
from partition_grader.course.grading import make_job, must_confine, private
from partition_grader.course.ids import read_roster
from partition_grader.course.layout import Course
from partition_grader.course.pool import grade_job
from partition_grader.course.publishing import adapted, save_scheme
from partition_grader.course.recording import record, renew_id_flags
from partition_grader.course.scheme import Scheme
from partition_grader.errors import UserError
from partition_grader.worker import Launcher


class Release(NotebookExporter):
    """For generate_assignment."""

    parent: Any

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        course, lesson = _course(self.parent), resources["nbgrader"]["assignment"]
        if resources["nbgrader"]["notebook"] != lesson or not course.scheme(lesson).is_dir():
            return super().from_filename(filename, resources, **options)
        stock = self._preprocessors
        self._preprocessors = [adapted(preprocessor) for preprocessor in stock]
        try:
            text, resources = super().from_filename(filename, resources, **options)
        finally:
            self._preprocessors = stock
        if not self.parent.no_database:
            save_scheme(course, lesson, str(text))
        return text, resources


class Autograde(NotebookExporter):
    """For autograde, and formgrader's button."""

    parent: Any

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.course = _course(self.parent)
        self.schemes = {
            lesson: Scheme(self.course.scheme(lesson))
            for lesson in self.course.lessons
            if self._claim(lesson)
        }
        self.found = {lesson: results.read_all(self.course, lesson) for lesson in self.schemes}
        if self.schemes:
            try:  # now, before nbgrader removes any earlier result
                self.confined = must_confine(self.course)
                self.roster = read_roster(self.course.roster)
            except UserError as error:
                self.log.error("%s", error)
                raise NbGraderException(str(error)) from None

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        names, course = resources["nbgrader"], self.course
        lesson, student = names["assignment"], names["student"]
        if names["notebook"] != lesson or lesson not in self.schemes:
            return super().from_filename(filename, resources, **options)
        marked = course.notebook("autograded", lesson, student)
        if Path(filename) != marked:  # nbgrader comes twice: to sanitise, and then to run
            self._grade(lesson, student)
        return marked.read_text(encoding="utf-8"), {**resources, "output_extension": ".ipynb"}

    def _claim(self, lesson: str) -> list[str]:
        """Have nbgrader visit each folder that was asked for, whatever its files are called."""
        asked = self.parent.coursedir
        if not (fnmatch(lesson, asked.assignment_id) and fnmatch(lesson, asked.notebook_id)):
            return []
        students = [s for s in self.course.students(lesson) if fnmatch(s, asked.student_id)]
        for student in students:
            folder = asked.format_path(asked.submitted_directory, student, lesson)
            notebooks = self.parent.assignments.setdefault(folder, [])
            if (own := os.path.join(folder, f"{lesson}.ipynb")) not in notebooks:
                notebooks.append(own)
        return students

    def _grade(self, lesson: str, student: str) -> None:
        course, scheme = self.course, self.schemes[lesson]
        launcher = _launcher(self.confined, tuple(private(course)))
        graded = grade_job(make_job(course, lesson, student), scheme, launcher)
        with open_gradebook(course) as gradebook:
            ledger = Ledger(gradebook, course, scheme)
            record(course, ledger, [graded])
            ledger.apply_late_penalties({student})
            self.found[lesson][student] = graded.result
            renew_id_flags(course, ledger, self.found[lesson], self.roster)
        for reason in graded.result.attention:
            self.log.warning("%s needs attention: %s", student, reason)


class Export(CsvExportPlugin):
    """nbgrader's CSV, with no number for a lesson that was handed in but has no sound score."""

    def export(self, gradebook: Any) -> None:
        super().export(gradebook)
        course = _course(self.parent)
        held = {(x, s) for x in course.lessons for s in _without_score(course, gradebook, x)}
        if held:
            path = Path(self.to or "grades.csv")
            rows = path.read_bytes().splitlines(keepends=True)
            path.write_bytes(b"".join(self._blanked(row, held) for row in rows))

    def _blanked(self, row: bytes, held: set[tuple[str, str]]) -> bytes:
        fields = row.split(b",")  # nbgrader quotes nothing
        key = tuple(field.decode(errors="replace") for field in fields[:1] + fields[3:4])
        if key in held:
            self.log.warning("%s of %s is left blank: it is ungraded or needs attention.", *key)
            fields[-4] = fields[-2] = b""  # raw_score and score
        return b",".join(fields)


def _without_score(course: Course, gradebook: Any, lesson: str) -> set[str]:
    try:
        ledger = Ledger(gradebook, course, Scheme(course.scheme(lesson)))
    except UserError:
        return set()
    unmarked, found = ledger.unmarked(), results.read_all(course, lesson)
    held = {s for s, result in found.items() if unmarked.get(s, set()).intersection(result.held)}
    untouched = {
        s for s, cells in unmarked.items() if cells == set(ledger.cells) and s not in found
    }
    return held | untouched | (set(course.students(lesson)) - set(ledger.submissions))


def _course(app: Any) -> Course:
    """The course as this run of nbgrader has it, with its command line applied."""
    config, folders = copy.deepcopy(app.config), app.coursedir
    config.CourseDirectory.update(folders.trait_values(config=True))
    return Course(Path(folders.root), config)


@cache
def _launcher(confined: bool, hidden: tuple[Path, ...]) -> Launcher:
    """One for the life of the process, since formgrader makes a new exporter for each click."""
    launcher = Launcher(confined, hidden).__enter__()
    atexit.register(launcher.__exit__)
    return launcher
