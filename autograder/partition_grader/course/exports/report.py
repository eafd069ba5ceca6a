"""Write the report: one HTML file, with no script and nothing to fetch."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.exports.report_summary import summarize
from partition_grader.errors import UserError
from partition_grader.pages.rendering import write_page


def write_report(course: Course, lessons: Sequence[str], output: Path) -> None:
    """The last lesson comes first: it is the one to teach again tomorrow."""
    found = (summarize(course, lesson) for lesson in reversed(lessons))
    summaries = [summary for summary in found if summary.handed_in]
    if not summaries:
        raise UserError("Nothing has been handed in, so there is nothing to report.")
    name = course.course_id or course.root.name
    write_page(output, "report.html", course=name, summaries=summaries, now=datetime.now())
