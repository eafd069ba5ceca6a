"""`partition-lab report`: the class at a glance."""

from pathlib import Path

import typer

from partition_grader.cli.course import AnyLesson, CourseDir, open_lessons
from partition_grader.cli.lms import Output


def register(app: typer.Typer) -> None:
    app.command()(report)


def report(lesson: AnyLesson = None, course: CourseDir = Path(), output: Output = None) -> None:
    """Write one page on how the class did and what to teach again: the course's report.html."""
    from partition_grader.cli.printing.progress import progress
    from partition_grader.course.exports.report import write_report

    opened, lessons = open_lessons(course, lesson)
    output = output or opened.root / "report.html"
    with progress("Reading") as shown:
        write_report(opened, lessons, output, shown)
    print(f"Wrote {output}. It names students, so keep it private.")
