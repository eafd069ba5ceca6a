"""Feedback pages against stock nbgrader's: `python -m benchmarks.pages`.

Both sides write a page for each of the same graded and marked submissions.
"""

import tempfile
import zipfile
from pathlib import Path

import typer

from benchmarks.classes import as_stock, empty_course, with_class
from benchmarks.timing import NBGRADER, OURS, Lessons, Rounds, Sample, Stock, Students, run, show
from partition_grader.course.config import Course
from partition_grader.course.grades.marks import ManualMark, set_marks
from partition_grader.course.marking.answers import written_tasks
from partition_grader.grading.scheme import Scheme


def marked(course: Course) -> Course:
    (lesson,) = course.lessons
    run(course.root, *OURS, "grade")
    cells = [task.cell for task in written_tasks(Scheme(course.scheme(lesson)))]
    marks = [ManualMark(s, c, 1, f"Say why, {s}.") for s in course.students(lesson) for c in cells]
    set_marks(course, lesson, marks)
    return course


def through_nbgrader(course: Course, rounds: int) -> list[float]:
    (lesson,) = course.lessons
    command = (*NBGRADER, "generate_feedback", lesson, "--force")
    times = [run(course.root, *command) for _ in range(rounds)]
    assert len([*course.root.glob("feedback/*/*/*.html")]) == len(course.students(lesson))
    return times


def compare(empty: Course, size: int, sample: int, rounds: int) -> None:
    small = (as_stock(marked(with_class(empty, n))) for n in (1, sample))
    one, few = (through_nbgrader(course, rounds) for course in small)
    stock, course = Stock(one, few, sample, size), marked(with_class(empty, size))
    command = (*OURS, "export", "feedback", *course.lessons, "-o", "pages.zip")
    times = [run(course.root, *command) for _ in range(rounds)]
    assert len(zipfile.ZipFile(course.root / "pages.zip").namelist()) == size
    show("export feedback", times, stock.ratios(times))
    times = through_nbgrader(course, rounds)
    show("with our plug-in", times, stock.ratios(times))


def main(
    lessons: Lessons = "05", students: Students = 200, sample: Sample = 20, rounds: Rounds = 3
) -> None:
    for lesson in lessons.split(","):
        print(f"Feedback on lesson {lesson}, {students} students")
        with tempfile.TemporaryDirectory() as scratch:
            empty = empty_course(Path(scratch, "empty"), lesson)
            compare(empty, students, min(sample, students), rounds)


if __name__ == "__main__":
    typer.run(main)
