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

from partition_grader.course.config import Course
from partition_grader.course.grades import result_files
from partition_grader.course.grades.final import standings
from partition_grader.course.grades.recording import record, renew_id_flags
from partition_grader.course.grades.route import choose_route
from partition_grader.course.grades.run import is_due, make_job
from partition_grader.course.nbgrader.gradebook import LessonBook, open_gradebook
from partition_grader.course.nbgrader.preprocessors import adapted, save_scheme
from partition_grader.course.submissions.roster import read_roster
from partition_grader.errors import UserError
from partition_grader.grading.pool import grade_job
from partition_grader.grading.scheme import Scheme
from partition_grader.terminal import printable
from partition_grader.worker import Launcher, Route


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


class Grade(NotebookExporter):
    """For autograde, and formgrader's button. Named Autograde, it would get nbgrader's config."""

    parent: Any

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.course = _course(self.parent)
        self.schemes = {
            lesson: Scheme(self.course.scheme(lesson))
            for lesson in self.course.lessons
            if self._claim(lesson)
        }
        self.found = {lesson: result_files.read_all(self.course, lesson) for lesson in self.schemes}
        if self.schemes:
            try:  # now, before nbgrader removes any earlier result
                self.route = choose_route(self.course)
                self.roster = read_roster(self.course.roster)
            except UserError as error:
                self.log.error("%s", error)
                raise NbGraderException(str(error)) from None
            self._take_over_folders()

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

    def _take_over_folders(self) -> None:
        """Before a notebook, nbgrader copies every file beside it and reads the timestamp.

        That fails on a dead link or a bad date, follows links, and scores a renamed notebook 0.
        Grading needs none of it, unless the course has added notebooks of its own to the lesson.
        """
        app, course = self.parent, self.course
        wanted, prepare = app.init_destination, app.init_assignment
        ours = {x for x in self.schemes if len([*course.folder("source", x).glob("*.ipynb")]) < 2}

        def init_destination(lesson: str, student: str) -> bool:
            if lesson not in ours:
                return bool(wanted(lesson, student))
            job = make_job(course, lesson, student)
            due = app.force or is_due(course, job, self.schemes[lesson], self.route)
            if not due:
                self.log.info("Skipping unchanged work: %s", job.folder)
            return due and student not in course.excluded

        def init_assignment(lesson: str, student: str) -> None:
            if lesson in ours and app.create_student:
                app.notebooks = [n for n in app.notebooks if Path(n).name == f"{lesson}.ipynb"]
            else:
                prepare(lesson, student)

        app.init_destination, app.init_assignment = init_destination, init_assignment

    def _grade(self, lesson: str, student: str) -> None:
        course, scheme = self.course, self.schemes[lesson]
        launcher = _launcher(self.route)
        graded = grade_job(make_job(course, lesson, student), scheme, launcher)
        with open_gradebook(course) as gradebook:
            book = LessonBook(gradebook, course, scheme)
            record(course, book, [graded])
            book.apply_late_penalties({student})
            self.found[lesson][student] = graded.result
            renew_id_flags(course, book, self.found[lesson], self.roster)
        for reason in graded.result.attention:
            self.log.warning("%s needs attention: %s", student, printable(reason))


class Export(CsvExportPlugin):
    """nbgrader's CSV, with no number for work whose automatic score is missing or untrusted.

    An unmarked written answer counts as 0, as in any nbgrader assignment, and is reported.
    """

    def export(self, gradebook: Any) -> None:
        super().export(gradebook)
        course = _course(self.parent)
        found = {(x, s): why for x in course.lessons for s, why in self._blank(course, x).items()}
        if found:
            path, students = Path(self.to or "grades.csv"), {s.id for s in gradebook.students}
            rows = [row.split(b",") for row in path.read_bytes().splitlines(keepends=True)]
            for fields in rows:
                key = _whose(fields, students)
                if key in found:
                    self.log.warning("%s of %s is left blank. %s", *key, printable(found[key]))
                    fields[-4] = fields[-2] = b""  # raw_score and score
            path.write_bytes(b"".join(map(b",".join, rows)))

    def _blank(self, course: Course, lesson: str) -> dict[str, str]:
        try:
            found = standings(course, lesson)
        except UserError as error:
            return dict.fromkeys(course.students(lesson), str(error))
        for student, one in found.items():
            if one.waiting and not one.problem:
                self.log.warning("%s of %s is not final. %s", lesson, student, one.waiting)
        return {student: one.problem for student, one in found.items() if one.problem}


def _whose(fields: list[bytes], students: set[str]) -> tuple[str, str]:
    """A row's lesson and student. nbgrader quotes nothing, so an id may span several fields."""
    text = [field.decode(errors="replace") for field in fields]
    ids = (",".join(text[3:end]) for end in range(len(text) - 7, 3, -1))
    return text[0], next((x for x in ids if x in students), "")


def _course(app: Any) -> Course:
    """The course as this run of nbgrader has it, with its command line applied."""
    config, folders = copy.deepcopy(app.config), app.coursedir
    config.CourseDirectory.update(folders.trait_values(config=True))
    return Course(Path(folders.root), config)


@cache
def _launcher(route: Route) -> Launcher:
    """One for the life of the process, since formgrader makes a new exporter for each click."""
    launcher = route.launcher().__enter__()
    atexit.register(launcher.__exit__)
    return launcher
