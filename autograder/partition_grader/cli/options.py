"""The arguments and options that several commands take, and how they are read."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from partition_grader.course.config import Course

CourseDir = Annotated[Path, typer.Option("--course", help="The course's folder.")]
LessonName = Annotated[str, typer.Argument(help="A lesson's name or number.")]
AnyLesson = Annotated[str | None, typer.Argument(help="Every lesson by default.")]
Student = Annotated[str, typer.Argument(help="An id or a name.")]
OutputFile = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
]
OutputDir = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="DIR", help="The folder to write in.")
]


def open_course(folder: Path) -> Course:
    from partition_grader.course.config import Course

    return Course.open(folder)


def open_lessons(folder: Path, lesson: str | None) -> tuple[Course, list[str]]:
    course = open_course(folder)
    return course, course.lessons if lesson is None else [course.find_lesson(lesson)]


def names_in(arguments: Sequence[str] | None) -> list[str]:
    """Commas part them as spaces do."""
    return " ".join(arguments or ()).replace(",", " ").split()
