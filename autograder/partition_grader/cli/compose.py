"""Commands for making a homework of one's own from existing items."""

from pathlib import Path
from typing import Annotated

import typer

from partition_grader.cli.course import CourseDir, course_app
from partition_grader.cli.printing.progress import progress


def register(app: typer.Typer) -> None:
    """These belong to the group `course`."""


@course_app.command()
def items(
    lesson: Annotated[str | None, typer.Argument(help="Every lesson by default.")] = None,
    course: CourseDir = Path(),
) -> None:
    """List the exercises and questions that you can compose from, with their points."""
    from partition_grader.cli.printing.compose import show_items
    from partition_grader.course.compose.shelf import is_called, sources
    from partition_grader.course.config import Course
    from partition_grader.errors import UserError

    shelf = [s for s in sources(Course.open(course)) if not lesson or is_called(s, lesson)]
    if not shelf:
        raise UserError(f'There is no lesson called "{lesson}".')
    show_items(shelf)


@course_app.command()
def compose(
    name: Annotated[str, typer.Argument(help="The new notebook's name, such as hw3.")],
    items: Annotated[list[str], typer.Argument(help="Lessons, exercises and questions.")],
    total: Annotated[float | None, typer.Option(help="Scale the points to this total.")] = None,
    title: Annotated[str, typer.Option(help="Its heading. NAME by default.")] = "",
    course: CourseDir = Path(),
) -> None:
    """Make and release a notebook of chosen items, with the text and exercises that they need."""
    from partition_grader.cli.printing.compose import show_composed
    from partition_grader.course.compose import composing
    from partition_grader.course.config import Course

    opened, words = Course.open(course), " ".join(items).replace(",", " ").split()
    with progress("Composing"):
        parts = composing.compose(opened, name, words, total, title)
    if parts is None:
        raise typer.Exit(1)
    show_composed(parts, opened.notebook("source", name))
