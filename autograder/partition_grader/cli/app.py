"""Every command, by group.

A command is a function in one of these modules. It imports its machinery inside itself, which keeps
`--help` quick.
"""

import sys
from collections.abc import Callable

import typer

from partition_grader.cli import (
    author,
    classroom,
    course,
    demo,
    exports,
    grades,
    mark,
    study,
    submissions,
)


def build_app() -> typer.Typer:
    # jsonschema does without this optional parser, which is over half of nbgrader's import time.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    app = _group(
        "Auto-graded lessons on the partition function.",
        *(study.start, study.check),
        *(exports.handout, submissions.collect, submissions.submissions),
        *(grades.grade, grades.explain, grades.report, exports.gradescope),
    )
    groups = {
        "demo": _group("Measure what the partition function costs.", demo.vocabulary),
        "course": _group(
            "Set up and change an nbgrader course.",
            *(course.init, course.release, course.points, course.accept),
            *(course.due, course.extend, course.items, course.compose),
        ),
        "export": _group(
            "Write grades, feedback, quizzes or solutions.",
            *(exports.canvas, exports.moodle, exports.csv, exports.feedback),
            *(classroom.qti, classroom.moodle_xml, classroom.papers),
            *(classroom.solutions, classroom.code),
        ),
        "mark": _group("Mark written answers, one question at a time.", mark.pages, mark.import_),
        "author": _group(
            "Build and test lessons, in a checkout.", author.build, author.mutate, author.ship
        ),
    }
    for name, group in groups.items():
        app.add_typer(group, name=name)
    return app


def _group(about: str, *commands: Callable[..., None]) -> typer.Typer:
    group = typer.Typer(
        help=about,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for command in commands:
        name = command.__name__.strip("_").replace("_", "-")
        settings = {"ignore_unknown_options": command is course.accept}  # such as the answer -1.5
        group.command(name, context_settings=settings)(command)
    return group
