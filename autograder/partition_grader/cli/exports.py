"""Commands that write files for Canvas, Moodle or Gradescope."""

from pathlib import Path
from typing import Annotated

import typer

from partition_grader.cli.options import (
    AnyLesson,
    CourseDir,
    LessonName,
    OutputDir,
    OutputFile,
    open_lessons,
)
from partition_grader.progress import progress


def handout(lesson: AnyLesson = None, course: CourseDir = Path(), output: OutputDir = None) -> None:
    """Zip a notebook and its helper for students. It goes to the course's handouts/."""
    from partition_grader.course.exports.handout import write_handout

    opened, lessons = open_lessons(course, lesson)
    with progress("Packing"):
        for name in lessons:
            print(f"Wrote {write_handout(opened, name, output or opened.root / 'handouts')}.")


def canvas(
    lesson: LessonName,
    sheet: Annotated[Path, typer.Argument(metavar="CSV", help="The gradebook that you exported.")],
    course: CourseDir = Path(),
    column: Annotated[
        str | None, typer.Option(help="The assignment's title or id, if not the lesson's name.")
    ] = None,
    output: OutputFile = None,
) -> None:
    """Write NAME-filled.csv: your Canvas gradebook with only this lesson's column, filled in."""
    from partition_grader.cli.printing import exports as printing
    from partition_grader.course.exports import sheets

    opened, (name,) = open_lessons(course, lesson)
    output = output or _filled(sheet)
    with progress("Exporting"):
        exported = sheets.export_canvas(opened, name, sheet, output, column)
    printing.show_exported(exported, output)


def moodle(
    lesson: LessonName,
    sheet: Annotated[Path, typer.Argument(metavar="CSV", help="The assignment's worksheet.")],
    course: CourseDir = Path(),
    output: OutputFile = None,
) -> None:
    """Fill in a copy of a Moodle grading worksheet, NAME-filled.csv."""
    from partition_grader.cli.printing import exports as printing
    from partition_grader.course.exports import sheets

    opened, (name,) = open_lessons(course, lesson)
    output = output or _filled(sheet)
    with progress("Exporting"):
        exported = sheets.export_moodle(opened, name, sheet, output)
    printing.show_exported(exported, output)


def csv(
    lesson: AnyLesson = None,
    course: CourseDir = Path(),
    totals: Annotated[
        bool, typer.Option("--totals", help="A row for each student, with a total over lessons.")
    ] = False,
    output: OutputFile = None,
) -> None:
    """Write a plain table, with a row for each submission, to the course's exports/."""
    from partition_grader.cli.printing import exports as printing
    from partition_grader.course.exports.tables import export_plain, export_totals

    opened, lessons = open_lessons(course, lesson)
    name, write = ("totals.csv", export_totals) if totals else ("grades.csv", export_plain)
    output = output or opened.exports / (f"{lessons[0]}-{name}" if lesson else name)
    with progress("Exporting"):
        written = write(opened, lessons, output)
    printing.show_table(written, output)


def feedback(
    lesson: LessonName,
    course: CourseDir = Path(),
    answers: Annotated[
        bool, typer.Option("--answers", help="Add model answers, for after the deadline.")
    ] = False,
    output: OutputFile = None,
) -> None:
    """Zip the feedback pages, named for upload to Canvas or Moodle, in the course's exports/."""
    from partition_grader.cli.printing import exports as printing
    from partition_grader.course.exports.feedback import bundle_feedback

    opened, (name,) = open_lessons(course, lesson)
    output = output or opened.exports / f"{name}-feedback.zip"
    with progress("Writing"):
        bundled = bundle_feedback(opened, name, output, answers)
    printing.show_bundle(bundled, output)


def gradescope(
    lesson: LessonName,
    course: CourseDir = Path(),
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="PACKAGE", help="One more package that answers may import."),
    ] = None,
    output: OutputFile = None,
) -> None:
    """Build a lesson's autograder for Gradescope. It goes to the course's exports/."""
    from partition_grader.course.grades.run import ready_scheme
    from partition_grader.gradescope.bundle import write_autograder

    opened, (name,) = open_lessons(course, lesson)
    output = output or opened.exports / f"{name}-gradescope.zip"
    with progress("Packing"):
        points = write_autograder(ready_scheme(opened, name), output, require or ())
    print(f"Wrote {output}. It holds the graded cases, so keep it from students.")
    print(f"Set the assignment's autograder points to {points:g}.")


def _filled(sheet: Path) -> Path:
    return sheet.parent / f"{sheet.stem}-filled.csv"
