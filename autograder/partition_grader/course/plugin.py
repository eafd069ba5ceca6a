"""What nbgrader_config.py points nbgrader at. Courses store these names."""

import atexit
from collections.abc import Callable
from functools import cache, partial

from partition_grader.course.config import Course
from partition_grader.course.exports.feedback import renew_pages
from partition_grader.course.exports.feedback_page import FeedbackPages
from partition_grader.course.grades.final import is_in_gradebook, standings
from partition_grader.course.grades.recording import record, settle
from partition_grader.course.grades.route import choose_route
from partition_grader.course.grades.run import current_result, make_job, ready_scheme
from partition_grader.course.marking.formgrader import short_form
from partition_grader.course.nbgrader.autograde import Grading
from partition_grader.course.nbgrader.exchange import ReleasingFeedback
from partition_grader.course.nbgrader.export import Exporting
from partition_grader.course.nbgrader.feedback import Feeding, Reshaping
from partition_grader.course.nbgrader.generate import Releasing
from partition_grader.course.nbgrader.gradebook import LessonBook
from partition_grader.course.nbgrader.listings import show_penalties
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.course.submissions.roster import read_roster
from partition_grader.grading.pool import grade_job
from partition_grader.terminal import printable
from partition_grader.worker import Launcher, Route


class Release(Releasing):
    """For generate_assignment, and formgrader's Generate."""

    def release(self, course: Course, lesson: str) -> bool:
        from partition_grader.course.release.releasing import release

        return release(course, lesson)


class ReleaseFeedback(ReleasingFeedback):
    """For release_feedback, and formgrader's button."""

    renew = staticmethod(renew_pages)


class Grade(Grading):
    """For autograde, and formgrader's button. Named Autograde, it would get nbgrader's config."""

    def prepare(self) -> None:
        self.route, self.roster = choose_route(self.course), read_roster(self.course.roster)
        self.schemes = {lesson: ready_scheme(self.course, lesson) for lesson in self.claimed}

    def is_due(self, lesson: str, student: str) -> bool:
        job = make_job(self.course, lesson, student)
        if result := current_result(self.course, job, self.schemes[lesson], self.route):
            with open_gradebook(self.course) as db:
                grades = LessonBook(db, self.course, self.schemes[lesson], student).grades()
            return not is_in_gradebook(result, grades[student])
        return True

    def grade(self, lesson: str, student: str) -> None:
        course, scheme = self.course, self.schemes[lesson]
        graded = grade_job(make_job(course, lesson, student), scheme, _launcher(self.route))
        with open_gradebook(course) as db:
            record(course, LessonBook(db, course, scheme, student), [graded])

    def finish(self) -> None:
        for lesson, students in self.claimed.items():
            with open_gradebook(self.course) as db:
                book = LessonBook(db, self.course, self.schemes[lesson])
                found = settle(self.course, book, self.roster)
            for student in filter(found.__contains__, students):
                for reason in found[student].attention:
                    self.log.warning("%s needs attention: %s", student, printable(reason))


class Export(Exporting):
    """For export. A grade that is not final is left blank."""

    finals = staticmethod(standings)


class FeedbackPage(Feeding):
    """For generate_feedback, and formgrader's button."""

    def prepare(self, lesson: str, students: list[str]) -> dict[str, Callable[[], str]]:
        pages = FeedbackPages(self.course, lesson, self.answers)
        found = standings(self.course, lesson, students[0] if len(students) == 1 else None)
        return {student: partial(pages.page, standing) for student, standing in found.items()}


class Formgrade(Reshaping):
    """For formgrader's page of one submission."""

    reshape = staticmethod(short_form)


show_penalties(standings)  # formgrader imports this module as it starts, for the class above


@cache
def _launcher(route: Route) -> Launcher:
    """One for the life of the process, since formgrader makes a new exporter for each click."""
    launcher = route.launcher().__enter__()
    atexit.register(launcher.__exit__)
    return launcher
