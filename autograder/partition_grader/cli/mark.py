"""`partition-lab mark`: written answers, one question at a time."""

from pathlib import Path
from typing import Annotated

import typer

from partition_grader.cli.options import CourseDir, LessonName, OutputDir, open_course, open_lessons
from partition_grader.progress import progress
from partition_grader.terminal import plural


def pages(
    lesson: LessonName,
    question: Annotated[str | None, typer.Argument(help="Each written one by default.")] = None,
    course: CourseDir = Path(),
    markers: Annotated[
        str, typer.Option(metavar="NAMES", help="Split the answers, as in Ann,Bob. Or a number.")
    ] = "",
    again: Annotated[bool, typer.Option("--all", help="Also answers that have a mark.")] = False,
    output: OutputDir = None,
) -> None:
    """Write a page that shows one question across the class, in the course's exports/marking/."""
    from partition_grader.cli.printing.lists import section
    from partition_grader.course.marking.writing import write_pages

    opened, (name,) = open_lessons(course, lesson)
    names = [marker.strip() for marker in markers.split(",") if marker.strip()]
    folder = output or opened.exports / "marking"
    with progress("Reading"):
        written = write_pages(opened, name, question, names, folder, again)
    for path, count in written.pages.items():
        print(f"Wrote {path}, with {plural(count, 'answer')}.")
    if written.pages:
        print("A page holds the model answer, so keep it from students. Mark it in a browser,")
        print('press "Save marks", and run `partition-lab mark import` on the saved file.')
    else:
        print("No answer waits for a mark, so no page was written.")
    section("Left out", written.left)


def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="As markers saved them.")],
    course: CourseDir = Path(),
    replace: Annotated[
        bool, typer.Option("--replace", help="These marks win over those already given.")
    ] = False,
) -> None:
    """Take markers' files into the gradebook. Marks in doubt are listed, and not applied."""
    from partition_grader.cli.printing.lists import section
    from partition_grader.course.marking.importing import import_marks

    with progress("Reading"):
        found = import_marks(open_course(course), files, replace)
    for one in found:
        counts = (
            f"{one.applied} applied, {one.unchanged} already there, {one.waiting} still to mark"
        )
        print(f"{one.question} in {one.lesson}: {counts}.")
        if one.rescaled:
            print("Its points have changed since it was marked, so the marks were scaled to them.")
        section("Not applied", one.left)
    if any(one.left for one in found):
        print("\nTo settle a disagreement, give the mark in formgrader, or import one file with")
        print("--replace. For changed answers, run `partition-lab mark pages` again.")
