"""A term, from Canvas downloads to sheets and feedback: `python -m benchmarks.term`.

For a very large class, add `--students 10000 --lessons 01`.
"""

import csv
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path

import typer

from benchmarks.classes import MIXED, copied, empty_course, notebooks
from benchmarks.timing import OURS, Lessons, Rounds, Students, run, show, watching_memory
from partition_grader.course.config import Course
from partition_grader.course.marking.answers import written_tasks
from partition_grader.grading.scheme import Scheme


def write_downloads(course: Course, size: int) -> None:
    for lesson in course.lessons:
        with zipfile.ZipFile(course.root / f"{lesson}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for n, (_, notebook) in enumerate(notebooks(course, lesson, size, MIXED)):
                archive.writestr(f"student_{n}_{n + 1}_{lesson}.ipynb", notebook)
    with (course.root / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ([f"Student {n}", n, "A", *[""] * len(course.lessons)] for n in range(size))
        csv.writer(file).writerows([["Student", "ID", "Section", *course.lessons], *rows])


def steps(lesson: str) -> dict[str, list[str]]:
    return {
        "collect": ["collect", lesson, f"{lesson}.zip"],
        "grade": ["grade", lesson],
        "export canvas": ["export", "canvas", lesson, "sheet.csv", "-o", "filled.csv"],
        "export feedback": ["export", "feedback", lesson, "-o", "pages.zip"],
    }


def teach(course: Course, size: int) -> dict[str, float]:
    """The seconds of each step. Written answers are dropped, so that no grade waits for a mark."""
    seconds = {}
    for lesson in course.lessons:
        for step, arguments in steps(lesson).items():
            seconds[f"{lesson[:2]} {step}"] = run(course.root, *OURS, *arguments)
        with (course.root / "filled.csv").open(encoding="utf-8-sig", newline="") as file:
            assert sum(bool(row[lesson]) for row in csv.DictReader(file)) == size
        assert len(zipfile.ZipFile(course.root / "pages.zip").namelist()) == size
    return seconds | {
        "the term": sum(seconds.values()),
        "report": run(course.root, *OURS, "report"),
    }


def main(lessons: Lessons = "01,03,05", students: Students = 1000, rounds: Rounds = 3) -> None:
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        empty = empty_course(Path(scratch, "empty"), lessons)
        for lesson in empty.lessons:
            if written := written_tasks(Scheme(empty.scheme(lesson))):
                run(
                    empty.root, *OURS, "course", "points", lesson, *(f"{t.name}=0" for t in written)
                )
        write_downloads(empty, students)
        with watching_memory() as megabytes:
            for _ in range(rounds):
                for step, seconds in teach(copied(empty), students).items():
                    times[step].append(seconds)
    for step in times:
        show(step, times[step])
    print(f"{students:,} students. All processes together held {max(megabytes):.0f} MB at most.")


if __name__ == "__main__":
    typer.run(main)
