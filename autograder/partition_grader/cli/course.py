"""Commands for instructors: set up a course, change it, and grade it."""

from __future__ import annotations

import sys
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from partition_grader.cli.printing.progress import progress
from partition_grader.errors import UserError

if TYPE_CHECKING:
    from partition_grader.course.config import Course

CourseDir = Annotated[Path, typer.Option("--course", help="The course's folder.")]
LessonName = Annotated[str, typer.Argument(help="A lesson's name or number.")]
AnyLesson = Annotated[str | None, typer.Argument(help="Every lesson by default.")]
DiscardMarks = Annotated[
    bool, typer.Option("--discard-marks", help="Delete manual marks that no longer fit their cell.")
]
ScaleMarks = Annotated[
    bool, typer.Option("--scale-marks", help="Scale manual marks with their cell's points.")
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
    afresh: Annotated[
        bool, typer.Option("--start-afresh", help="Go on although .partition-lab/ is lost.")
    ] = False,
) -> None:
    """Make an nbgrader course, or add the lessons to one. What is already there is kept."""
    from partition_grader.course.release import init
    from partition_grader.lessons import catalog

    names = " ".join(lessons or ()).replace(",", " ").split()
    chosen = list(dict.fromkeys(map(catalog.find_lesson, names))) or catalog.lessons()

    def agrees(warning: str) -> bool:
        return afresh or (sys.stdin.isatty() and typer.confirm(f"{warning}\nGo on without it?"))

    course = init.init(folder, chosen, agrees=agrees, showing=progress("Making lessons"))
    print(f"The students' copies are in {course.folder('release', 'LESSON').parent}.")


@course_app.command()
def release(
    lesson: LessonName,
    course: CourseDir = Path(),
    discard_marks: DiscardMarks = False,
    scale_marks: ScaleMarks = False,
    new_numbers: Annotated[
        bool,
        typer.Option("--new-numbers", help="Draw your questions' numbers again: nobody has them."),
    ] = False,
) -> None:
    """Release a lesson again after you have edited it, or one of your own.

    Its solutions must earn full marks and its blank none. If not, the old release stays.
    """
    options = {"discard_marks": discard_marks, "scale_marks": scale_marks}
    _release(course, lesson, new_numbers=new_numbers, **options)


@course_app.command()
def points(
    lesson: LessonName,
    pairs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME POINTS]...", help="As in softmax 6 normalize 0. 0 drops it."),
    ] = None,
    total: Annotated[
        float | None, typer.Option(help="Scale the other items, and their marks, to this sum.")
    ] = None,
    course: CourseDir = Path(),
    discard_marks: DiscardMarks = False,
    scale_marks: ScaleMarks = False,
) -> None:
    """Change what exercises and questions are worth, and release the lesson again."""
    words, worth = " ".join(pairs or ()).replace("=", " ").split(), {}
    for name, value in zip_longest(words[::2], words[1::2], fillvalue=""):
        try:
            worth[name] = float(value)
        except ValueError:
            raise UserError(f'{name} must be followed by its points, not by "{value}".') from None
    if not worth and total is None:
        raise UserError("Give names with their points, or --total. `course items` lists them.")
    options = {"discard_marks": discard_marks, "scale_marks": scale_marks}
    _release(course, lesson, worth=worth, total=total, **options)


@course_app.command(context_settings={"ignore_unknown_options": True})  # as -1.5 would be
def accept(
    lesson: LessonName,
    question: Annotated[str, typer.Argument(help="The question's name.")],
    answer: Annotated[
        str | None,
        typer.Argument(help='Letters, a number, or a formula in its numbers, as in "a / (a + b)".'),
    ] = None,
    only: Annotated[bool, typer.Option("--only", help="The old key no longer counts.")] = False,
    why: Annotated[str, typer.Option(help="With --only, the explanation for students.")] = "",
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the first key.")] = False,
    course: CourseDir = Path(),
) -> None:
    """Accept another answer to a question, or mend its key. The next `grade` takes it in."""
    from partition_grader.course.release.keys import Amendment

    if reset == (answer is not None):
        raise UserError("Give either an answer or --reset.")
    _release(course, lesson, amendment=Amendment(question, answer, only, why))
    print(f"Run `partition-lab grade {lesson}` to mark the class by the new key.")


@course_app.command()
def extend(
    lesson: LessonName,
    student: Annotated[str, typer.Argument(help="An id, a name or an e-mail address.")],
    days: Annotated[float | None, typer.Option(min=0, max=3650, help="0 takes it back.")] = None,
    until: Annotated[
        str | None, typer.Option(help='As in "2027-03-04 23:59 America/Chicago".')
    ] = None,
    course: CourseDir = Path(),
) -> None:
    """Grant one student an extension. It counts at once, with no regrade."""
    from partition_grader.course.grades.extensions import extend

    if (days is None) == (until is None):
        raise UserError("Give either --days or --until.")
    opened, (name,) = open_lessons(course, lesson)
    print(extend(opened, name, student, days, until))


def _release(folder: Path, lesson: str, **options: Any) -> None:
    from partition_grader.course.config import Course
    from partition_grader.course.release import releasing

    with progress("Releasing"):
        released = releasing.release(Course.open(folder), lesson, **options)
    if not released:
        raise typer.Exit(1)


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
    summaries = grading.grade(opened, lessons, jobs, force, unconfined, progress("Grading"))
    printing.show(opened, summaries)


def open_lessons(folder: Path, lesson: str | None) -> tuple[Course, list[str]]:
    from partition_grader.course.config import Course

    course = Course.open(folder)
    return course, course.lessons if lesson is None else [course.find_lesson(lesson)]
