"""`partition-lab grade` against nbgrader's stock kernel path: `python -m benchmarks.grading`.

Both sides grade the same distinct submissions on the same saved cases, with demo cells removed,
and every score must agree. Each time is that of a whole command, start-up included. Stock nbgrader
grades one notebook at a time, so `grade --jobs 1` is shown too. The floor is the CPU time of the
students' own cells and functions, measured in this process.
"""

import contextlib
import copy
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import psutil
import typer
from rich.console import Console
from rich.table import Table

from partition_grader.authoring.mutate import mutants
from partition_grader.course.config import CONFIG, Course
from partition_grader.grading.pool import cores
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons import catalog
from partition_grader.lessons.cells import BLANK_TAG
from partition_grader.lessons.worked import worked_cells
from partition_grader.notebooks.reading import code_cells
from partition_grader.questions import Key
from partition_lab.engine.cases import Suite
from partition_lab.engine.judge import judge
from partition_lab.engine.namespace import Namespace

OURS = (sys.executable, "-m", "partition_grader")
NBGRADER = (sys.executable, "-m", "nbgrader")
MIXED = {"right": 0.8, "wrong": 0.15, "blank": 0.05}  # the chances for each answer
RIGHT = {"right": 1.0}


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # the most that any one of its processes held


def run(folder: Path, *command: str) -> Run:
    peak, start = 0, time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        while process.returncode is None:
            with contextlib.suppress(psutil.Error):
                for member in (root := psutil.Process(process.pid)), *root.children(recursive=True):
                    peak = max(peak, member.memory_info().rss)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read().decode()[-3000:]}")
    return Run(seconds, peak / 2**20)


def empty_course(folder: Path, lesson: str) -> Course:
    run(folder.parent, *OURS, "course", "init", folder.name, "--lessons", lesson)
    course = Course.open(folder)
    path = course.notebook("source", lesson)
    notebook = json.loads(path.read_bytes())
    notebook["cells"] = [
        c for c in notebook["cells"] if "demo" not in c["metadata"].get("tags", ())
    ]
    path.write_text(json.dumps(notebook), encoding="utf-8")
    run(folder, *OURS, "course", "release", lesson)
    return course


def with_class(empty: Course, folder: Path, size: int, chances: dict[str, float]) -> Course:
    """A copy of the course with `size` submissions. A larger class starts with the smaller one."""
    course = Course.open(shutil.copytree(empty.root, folder))
    (lesson,) = course.lessons
    scheme, rng = Scheme(course.scheme(lesson)), random.Random(0)
    worked = worked_cells(catalog.find_lesson(lesson))
    wrong = {name: [m.source for m in mutants(worked[name])] for name in scheme.exercises}
    keys = {task.name: task.graded for task in scheme.tasks if isinstance(task.graded, Key)}
    for number in range(size):
        student, notebook = f"s{number:04}", copy.deepcopy(dict(scheme.notebook))
        for cell in notebook["cells"]:
            name, (kind,) = cell["id"], rng.choices([*chances], [*chances.values()])
            if name == "student_id":
                cell["source"] = f'STUDENT_ID = "{student}"'
            elif name in wrong and kind != "blank":
                source = worked[name] if kind == "right" else rng.choice(wrong[name])
                # A statement of its own, so that no two students' functions are the same code.
                cell["source"] = re.sub(r"(?m)^    return", rf"    _ = {number}\n\g<0>", source)
            elif BLANK_TAG in cell["metadata"].get("tags", ()) and kind != "blank":
                cell["source"] = f"{name} = {_reply(keys[name], student, kind == 'right')!r}"
        path = course.notebook("submitted", lesson, student)
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook), encoding="utf-8")
    return course


def _reply(key: Key, student: str, right: bool) -> str | float:
    if key.form.kind == "number":
        return key.values[key.form.variant_for(student)][0 if right else -1]
    return key.right_letters if right else "A"


def scores(course: Course) -> dict[tuple[str, str], float]:
    query = """
        SELECT student_id, base_cell.name, auto_score FROM grade
        JOIN base_cell ON base_cell.id = cell_id
        JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
        JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    """
    with contextlib.closing(sqlite3.connect(course.root / "gradebook.db")) as db:
        return {(student, cell): score for student, cell, score in db.execute(query)}


