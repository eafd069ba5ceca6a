"""Courses to time, and made-up classes in which no two students' work is the same."""

import contextlib
import copy
import json
import random
import re
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.timing import OURS, run
from partition_grader.cases.mutants import mutants
from partition_grader.course.config import CONFIG, Course
from partition_grader.course.marking.answers import written_tasks
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons.markers import BLANK_TAG
from partition_grader.notebooks.reading import read_plainly
from partition_grader.questions import Key

MIXED = {"right": 0.8, "wrong": 0.15, "blank": 0.05}  # the chances for each answer
RIGHT = {"right": 1.0}
_IMPORTS = "\nimport matplotlib.pyplot as plt\nimport scipy.special"
_WRITTEN = (
    "Answer {0}. The probability of a state is $\\tilde p(x) / Z$, and *each* step needs "
    "$Z = \\sum_{{x=1}}^{{{0}}} \\tilde p(x)$ again, because the parameters have changed. A short "
    "chain seldom gets far from the data, so the estimate of the negative phase is biased."
)


def empty_course(folder: Path, lessons: str, ours: Sequence[str] = OURS) -> Course:
    """Without demo cells, which stock nbgrader would run and we would not."""
    run(folder.parent, *ours, "course", "init", folder.name, "--lessons", lessons)
    course = Course.open(folder)
    for lesson in course.lessons:
        path = course.notebook("source", lesson)
        notebook = json.loads(path.read_bytes())
        cells = notebook["cells"]
        notebook["cells"] = [c for c in cells if "demo" not in c["metadata"].get("tags", ())]
        path.write_text(json.dumps(notebook), encoding="utf-8")
        run(folder, *ours, "course", "release", lesson)
    return course


def notebooks(
    course: Course, lesson: str, size: int, chances: dict[str, float], untidy: bool = False
) -> Iterator[tuple[str, str]]:
    """Each student's id and notebook. A larger class starts with the smaller one.

    `untidy` students try things out under each answer, and import SciPy and Matplotlib.
    """
    scheme, rng = Scheme(course.scheme(lesson)), random.Random(0)
    solved = {
        c["id"]: c["source"] for c in read_plainly(course.notebook("source", lesson))["cells"]
    }
    wrong = {name: [m.source for m in mutants(solved[name])] for name in scheme.exercises}
    keys = {task.name: task.graded for task in scheme.tasks if isinstance(task.graded, Key)}
    written = [task.cell for task in written_tasks(scheme)]
    for number in range(size):
        student, notebook = f"s{number:04}", copy.deepcopy(dict(scheme.notebook))
        for cell in notebook["cells"]:
            name, (kind,) = cell["id"], rng.choices([*chances], [*chances.values()])
            if name == "student_id":
                cell["source"] = f'STUDENT_ID = "{student}"' + _IMPORTS * untidy
            elif name in written:
                cell["source"] = _WRITTEN.format(number)
            elif name in wrong and kind != "blank":
                source = solved[name] if kind == "right" else rng.choice(wrong[name])
                source = re.sub(r"(?m)^ *### (BEGIN|END) SOLUTION\n?", "", source)
                # A statement of its own, so that no two students' functions are the same code.
                cell["source"] = re.sub(r"(?m)^    return", rf"    _ = {number}\n\g<0>", source)
                cell["source"] += f"\n\nx = np.arange(3.0)\nprint({name}, x.sum())" * untidy
            elif BLANK_TAG in cell["metadata"].get("tags", ()) and kind != "blank":
                cell["source"] = f"{name} = {_reply(keys[name], student, kind == 'right')!r}"
        yield student, json.dumps(notebook)


def _reply(key: Key, student: str, right: bool) -> str | float:
    if key.form.kind == "number":
        return key.values[key.form.variant_for(student)][0 if right else -1]
    return key.right_letters if right else "A"


def with_class(
    empty: Course, size: int, chances: dict[str, float] = MIXED, untidy: bool = False
) -> Course:
    """A copy of a course of one lesson, with `size` submissions."""
    course, (lesson,) = copied(empty), empty.lessons
    for student, notebook in notebooks(course, lesson, size, chances, untidy):
        path = course.notebook("submitted", lesson, student)
        path.parent.mkdir(parents=True)
        path.write_text(notebook, encoding="utf-8")
    return course


def copied(course: Course) -> Course:
    """In a new folder beside it."""
    parent = course.root.parent
    return Course.open(shutil.copytree(course.root, parent / str(len([*parent.iterdir()]))))


def as_stock(course: Course) -> Course:
    (course.root / CONFIG).write_text("", encoding="utf-8")
    return course


def scores(course: Course) -> dict[tuple[str, str], float]:
    query = """
        SELECT student_id, base_cell.name, auto_score FROM grade
        JOIN base_cell ON base_cell.id = cell_id
        JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
        JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    """
    with contextlib.closing(sqlite3.connect(course.root / "gradebook.db")) as db:
        return {(student, cell): score for student, cell, score in db.execute(query)}
