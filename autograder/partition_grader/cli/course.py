"""Commands for instructors: set up a course, and change it."""

import sys
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any

import typer

from partition_grader.cli.options import (
    AnyLesson,
    CourseDir,
    LessonName,
    Student,
    names_in,
    open_course,
    open_lessons,
)
from partition_grader.errors import UserError
from partition_grader.progress import progress

DiscardMarks = Annotated[
    bool, typer.Option("--discard-marks", help="Delete manual marks that no longer fit their cell.")
]
ScaleMarks = Annotated[
    bool, typer.Option("--scale-marks", help="Scale manual marks with their cell's points.")
]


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

    chosen = list(dict.fromkeys(map(catalog.find_lesson, names_in(lessons)))) or catalog.lessons()

    def agrees(warning: str) -> bool:
        return afresh or (sys.stdin.isatty() and typer.confirm(f"{warning}\nGo on without it?"))

    course = init.init(folder, chosen, agrees=agrees)
    print(f"The students' copies are in {course.folder('release', 'LESSON').parent}.")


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
    marks = {"discard_marks": discard_marks, "scale_marks": scale_marks}
    _release(course, lesson, new_numbers=new_numbers, **marks)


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
    marks = {"discard_marks": discard_marks, "scale_marks": scale_marks}
    _release(course, lesson, worth=worth, total=total, **marks)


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


def due(
    lesson: LessonName,
    when: Annotated[str, typer.Argument(help='As in "2027-03-01 23:59 America/Chicago".')],
    course: CourseDir = Path(),
) -> None:
    """Set a lesson's due date. It counts at once, with no regrade."""
    from partition_grader.course.grades.deadlines import set_due

    opened, (name,) = open_lessons(course, lesson)
    with progress("Reading"):
        print(set_due(opened, name, when))


def extend(
    lesson: LessonName,
    student: Student,
    days: Annotated[float | None, typer.Option(min=0, max=3650, help="0 takes it back.")] = None,
    until: Annotated[
        str | None, typer.Option(help='As in "2027-03-04 23:59 America/Chicago".')
    ] = None,
    course: CourseDir = Path(),
) -> None:
    """Grant one student an extension. It counts at once, with no regrade."""
    from partition_grader.course.grades.deadlines import extend

    if (days is None) == (until is None):
        raise UserError("Give either --days or --until.")
    opened, (name,) = open_lessons(course, lesson)
    with progress("Reading"):
        print(extend(opened, name, student, days, until))


def items(
    lesson: AnyLesson = None,
    course: CourseDir = Path(),
) -> None:
    """List the exercises and questions that you can compose from, with their points."""
    from partition_grader.cli.printing.compose import show_items
    from partition_grader.course.compose.shelf import is_called, sources

    shelf = [s for s in sources(open_course(course)) if not lesson or is_called(s, lesson)]
    if not shelf:
        raise UserError(f'There is no lesson called "{lesson}".')
    with progress("Reading"):
        show_items(shelf)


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

    opened = open_course(course)
    with progress("Composing"):
        parts = composing.compose(opened, name, names_in(items), total, title)
    if parts is None:
        raise typer.Exit(1)
    show_composed(parts, opened.notebook("source", name))


def _release(folder: Path, lesson: str, **options: Any) -> None:
    from partition_grader.course.release import releasing

    course = open_course(folder)
    with progress("Releasing"):
        released = releasing.release(course, lesson, **options)
    if not released:
        raise typer.Exit(1)
    if course.students(name := course.find_lesson(lesson)):
        print(f"Run `partition-lab grade {name}` to grade the class by this release.")