def own_code_seconds(course: Course) -> float:
    """The CPU time of the whole class's cells, and of their functions on the graded cases."""
    os.environ["PARTITION_LAB_WORKER"] = "1"  # as in grading, a notebook's own checks do nothing
    (lesson,), spent = course.lessons, 0.0
    suites = [t.graded for t in Scheme(course.scheme(lesson)).tasks if isinstance(t.graded, Suite)]

    def timed(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any) -> Any:
            nonlocal spent
            start = time.process_time()
            try:
                return function(*args)
            finally:
                spent += time.process_time() - start

        return call

    for number, student in enumerate(course.students(lesson)):
        names: dict[str, Any] = {}
        for cell in code_cells(course.notebook("submitted", lesson, student)):
            (timed(exec) if number else exec)(cell, names)  # the first pays for the imports
        for suite in suites:
            judge(suite, Namespace({suite.name: timed(names[suite.name])}))
    del os.environ["PARTITION_LAB_WORKER"]
    return spent


def compare(empty: Course, scratch: Path, size: int, stock_size: int) -> Iterator[list[str]]:
    (lesson,) = empty.lessons

    def fresh(name: str, size: int, chances: dict[str, float] = MIXED) -> Course:
        return with_class(empty, scratch / f"{lesson}-{name}", size, chances)

    stock = fresh("stock", stock_size)
    (stock.root / CONFIG).write_text("", encoding="utf-8")
    baseline = run(stock.root, *NBGRADER, "autograde", lesson)
    expected = scores(stock)

    def row(what: str, count: int, result: Run, against_stock: bool = True) -> list[str]:
        each = result.seconds / count
        ratio = f"{baseline.seconds / stock_size / each:.1f}x" if against_stock else ""
        figures = f"{result.seconds:.1f}", f"{1000 * each:.0f}", ratio, f"{result.megabytes:.0f}"
        return [lesson[:2], what, str(count), *figures]

    yield row("stock nbgrader autograde", stock_size, baseline)
    for number, (what, command) in enumerate(
        [
            ("nbgrader autograde, plug-in", (*NBGRADER, "autograde", lesson)),
            ("grade --jobs 1", (*OURS, "grade", "--jobs", "1")),
            ("grade", (*OURS, "grade")),
        ]
    ):
        course = fresh(str(number), size)
        result, found = run(course.root, *command), scores(course)
        if differing := [key for key in expected if found.get(key) != expected[key]]:
            sys.exit(f"{what} and stock nbgrader disagree on {lesson}: {differing[:5]}")
        yield row(what, size, result)
    floor = own_code_seconds(course)
    yield [
        lesson[:2],
        "students' own code, CPU",
        str(size),
        f"{floor:.1f}",
        f"{1000 * floor / size:.0f}",
    ]
    yield row(
        "grade, all answers right",
        size,
        run(fresh("right", size, RIGHT).root, *OURS, "grade"),
        False,
    )
    yield row("grade, nothing new", size, run(course.root, *OURS, "grade"), False)
    yield row(
        "nbgrader generate_feedback",
        size,
        run(course.root, *NBGRADER, "generate_feedback", lesson),
        False,
    )


def main(
    lessons: Annotated[str, typer.Option(help="Separated by commas.")] = "01,05",
    students: Annotated[int, typer.Option(min=1, help="The size of the class.")] = 100,
    stock: Annotated[
        int | None, typer.Option(min=1, help="Give stock nbgrader only this many of them.")
    ] = None,
    large: Annotated[int, typer.Option(min=0, help="A larger class, for the first lesson.")] = 1000,
) -> None:
    table = Table("lesson", "command", "notebooks", "seconds", "ms each", "speed", "peak MB")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for number, lesson in enumerate(catalog.find_lesson(x).name for x in lessons.split(",")):
            empty = empty_course(scratch / lesson, lesson)
            for row in compare(empty, scratch, students, min(stock or students, students)):
                print(*row, sep="  ", file=sys.stderr)
                table.add_row(*row)
            if large and not number:
                result = run(
                    with_class(empty, scratch / "large", large, MIXED).root, *OURS, "grade"
                )
                figures = f"{result.seconds:.1f}", f"{1000 * result.seconds / large:.0f}"
                table.add_row(
                    lesson[:2], "grade", str(large), *figures, "", f"{result.megabytes:.0f}"
                )
    Console(width=120).print(table)
    print(f"Every score agrees with stock nbgrader's. Cores: {cores()}.")


if __name__ == "__main__":
    typer.run(main)
