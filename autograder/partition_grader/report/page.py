"""Write the report: one HTML file, with no script and nothing to fetch."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import jinja2

from partition_grader.course.layout import Course
from partition_grader.errors import UserError
from partition_grader.lms.filling import spell
from partition_grader.lms.output import drafted
from partition_grader.report.summary import summarize


def write_report(course: Course, lessons: Sequence[str], output: Path) -> None:
    """The last lesson comes first: it is the one to teach again tomorrow."""
    summaries = [s for lesson in reversed(lessons) if (s := summarize(course, lesson)).handed_in]
    if not summaries:
        raise UserError("Nothing has been handed in, so there is nothing to report.")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"points": spell, "of": _percent}
    page = environment.get_template("page.html").render(
        course=course.course_id or course.root.name, summaries=summaries, now=datetime.now()
    )
    with drafted(output) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def _percent(part: float, whole: float) -> str:
    """Never 0% or 100% unless it is exactly that."""
    if not 0 < part < whole:
        return "100%" if part else "0%"
    return f"{min(99, max(1, round(100 * part / whole)))}%"
