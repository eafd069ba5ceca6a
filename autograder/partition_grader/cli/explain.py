"""`partition-lab explain`: why a student lost points."""

from pathlib import Path
from typing import Annotated

import typer

from partition_grader.cli.course import CourseDir, LessonName
from partition_grader.cli.printing.progress import progress


def register(app: typer.Typer) -> None:
    app.command()(explain)


def explain(
    lesson: LessonName,
    student: Annotated[str, typer.Argument(help="As their folder in submitted/ is named.")],
    name: Annotated[
        str | None, typer.Argument(help="An exercise or a question. By default, all that lose.")
    ] = None,
    course: CourseDir = Path(),
    unconfined: Annotated[bool, typer.Option("--unconfined", help="As for `grade`.")] = False,
) -> None:
    """Run a student's work again, and show the graded cases and keys. Nothing is recorded."""
    from partition_grader.course.config import Course
    from partition_grader.course.grades.explaining import explanation
    from partition_grader.terminal import printable

    opened = Course.open(course)
    blocks = explanation(opened, opened.find_lesson(lesson), student, name, unconfined)
    heading = next(blocks)  # before any bar: an image may be built first, which says so
    with progress("Grading"):
        rest = list(blocks)
    for block in heading, *rest:
        print(*map(printable, block.split("\n")), "", sep="\n")
