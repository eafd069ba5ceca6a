"""Commands for instructors: set up a course, change it, and grade it."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from partition_grader.course.config import Course

CourseDir = Annotated[Path, typer.Option("--course", help="The course's folder.")]
LessonName = Annotated[str, typer.Argument(help="A lesson's name or number.")]
AnyLesson = Annotated[str | None, typer.Argument(help="Every lesson by default.")]
DiscardMarks = Annotated[
    bool, typer.Option("--discard-marks", help="Delete manual marks that no longer fit their cell.")
]
course_app = typer.Typer(help="Set up and change an nbgrader course.", no_args_is_help=True)


def register(app: typer.Typer) -> None:
    # jsonschema does without this optional parser, which is over half of nbgrader's import time.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    app.add_typer(course_app, name="course")
    app.command()(grade)


@course_app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or an existing course.")],
    lessons: Annotated[
        list[str] | None,
        typer.Option("--lessons", "--lesson", help="Only these, as in 01,02,05. All by default."),
    ] = None,
) -> None:
    """Make an nbgrader course, or add the lessons to one. What is already there is kept."""
    from partition_grader.course.release import init
    from partition_grader.lessons import catalog

    names = " ".join(lessons or ()).replace(",", " ").split()
    chosen = list(dict.fromkeys(map(catalog.find_lesson, names))) or catalog.lessons()
    course = init.init(folder, chosen)
    print(f"The students' copies are in {course.folder('release', 'LESSON').parent}.")


@course_app.command()
def release(
    lesson: LessonName, course: CourseDir = Path(), discard_marks: DiscardMarks = False
) -> None:
    """Release a lesson again after you have edited it, or one of your own.

    Your own exercises are checked first: the solution must pass and the stub must fail.
    """
    from partition_grader.course.config import Course
    from partition_grader.course.release import releasing

    raise typer.Exit(0 if releasing.release(Course.open(course), lesson, discard_marks) else 1)


@course_app.command()
def points(
    lesson: LessonName,
    name: Annotated[str, typer.Argument(help="An exercise or a question.")],
    value: Annotated[float, typer.Argument(metavar="POINTS", min=0, help="0 drops it.")],
    course: CourseDir = Path(),
    discard_marks: DiscardMarks = False,
) -> None:
    """Change what an exercise or a question is worth, and release the lesson again."""
    from partition_grader.course.config import Course
    from partition_grader.course.release import releasing

    released = releasing.release(Course.open(course), lesson, discard_marks, {name: value})
    raise typer.Exit(0 if released else 1)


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
    """Grade submitted/<student>/<lesson>/ into nbgrader's gradebook."""
    from partition_grader.cli.printing import grade as printing
    from partition_grader.course.grades import run as grading

    opened, lessons = open_lessons(course, lesson)
    with printing.progress() as progress:
        summaries = grading.grade(opened, lessons, jobs, force, unconfined, progress)
    printing.show(opened, summaries)


def open_lessons(folder: Path, lesson: str | None) -> tuple[Course, list[str]]:
    from partition_grader.course.config import Course

    course = Course.open(folder)
    return course, course.lessons if lesson is None else [course.find_lesson(lesson)]
