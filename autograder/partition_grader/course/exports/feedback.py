"""Bundle the feedback pages, named so that Canvas or Moodle hands each to its student."""

from collections.abc import Callable
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.exports.feedback_page import FeedbackPages
from partition_grader.course.exports.filling import Filled
from partition_grader.course.grades.final import Standing, standings
from partition_grader.errors import UserError
from partition_grader.lms.returning import return_name
from partition_grader.output import add, new_zip


def bundle_feedback(
    course: Course,
    lesson: str,
    output: Path,
    answers: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Filled:
    """Only final grades go in."""
    bundled, named = Filled(), dict[str, Standing]()
    for student, standing in standings(course, lesson).items():
        try:
            if standing.waiting:
                raise UserError(standing.waiting)
            named[return_name(standing.person, f"{lesson}_feedback.html")] = standing
        except UserError as error:
            bundled.left.append((student, str(error)))
    if not named:
        why = " {}: {}".format(*bundled.left[0]) if bundled.left else ""
        raise UserError(f"No page of {lesson} is ready to hand back.{why}")
    pages = FeedbackPages(course, lesson, answers)
    with new_zip(output) as archive:
        for name, standing in named.items():
            add(archive, name, pages.page(standing))
            bundled.count += 1
            progress(bundled.count, len(named))
    return bundled
