"""How long each command keeps its user waiting: `python -m benchmarks.commands`.

Those that take a whole class from download to feedback are in `benchmarks.term`.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import typer

from benchmarks.classes import with_class
from benchmarks.timing import OURS, Rounds, Students, run, show
from partition_grader.course.config import Course
from partition_grader.lessons.assembling import as_text, source_notebook
from partition_grader.lessons.catalog import lessons

Commands = Iterator[tuple[Path, str]]
"""Where each runs, and its arguments, in which `{}` is the number of the round."""


def learner(folder: Path) -> Commands:
    for command in "--help", "start new{} --no-launch", "start new0 --no-launch", "check new0":
        yield folder, command
    (folder / "solved").mkdir()
    for lesson in lessons():
        solved = source_notebook(lesson)
        for cell in solved.cells:
            cell.source = cell.source.split("### BEGIN HIDDEN")[0]
        (folder / "solved" / f"{lesson.name}.ipynb").write_text(as_text(solved), encoding="utf-8")
    yield folder, "check solved/05_contrastive_divergence.ipynb"
    yield folder, "check solved"
    yield folder, "demo vocabulary"


def instructor(folder: Path, students: int) -> Commands:
    yield folder, "course init all{}"
    yield folder, "course init one{} --lessons 05"
    yield folder / "all0", "course items"
    yield folder / "all0", "course compose hw{} softmax cd_gradient ais"
    course = with_class(Course.open(folder / "one0"), students)
    for command in "course release 05", "handout 05", "gradescope 05":
        yield course.root, command
    run(course.root, *OURS, "grade")
    for command in "explain 05 s0000", "mark pages 05", "export csv", "report":
        yield course.root, command


def main(students: Students = 100, rounds: Rounds = 3) -> None:
    print(f"{len(lessons())} lessons, {students} students")
    with tempfile.TemporaryDirectory() as scratch:
        for commands in learner(Path(scratch)), instructor(Path(scratch), students):
            for folder, command in commands:
                times = [run(folder, *OURS, *command.format(n).split()) for n in range(rounds)]
                show(command.format(""), times)


if __name__ == "__main__":
    typer.run(main)
