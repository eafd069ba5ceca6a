"""This version beside another: `python -m benchmarks.versions CHECKOUT`.

The other version makes the graded course, so that both have the same lessons and cases.
"""

import os
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import typer

from benchmarks.classes import RIGHT, empty_course, scores, with_class
from benchmarks.timing import OURS, Lessons, Rounds, Students, run, show


def compare(what: str, pairs: Sequence[tuple[float, float]]) -> None:
    before, now = zip(*pairs, strict=True)
    show(f"{what}: the other", before)
    ratio = statistics.median(now) / statistics.median(before)
    show(f"{what}: this one", now, f"{ratio:.2f} as long")


def main(
    checkout: Path, lessons: Lessons = "01,05", students: Students = 100, rounds: Rounds = 3
) -> None:
    packages = (str(checkout.resolve() / x) for x in ("autograder", "exercises", "reference"))
    other = ("env", f"PYTHONPATH={os.pathsep.join(packages)}", *OURS)

    def init(command: Sequence[str]) -> float:
        with tempfile.TemporaryDirectory() as scratch:
            return run(Path(scratch), *command, "course", "init", "new")

    compare("course init, all its lessons", [(init(other), init(OURS)) for _ in range(rounds)])
    for lesson in lessons.split(","):
        with tempfile.TemporaryDirectory() as scratch:
            empty, pairs = empty_course(Path(scratch, "empty"), lesson, other), []
            for _ in range(rounds):
                theirs, ours = (with_class(empty, students, RIGHT) for _ in range(2))
                pairs.append((run(theirs.root, *other, "grade"), run(ours.root, *OURS, "grade")))
            compare(f"{students} right answers to lesson {lesson}", pairs)
            if scores(ours) != scores(theirs):
                sys.exit("The scores disagree.")


if __name__ == "__main__":
    typer.run(main)
