"""Return feedback through nbgrader's exchange, to those who can fetch it."""

import shutil

from nbgrader.exchange.default import ExchangeReleaseFeedback

from partition_grader.course.config import Course
from partition_grader.course.nbgrader.claiming import course_of
from partition_grader.errors import UserError
from partition_grader.files import SECRET, TIMESTAMP


class ReleasingFeedback(ExchangeReleaseFeedback):
    def renew(self, course: Course, lesson: str, students: list[str]) -> None:
        """Bring these students' pages up to date with marks given since they were written."""
        raise NotImplementedError

    def copy_files(self) -> None:
        course, asked = course_of(self), self.coursedir
        lesson, excluded = asked.assignment_id, asked.student_id_exclude
        if lesson not in course.lessons:
            return super().copy_files()
        students = [
            student
            for student in course.students(lesson, "feedback")
            if asked.student_id in (student, "*", "") and student not in course.excluded
        ]
        try:
            self.renew(course, lesson, students)
        except UserError as error:
            self.fail(str(error))
        elsewhere = [student for student in students if not _address(course, lesson, student)]
        if elsewhere:
            why = (
                f"The work of {', '.join(elsewhere[:5])}{' and others' * (len(elsewhere) > 5)} did "
                "not come through the exchange, so its feedback cannot go back that way. Use "
                f"`partition-lab export feedback {lesson}`."
            )
            if elsewhere == students:
                self.fail(why)
            self.log.warning("%s", why)
        asked.student_id_exclude = ",".join([*course.excluded, *elsewhere])
        try:
            super().copy_files()
        finally:
            asked.student_id_exclude = excluded


def _address(course: Course, lesson: str, student: str) -> bool:
    """Whether this page can be fetched. A student asks for it by the name of their notebook."""
    page = course.notebook("feedback", lesson, student).with_suffix(".html")
    if not all(page.with_name(name).is_file() for name in (SECRET, TIMESTAMP)):
        return False
    handed_in = course.notebook("submitted", lesson, student)
    if page.is_file() and not handed_in.exists():
        others = {path.name for path in course.folder("source", lesson).glob("*.ipynb")}
        for renamed in handed_in.parent.glob("*.ipynb"):
            if renamed.name not in others:
                shutil.copyfile(page, page.with_name(f"{renamed.stem}.html"))
    return True
