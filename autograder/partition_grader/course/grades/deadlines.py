"""What `partition-lab course due` and `course extend` do."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from partition_grader.course.config import Course
from partition_grader.course.grades.final import standings
from partition_grader.course.nbgrader.gradebook import LessonBook, people
from partition_grader.course.nbgrader.lateness import late_rule
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.course.submissions import history
from partition_grader.errors import UserError
from partition_grader.files import only_writer
from partition_grader.grading.scheme import Scheme
from partition_grader.lms.people import Person, find_student

_NOT_YET = (
    "If they have handed in nothing yet, grant it after you have graded their work: it counts at "
    "once. `nbgrader db student list` shows everyone's id."
)


def set_due(course: Course, lesson: str, when: str) -> str:
    """Returns what to tell the instructor."""
    due = _in_utc(when)
    with only_writer(course.private), open_gradebook(course) as db:
        book = LessonBook(db, course, Scheme(course.scheme(lesson)))
        book.set_due(due)
        book.renew_penalties(book.grades())
        book.commit()
    costs = "" if late_rule(course) else " Late work loses nothing until you set a rule."
    return f"{lesson} is due on {due:%Y-%m-%d %H:%M} UTC.{costs}"


def extend(course: Course, lesson: str, who: str, days: float | None, until: str | None) -> str:
    """Returns what to tell the instructor. The work need not have been handed in yet."""
    with only_writer(course.private), open_gradebook(course) as db:
        book = LessonBook(db, course, Scheme(course.scheme(lesson)))
        if book.due is None:
            raise UserError(f"{lesson} has no due date. Set one with `partition-lab course due`.")
        extension = _in_utc(until) - book.due if until else timedelta(days=days or 0)
        if extension < timedelta():
            raise UserError(f"That is before the due date, {book.due:%Y-%m-%d %H:%M} UTC.")
        known, entries = people(db), history.read(course, lesson)
        for student in *course.students(lesson), *entries:
            known.setdefault(student, Person(student)).entry = entries.get(student)
        student = find_student(known.values(), who, _NOT_YET)
        book.enrol(student)
        book.set_extension(student, extension or None)
        book.commit()
    said = f"{lesson} is due for {student} on {book.due_for(student):%Y-%m-%d %H:%M} UTC."
    standing = standings(course, lesson, student).get(student)
    if standing and standing.score is not None:
        late = " The work is still late." if standing.seconds_late else ""
        said += f"{late} The grade is {standing.score:g} of {standing.max_score:g}."
    return said


def _in_utc(text: str) -> datetime:
    """nbgrader takes a missing or misspelt zone for UTC, which can cost a student hours."""
    when, _, zone = text.strip().rpartition(" ")
    try:
        if zone[:1].isalpha() and ":" in when:
            time = datetime.fromisoformat(when).replace(tzinfo=ZoneInfo(zone))
        else:
            time = datetime.fromisoformat(text.strip())
        if time.tzinfo is None:
            raise ValueError
        return time.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, KeyError, OSError, OverflowError):
        raise UserError(
            f'"{text}" is not a date, a time and a zone, as in "2027-03-04 23:59 America/Chicago".'
        ) from None
