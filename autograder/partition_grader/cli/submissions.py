"""Commands that take work in from Canvas or Moodle, and say which upload counts."""

from pathlib import Path
from typing import Annotated

import typer

from partition_grader.cli.options import CourseDir, LessonName, open_lessons
from partition_grader.errors import UserError
from partition_grader.progress import progress

Zone = Annotated[str | None, typer.Option(metavar="ZONE", help="Of times, as in Europe/Berlin.")]


def collect(
    lesson: LessonName,
    download: Annotated[
        Path | None,
        typer.Argument(metavar="[ZIP]", help="All submissions, or the folder they unzip to."),
    ] = None,
    course: CourseDir = Path(),
    times: Annotated[
        Path | None,
        typer.Option(
            metavar="CSV",
            help="When work came in: Moodle's grading worksheet, or columns ID and Submitted.",
        ),
    ] = None,
    timezone: Zone = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take the last collect back.")] = False,
) -> None:
    """Take a Canvas or Moodle download into submitted/. Work that it replaces goes to earlier/."""
    from partition_grader.cli.printing import submissions as printing
    from partition_grader.course.submissions import collect, revising
    from partition_grader.lms.times import read_times

    if undo == bool(download):
        raise UserError("Name a download to collect, or give --undo and no download.")
    opened, (name,) = open_lessons(course, lesson)
    if download is None:
        with progress("Undoing"):
            step = revising.undo(opened, name)
        printing.show_undone(step, name)
        return
    with progress("Collecting"):
        known = read_times(times, timezone) if times else None
        collected = collect.collect(opened, name, download, known)
    printing.show_collected(collected, name)


def submissions(
    lesson: LessonName,
    student: Annotated[str | None, typer.Argument(help="Everyone by default.")] = None,
    course: CourseDir = Path(),
    use: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Make this upload the one that counts.")
    ] = None,
    time: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help='When it was handed in, as in "2027-03-25 17:30".'),
    ] = None,
    timezone: Zone = None,
) -> None:
    """List each student's uploads, or choose the one that counts."""
    from partition_grader.cli.printing import submissions as printing
    from partition_grader.course.submissions import revising
    from partition_grader.course.submissions.doubts import doubts
    from partition_grader.lms.times import read_time, time_zone

    opened, (name,) = open_lessons(course, lesson)
    changes = use is not None or time is not None
    if changes:
        if student is None:
            raise UserError("Name the student too.")
        when = None if time is None else read_time(time, time_zone(timezone))
        revising.choose(opened, name, student, use, when)
    with progress("Reading"):
        found, held = revising.histories(opened, name, student), doubts(opened, name)
    printing.show_histories(found, held, opened.root)
    if changes:
        print(f"Run `partition-lab grade {name}` to grade it.")
