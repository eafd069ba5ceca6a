"""Exports for the classroom: supervised quizzes, solutions, and code to compare."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from partition_grader.cli.options import (
    CourseDir,
    LessonName,
    OutputDir,
    OutputFile,
    names_in,
    open_course,
    open_lessons,
)
from partition_grader.progress import progress

if TYPE_CHECKING:
    from partition_grader.course.classroom.chosen import Quiz

Name = Annotated[str, typer.Argument(help="The quiz's name, such as quiz1.")]
Items = Annotated[list[str], typer.Argument(help="Questions, and lessons for all of theirs.")]
Variants = Annotated[int, typer.Option(min=1, max=200, help="Sets of numbers for a question.")]
Checkboxes = Annotated[
    bool,
    typer.Option("--checkboxes", help='Ask "choose all" with tick boxes, for part marks.'),
]
Seed = Annotated[int, typer.Option(help="Another seed gives other numbers.")]


def qti(
    name: Name,
    items: Items,
    variants: Variants = 20,
    checkboxes: Checkboxes = False,
    seed: Seed = 0,
    course: CourseDir = Path(),
    output: OutputDir = None,
) -> None:
    """Write a quiz for Canvas, NAME-qti.zip, in the course's exports/."""
    from partition_grader.cli.printing.classroom import show_quiz
    from partition_grader.course.classroom import online, papers

    with progress("Exporting"):
        quiz, folder = _open_quiz(course, name, items, seed, output)
        online.write_qti(quiz, path := folder / f"{name}-qti.zip", variants, checkboxes)
    show_quiz(quiz, path)
    if any(key.form.kind == "written" for key in quiz.keys):
        papers.write_key(quiz, guide := folder / f"{name}-markers.html", {})
        print(f"Canvas has no place for model answers that only markers see. They are in {guide}.")


def moodle_xml(
    name: Name,
    items: Items,
    variants: Variants = 20,
    checkboxes: Checkboxes = False,
    seed: Seed = 0,
    course: CourseDir = Path(),
    output: OutputDir = None,
) -> None:
    """Write questions for a Moodle quiz, NAME-moodle.xml, in the course's exports/."""
    from partition_grader.cli.printing.classroom import show_draws, show_quiz
    from partition_grader.course.classroom.online import write_moodle_xml

    with progress("Exporting"):
        quiz, folder = _open_quiz(course, name, items, seed, output)
        made = write_moodle_xml(quiz, path := folder / f"{name}-moodle.xml", variants, checkboxes)
    show_quiz(quiz, path)
    show_draws(made)


def papers(
    name: Name,
    items: Items,
    versions: Annotated[int, typer.Option(min=1, max=26, help="How many different papers.")] = 4,
    seed: Seed = 0,
    course: CourseDir = Path(),
    output: OutputDir = None,
) -> None:
    """Write a quiz to print, NAME-A.html and so on, and NAME-key.html, in the course's exports/."""
    from partition_grader.cli.printing.classroom import show_quiz
    from partition_grader.course.classroom.papers import write_papers

    with progress("Exporting"):
        quiz, folder = _open_quiz(course, name, items, seed, output)
        written = write_papers(quiz, versions, folder)
    show_quiz(quiz, *written)


def solutions(lesson: LessonName, course: CourseDir = Path(), output: OutputFile = None) -> None:
    """Write a lesson with its solutions and answers, as one page, in the course's exports/."""
    from partition_grader.course.classroom.worked import find_source, write_solutions

    source = find_source(open_course(course), lesson)
    output = output or source.course.exports / f"{source.name}-solutions.html"
    with progress("Writing"):
        write_solutions(source, output)
    print(f"Wrote {output}. Hand it out only when the last extension has ended.")


def code(lesson: LessonName, course: CourseDir = Path(), output: OutputDir = None) -> None:
    """Write each student's graded code, and the blank, for a similarity checker."""
    from partition_grader.cli.printing.classroom import show_code
    from partition_grader.course.classroom.similarity import write_code

    opened, (name,) = open_lessons(course, lesson)
    output = output or opened.exports / f"{name}-code"
    with progress("Exporting"):
        written = write_code(opened, name, output)
    show_code(written, output)


def _open_quiz(
    course: Path, name: str, items: list[str], seed: int, output: Path | None
) -> tuple[Quiz, Path]:
    from partition_grader.course.classroom.chosen import choose

    opened = open_course(course)
    quiz = choose(opened, names_in(items), name, seed)
    return quiz, output or opened.exports
