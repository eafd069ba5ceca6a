"""Feedback against stock nbgrader, and the report as a class grows: `python -m benchmarks.pages`.

Both sides write a page for each of the same graded submissions, whose code and written answers all
differ. Each time is that of a whole command, start-up included. The report's larger classes repeat
those submissions under new ids.
"""

import json
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import fields
from itertools import cycle
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from benchmarks.grading import MIXED, NBGRADER, OURS, Run, empty_course, run, with_class
from partition_grader.course.config import CONFIG, Course
from partition_grader.course.grades import result_files
from partition_grader.course.grades.marks import ManualMark, set_marks
from partition_grader.course.grades.recording import record
from partition_grader.course.grades.run import make_job
from partition_grader.course.marking.answers import written_tasks
from partition_grader.course.nbgrader.gradebook import LessonBook
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.grading.pool import Graded
from partition_grader.grading.results import Result
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons import catalog

ANSWER = (
    "Answer {0}. The probability of a state is $\\tilde p(x) / Z$, and *each* step needs "
    "$Z = \\sum_{{x=1}}^{{{0}}} \\tilde p(x)$ again, because the parameters have changed. A short "
    "chain seldom gets far from the data, so the estimate of the negative phase is biased."
)


def graded_class(scratch: Path, lesson: str, size: int) -> Course:
    course = with_class(empty_course(scratch / "empty", lesson), scratch / "class", size, MIXED)
    written = [task.cell for task in written_tasks(Scheme(course.scheme(lesson)))]
    students = course.students(lesson)
    for number, student in enumerate(students):
        path = course.notebook("submitted", lesson, student)
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = ANSWER.format(number) if cell["id"] in written else cell["source"]
        path.write_text(json.dumps(notebook), encoding="utf-8")
    run(course.root, *OURS, "grade")
    marks = [ManualMark(s, cell, 1, f"Say why, {s}.") for s in students for cell in written]
    set_marks(course, lesson, marks)
    return course


def feedback(course: Course, lesson: str) -> Iterator[tuple[str, Run]]:
    size, stock = len(course.students(lesson)), course.root.with_name("stock")
    shutil.copytree(course.root, stock)
    (stock / CONFIG).write_text("", encoding="utf-8")
    for what, root in ("stock", stock), ("plug-in", course.root):
        yield (
            f"generate_feedback, {what}",
            run(root, *NBGRADER, "generate_feedback", lesson),
        )
        assert len([*root.glob("feedback/*/*/*.html")]) == size
    for options in (), ("--answers",):
        command = ("export", "feedback", lesson, "-o", "pages.zip", *options)
        yield " ".join(["export feedback", *options]), run(course.root, *OURS, *command)
        assert len(zipfile.ZipFile(course.root / "pages.zip").namelist()) == size


def enlarge(course: Course, lesson: str, size: int) -> None:
    students = course.students(lesson)
    with open_gradebook(course) as db:
        book, batch = LessonBook(db, course, Scheme(course.scheme(lesson))), []
        for number, model in zip(range(len(students), size), cycle(students)):
            job = make_job(course, lesson, f"t{number:05}")
            original = course.folder("submitted", lesson, model)
            shutil.copytree(original, job.folder, copy_function=os.link)
            result = result_files.read(course, lesson, model)
            found = Result(**{field.name: getattr(result, field.name) for field in fields(Result)})
            batch.append(Graded(job, found, "{}"))
        record(course, book, batch)


def main(
    lessons: Annotated[str, typer.Option(help="Separated by commas.")] = "01,05",
    students: Annotated[int, typer.Option(min=1, help="The size of the class.")] = 1000,
    large: Annotated[int, typer.Option(min=0, help="The largest class for the report.")] = 10_000,
) -> None:
    table = Table("lesson", "command", "students", "seconds", "ms each", "speed", "peak MB")

    def add(lesson: str, what: str, size: int, result: Run, speed: str = "") -> None:
        times = f"{result.seconds:.1f}", f"{1000 * result.seconds / size:.1f}"
        table.add_row(lesson[:2], what, str(size), *times, speed, f"{result.megabytes:.0f}")

    for lesson in (catalog.find_lesson(x).name for x in lessons.split(",")):
        with tempfile.TemporaryDirectory() as scratch:
            course = graded_class(Path(scratch), lesson, students)
            runs = [*feedback(course, lesson)]
            for what, result in runs:
                add(lesson, what, students, result, f"{runs[0][1].seconds / result.seconds:.1f}x")
            if written_tasks(Scheme(course.scheme(lesson))):
                marking = run(course.root, *OURS, "mark", "pages", lesson, "--all")
                add(lesson, "mark pages", students, marking)
            for size in sorted({students, max(students, large // 3), max(students, large)}):
                enlarge(course, lesson, size)
                add(lesson, "report", size, run(course.root, *OURS, "report"))
    Console(width=120).print(table)


if __name__ == "__main__":
    typer.run(main)
