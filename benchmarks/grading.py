"""`partition-lab grade` against nbgrader's stock kernel path: `python -m benchmarks.grading`.

Both sides grade the same submissions on the same saved cases, and every score must agree. Each run
is on a class that has not been graded. Stock nbgrader uses one core, as `grade --jobs 1` does.
"""

import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.classes import RIGHT, as_stock, empty_course, scores, with_class
from benchmarks.timing import NBGRADER, OURS, Lessons, Rounds, Sample, Stock, Students, run, show
from partition_grader.course.config import Course
from partition_grader.grading.pool import cores


def compare(empty: Course, size: int, sample: int, rounds: int, every_way: bool) -> None:
    autograde = (*NBGRADER, "autograde", *empty.lessons)
    ones, fews = ([as_stock(with_class(empty, n)) for _ in range(rounds)] for n in (1, sample))
    one, few = ([run(course.root, *autograde) for course in some] for some in (ones, fews))
    stock, expected = Stock(one, few, sample, size), scores(fews[0])

    ways: dict[str, tuple[str, ...]] = {"grade": (*OURS, "grade")}
    if every_way:
        ways |= {"grade --jobs 1": (*OURS, "grade", "--jobs", "1"), "with our plug-in": autograde}
    for what, command in ways.items():
        courses = [with_class(empty, size) for _ in range(rounds)]
        times, found = [run(course.root, *command) for course in courses], scores(courses[0])
        show(what, times, stock.ratios(times))
        if differing := [key for key in expected if found.get(key) != expected[key]]:
            sys.exit(f"Stock nbgrader gives other scores: {differing[:5]}")
    show("grade, nothing new", [run(course.root, *OURS, "grade") for course in courses])
    if every_way:
        courses = [with_class(empty, size, RIGHT) for _ in range(rounds)]
        show("grade, every answer right", [run(course.root, *OURS, "grade") for course in courses])
        courses = [with_class(empty, size, untidy=True) for _ in range(rounds)]
        show("grade, untidy notebooks", [run(course.root, *OURS, "grade") for course in courses])


def main(
    lessons: Lessons = "01,05",
    students: Students = 100,
    sample: Sample = 10,
    rounds: Rounds = 3,
    every_way: Annotated[bool, typer.Option(help="Also other ways and classes.")] = False,
) -> None:
    for lesson in lessons.split(","):
        print(f"Lesson {lesson}, {students} students, {cores()} cores")
        with tempfile.TemporaryDirectory() as scratch:
            empty = empty_course(Path(scratch, "empty"), lesson)
            compare(empty, students, min(sample, students), rounds, every_way)
    print("Every score agrees with stock nbgrader's.")


if __name__ == "__main__":
    typer.run(main)
