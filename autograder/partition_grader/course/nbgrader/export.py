"""`nbgrader export`, with the final grades of our lessons."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

from nbgrader.plugins import CsvExportPlugin

from partition_grader.course.config import Course
from partition_grader.course.nbgrader.claiming import course_of
from partition_grader.errors import UserError
from partition_grader.lms.sheets import Sheet, as_text
from partition_grader.output import write_file
from partition_grader.terminal import printable

_ABOUT = "assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"
_SCORES = "raw_score", "late_submission_penalty", "score", "max_score"
_HELD = None, None, None


class Final(Protocol):
    @property
    def points(self) -> float: ...
    @property
    def penalty(self) -> float: ...
    @property
    def score(self) -> float | None: ...
    @property
    def waiting(self) -> str: ...


class Exporting(CsvExportPlugin):
    """nbgrader's columns. It quotes nothing, so a comma in a name would shift the scores."""

    def finals(self, course: Course, lesson: str) -> Mapping[str, Final]:
        raise NotImplementedError

    def export(self, gradebook: Any) -> None:
        course, path = course_of(self.parent), Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", path)
        wanted = [a for a in gradebook.assignments if _is_among(a.name, self.assignment)]
        rows = [row for assignment in wanted for row in self._rows(gradebook, course, assignment)]
        sheet = Sheet(path.name, [*_ABOUT, *_SCORES], rows, newline="\n", bom=False)
        write_file(path, sheet.as_bytes())

    def _rows(self, gradebook: Any, course: Course, assignment: Any) -> Iterator[list[Any]]:
        name, ours = assignment.name, assignment.name in course.lessons
        try:
            finals, failure = self.finals(course, name) if ours else {}, ""
        except UserError as error:
            finals, failure = {}, str(error)
        handed_in = {submission.student_id: submission for submission in assignment.submissions}
        people = {s.id: (s.last_name, s.first_name, s.email) for s in gradebook.students}
        people |= {student: ("", "", "") for student in finals if student not in people}
        for student, about in people.items():
            if not _is_among(student, self.student):
                continue
            final, submission = finals.get(student), handed_in.get(student)
            scores: tuple[float | None, ...] = 0.0, 0.0, 0.0
            if why := failure or (final and final.waiting):
                self.log.warning("%s of %s is left blank. %s", name, student, printable(why))
                scores = _HELD
            elif final:
                scores = final.points, final.penalty, final.score
            elif submission and (not ours or student in course.excluded):
                points, penalty = submission.score, submission.late_submission_penalty
                scores = points, penalty, max(0.0, points - penalty)
            times = assignment.duedate, submission and submission.timestamp
            texts = (as_text(text or "") for text in (student, *about))
            yield [name, *times, *texts, *scores, assignment.max_score]


def _is_among(name: str, chosen: list[Any]) -> bool:
    return not chosen or name in map(str, chosen)
