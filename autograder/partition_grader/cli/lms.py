"""Commands for a course on Canvas, Moodle or Gradescope."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from partition_grader.cli.course import AnyLesson, CourseDir, LessonName, open_lessons
from partition_grader.cli.printing.progress import progress

if TYPE_CHECKING:
    from partition_grader.course.config import Course

Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
]
export = typer.Typer(help="Write grades, feedback, quizzes or solutions.", no_args_is_help=True)


def register(app: typer.Typer) -> None:
    app.command()(handout)
    app.add_typer(export, name="export")
    app.command()(gradescope)


def handout(
    lesson: AnyLesson = None,
    course: CourseDir = Path(),
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="[default: the course's handouts/]"),
    ] = None,
) -> None:
    """Write LESSON.zip for students: the notebook and its helper."""
    from partition_grader.course.exports.handout import write_handout

    opened, lessons = open_lessons(course, lesson)
    for name in lessons:
        print(f"Wrote {write_handout(opened, name, output or opened.root / 'handouts')}.")


@export.command()
def canvas(
    lesson: LessonName,
    sheet: Annotated[Path, typer.Argument(metavar="CSV", help="The gradebook that you exported.")],
    course: CourseDir = Path(),
    column: Annotated[
        str | None, typer.Option(help="The assignment's title or id, if not the lesson's name.")
    ] = None,
    output: Output = None,
) -> None:
    """Write NAME-filled.csv: your Canvas gradebook with only this lesson's column, filled in."""
    from partition_grader.cli.printing import lms as printing
    from partition_grader.course.exports import sheets

    opened, (name,) = open_lessons(course, lesson)
    output = output or _filled(sheet)
    with progress("Exporting"):
        exported = sheets.export_canvas(opened, name, sheet, output, column)
    printing.show_exported(exported, output)


@export.command()
def moodle(
    lesson: LessonName,
    sheet: Annotated[Path, typer.Argument(metavar="CSV", help="The assignment's worksheet.")],
    course: CourseDir = Path(),
    output: Output = None,
) -> None:
    """Fill in a copy of a Moodle grading worksheet, NAME-filled.csv."""
    from partition_grader.cli.printing import lms as printing
    from partition_grader.course.exports import sheets

    opened, (name,) = open_lessons(course, lesson)
    output = output or _filled(sheet)
    with progress("Exporting"):
        exported = sheets.export_moodle(opened, name, sheet, output)
    printing.show_exported(exported, output, printing.MOODLE_ORDER)


@export.command()
def csv(
    lesson: AnyLesson = None,
    course: CourseDir = Path(),
    totals: Annotated[
        bool, typer.Option("--totals", help="A row for each student, with a total over lessons.")
    ] = False,
    output: Output = None,
) -> None:
    """Write a plain table, with a row for each submission, to the course's exports/."""
    from partition_grader.cli.printing import lms as printing
    from partition_grader.course.exports.tables import export_plain, export_totals

    opened, lessons = open_lessons(course, lesson)
    name, write = ("totals.csv", export_totals) if totals else ("grades.csv", export_plain)
    output = output or exports(opened, f"{lessons[0]}-{name}" if lesson else name)
    with progress("Exporting"):
        filled = write(opened, lessons, output)
    printing.show_table(filled, output)


@export.command()
def feedback(
    lesson: LessonName,
    course: CourseDir = Path(),
    answers: Annotated[
        bool, typer.Option("--answers", help="Add model answers, for after the deadline.")
    ] = False,
    output: Output = None,
) -> None:
    """Zip the feedback pages, named for upload to Canvas or Moodle, in the course's exports/."""
    from partition_grader.cli.printing import lms as printing
    from partition_grader.course.exports.feedback import bundle_feedback

    opened, (name,) = open_lessons(course, lesson)
    output = output or exports(opened, f"{name}-feedback.zip")
    with progress("Writing") as shown:
        bundled = bundle_feedback(opened, name, output, answers, shown)
    printing.show_bundle(bundled, output)


def gradescope(
    lesson: LessonName,
    course: CourseDir = Path(),
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="PACKAGE", help="One more package that answers may import."),
    ] = None,
    output: Output = None,
) -> None:
    """Build a lesson's autograder for Gradescope, in the course's exports/."""
    from partition_grader.course.grades.run import ready_scheme
    from partition_grader.gradescope.bundle import write_autograder

    opened, (name,) = open_lessons(course, lesson)
    output = output or exports(opened, f"{name}-gradescope.zip")
    points = write_autograder(ready_scheme(opened, name), output, require or ())
    print(f"Wrote {output}. It holds the graded cases, so keep it from students.")
    print(f"Set the assignment's autograder points to {points:g}.")


def exports(course: Course, name: str) -> Path:
    return course.root / "exports" / name


def _filled(sheet: Path) -> Path:
    return sheet.parent / f"{sheet.stem}-filled.csv"
