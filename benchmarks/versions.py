"""Correct work, graded by this version and by another: `python -m benchmarks.versions CHECKOUT`.

The other version makes the course, so that both have the same lessons and cases.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import typer

from benchmarks.classes import RIGHT, empty_course, scores, with_class
from benchmarks.timing import OURS, Lessons, Rounds, Students, run, show


def main(
    checkout: Path, lessons: Lessons = "01,05", students: Students = 100, rounds: Rounds = 3
) -> None:
    packages = (str(checkout.resolve() / x) for x in ("autograder", "exercises", "reference"))
    other = ("env", f"PYTHONPATH={os.pathsep.join(packages)}", *OURS)
    for lesson in lessons.split(","):
        with tempfile.TemporaryDirectory() as scratch:
            empty = empty_course(Path(scratch, "empty"), lesson, other)
            before, now = [], []
            for _ in range(rounds):
                theirs, ours = (with_class(empty, students, RIGHT) for _ in range(2))
                before.append(run(theirs.root, *other, "grade"))
                now.append(run(ours.root, *OURS, "grade"))
            ratio = statistics.median(now) / statistics.median(before)
            show(f"lesson {lesson}, {students} students: {checkout.name}", before)
            show(f"lesson {lesson}, {students} students: this one", now, f"{ratio:.2f} as long")
            if scores(ours) != scores(theirs):
                sys.exit("The scores disagree.")


if __name__ == "__main__":
    typer.run(main)
