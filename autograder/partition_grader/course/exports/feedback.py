"""Bundle the feedback pages, named so that Canvas or Moodle hands each to its student."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.exports.feedback_page import ENDINGS, FeedbackPages
from partition_grader.course.exports.outcome import Outcome
from partition_grader.course.grades.final import Standing, standings
from partition_grader.errors import UserError
from partition_grader.lms.returning import return_name
from partition_grader.output import add, new_zip
from partition_grader.progress import counted


def bundle_feedback(course: Course, lesson: str, output: Path, answers: bool = False) -> Outcome:
    """Only final grades go in."""
    bundled, named = Outcome(), dict[str, Standing]()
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
        for name, standing in counted("Writing", named.items()):
            add(archive, name, pages.page(standing))
    bundled.count = len(named)
    if any(one.person.entry and one.person.entry.lms == "moodle" for one in named.values()):
        bundled.advice = "Upload the worksheet to Moodle first, and this after it."
    return bundled


def renew_pages(course: Course, lesson: str, students: Sequence[str]) -> None:
    """Write again those pages in feedback/ that are ours, with answers if they had them."""
    found, pages = standings(course, lesson), cache(partial(FeedbackPages, course, lesson))
    for student in students:
        path = course.notebook("feedback", lesson, student).with_suffix(".html")
        old = path.read_text("utf-8", "replace") if student in found and path.is_file() else ""
        for answers, ending in ENDINGS.items():
            if old.endswith(ending) and (new := pages(answers).page(found[student])) != old:
                path.write_text(new, "utf-8")
