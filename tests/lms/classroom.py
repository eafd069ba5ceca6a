"""A made-up class, and the downloads and sheets that Canvas and Moodle would give for it."""

import contextlib
import csv
import io
import json
import re
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import typer

from partition_grader.cli.app import build_app
from partition_grader.grading.scheme import Scheme
from partition_lab.engine.forms import ID_NAME
from tests.course.helpers import ONE, TWO, new_course

LESSON, WRITTEN_LESSON = ONE, TWO
NOTEBOOK = f"{LESSON}.ipynb"

NO_SHIFT = """
def softmax(x):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)
"""
LIBRARY = """
from scipy.special import logsumexp
def log_partition(x):
    return logsumexp(x, axis=-1)
"""
NO_INTEGRAL = "def integrate_z(x, p_tilde):\n    raise NotImplementedError()"

FIRST = "Ada Bo Chidi Dana Emre Farah Gus Hana Ivo Jun Kemi Lars Mina Noor Omar Pia Quin Rosa Sami"
LAST = "Abara Berg Costa Diaz Evans Fischer Gupta Haddad Ito Jensen Kim Lund Moreau Novak Okafor"
ODD_NAMES = [
    ("José", "Núñez"),
    ("Ann", "Lee"),
    ("Ann", "Lee"),
    ("明", "李"),
    ("Siobhán", "O'Neil-Ward"),
    ("=SUM(1)", "<b>Bold"),
]
COMMAND = typer.main.get_command(build_app())


def run(*args):
    """The command, in this process, which saves importing nbgrader each time."""
    with contextlib.redirect_stdout(io.StringIO()) as out:
        code = COMMAND(list(map(str, args)), standalone_mode=False)
    assert not code, out.getvalue()
    return out.getvalue()


def answered(course, typed_id="s0", lesson=LESSON, **cells):
    """The released notebook, answered rightly but for `cells`."""
    source = json.loads(course.notebook("source", lesson).read_bytes())["cells"]
    solutions = {
        cell["id"]: re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", "".join(cell["source"]))
        for cell in source
        if cell["metadata"].get("nbgrader", {}).get("solution")
    }
    solutions["student_id"] = f'{ID_NAME} = "{typed_id}"'
    for task in Scheme(course.scheme(lesson)).tasks:
        if task.kind == "question" and task.graded.form.variants:
            value = task.graded.values[task.graded.form.variant_for(typed_id)][0]
            solutions[task.name] = f"{task.name} = {value!r}"
    notebook = json.loads(course.notebook("release", lesson).read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = (solutions | cells).get(cell["id"], cell["source"])
    return json.dumps(notebook).encode()


def zipped(files, path=None):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    if path is None:
        return data.getvalue()
    path.write_bytes(data.getvalue())
    return path


def tree(course, top="submitted"):
    files = (path for path in (course.root / top).rglob("*") if path.is_file())
    return {
        path.relative_to(course.root / top).as_posix().replace(f"{LESSON}/", ""): path.read_text()
        for path in files
    }


def write_rows(path, rows, separator=",", encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def read_rows(path, separator=",", encoding="utf-8-sig"):
    with Path(path).open(encoding=encoding, newline="") as file:
        return list(csv.reader(file, delimiter=separator))


@dataclass
class Student:
    first: str
    last: str
    number: int
    files: dict
    lost: float | None  # the points that the work should lose; None if it should get no grade

    @property
    def canvas(self):
        return re.sub(r"\W", "", f"{self.last}{self.first}".lower()), 5000 + self.number

    @property
    def moodle(self):
        return re.sub(r"[<>']", "", f"{self.first} {self.last}"), 90100 - self.number


def class_of_30(course):
    points = {task.name: task.points for task in Scheme(course.scheme(LESSON)).tasks}
    lasts = LAST.split() * 2
    names = ODD_NAMES + list(zip(FIRST.split() * 2, lasts, strict=False))[:24]
    habits = [
        ({}, 0),
        ({"q_three_b": "q_three_b = 0.88"}, points["q_three_b"]),
        ({"integrate_z": NO_INTEGRAL}, points["integrate_z"]),
        ({"log_partition": LIBRARY}, 0),
        ({"q_three_b": "q_three_b = 0.88", "q_three_z": "q_three_z = 10"}, 2),
    ]
    students = []
    for n, (first, last) in enumerate(names):
        cells, lost = habits[n % len(habits)]
        work = answered(course, f"s{n}", **cells)
        files = {
            7: {"Homework FINAL (2).ipynb": work},
            8: {"work.zip": zipped({f"work/{NOTEBOOK}": work, f"__MACOSX/._{NOTEBOOK}": b"x"})},
            9: {f"{LESSON}-2.ipynb": work, "notes.pdf": b"%PDF"},
            10: {NOTEBOOK: work[:5000]},
            11: {"answers.pdf": b"%PDF"},
            12: {},
        }.get(n, {NOTEBOOK: work})
        students.append(Student(first, last, n, files, None if n in (10, 11, 12) else lost))
    return students


def canvas_download(students, path):
    files = {".DS_Store": b"x"}
    for s in students:
        name, user = s.canvas
        late = "_LATE" * (s.number == 13)
        for k, (file, content) in enumerate(s.files.items()):
            files[f"{name}{late}_{user}_{70000 + 10 * s.number + k}_{file}"] = content
    return zipped(files, path)


def moodle_download(students, path):
    folder = "{}_{}_assignsubmission_file".format
    files = {f"{folder(*s.moodle)}/{f}": data for s in students for f, data in s.files.items()}
    return zipped(files, path)


def canvas_sheet(students, points="100.00"):
    head = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Essay (7)"]
    rows = [
        [*head, "Lesson 1: Normalizing scores (12345)", "Current Score"],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "10.00", points, "(read only)"],
    ]
    for s in students:
        ids = [str(s.canvas[1]), f"00{s.number}", f"s{s.number}"]
        rows.append([f"{s.last}, {s.first}", *ids, "A", "7.50", "", "75.00"])
    return [*rows, ["Student, Test", "9", "", "0a1b2c", "A", "", "", ""]]


def moodle_sheet(students, points="100.00"):
    head = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]
    tail = ["Last modified (submission)", "Last modified (grade)", "Feedback comments"]
    rows = [[*head, "Grade can be changed", *tail]]
    for s in students:
        who = [f"Participant {s.moodle[1]}", f"{s.first} {s.last}", f"s{s.number}@example.edu"]
        time = f"Monday, 1 March 2027, {1 + s.number % 12}:05 PM" if s.files else "-"
        rows.append(
            [*who, "Submitted for grading", "", points, "Yes", time, "-", 'A "note",\nhere']
        )
    return rows


@cache
def graded_class(base):
    """The class of 30, collected from Canvas and graded once, for tests that only read it."""
    course = new_course(base)
    students = class_of_30(course)
    download = canvas_download(students, course.root.parent / "submissions.zip")
    said = run("collect", "1", download, "--course", course.root)
    run("grade", "1", "--course", course.root)
    return course, students, said
