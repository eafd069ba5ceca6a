"""Commands that grade a class, and say how it did."""

from pathlib import Path
from typing import Annotated

import typer

from partition_grader.cli.options import (
    AnyLesson,
    CourseDir,
    LessonName,
    OutputFile,
    Student,
    open_course,
    open_lessons,
)
from partition_grader.progress import progress


def grade(
    lesson: AnyLesson = None,
    course: CourseDir = Path(),
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Submissions at a time. One a core by default.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work again.")] = False,
    unconfined: Annotated[
        bool,
        typer.Option(
            "--unconfined",
            help="Run students' code with all your rights. Only for use inside a container.",
        ),
    ] = False,
) -> None:
    """Grade the work in submitted/. The scores go into nbgrader's gradebook."""
    from partition_grader.cli.printing import grade as printing
    from partition_grader.course.grades import run as grading

    opened, lessons = open_lessons(course, lesson)
    summaries = grading.grade(opened, lessons, jobs, force, unconfined, progress("Grading"))
    printing.show(opened, summaries)


def explain(
    lesson: LessonName,
    student: Student,
    name: Annotated[
        str | None, typer.Argument(help="An exercise or a question. By default, all that lose.")
    ] = None,
    course: CourseDir = Path(),
    unconfined: Annotated[bool, typer.Option("--unconfined", help="As for `grade`.")] = False,
) -> None:
    """Say why a student lost points. It shows graded cases and keys. Nothing is recorded."""
    from partition_grader.course.grades.explaining import explanation
    from partition_grader.terminal import printable

    opened = open_course(course)
    blocks = explanation(opened, opened.find_lesson(lesson), student, name, unconfined)
    heading = next(blocks)  # before any bar: an image may be built first, which says so
    with progress("Grading"):
        rest = list(blocks)
    for block in heading, *rest:
        print(*map(printable, block.split("\n")), "", sep="\n")


def report(lesson: AnyLesson = None, course: CourseDir = Path(), output: OutputFile = None) -> None:
    """Write a page on how the class did. It is the course's report.html."""
    from partition_grader.course.exports.report import write_report

    opened, lessons = open_lessons(course, lesson)
    output = output or opened.root / "report.html"
    with progress("Reading"):
        write_report(opened, lessons, output)
    print(f"Wrote {output}. It names students, so keep it private.")
