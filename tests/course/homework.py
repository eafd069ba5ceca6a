"""A small private lesson, and commands that run in this process."""

import csv
import json

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.apps import ExportApp, NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from partition_grader.course.config import Course
from partition_grader.course.release import init, releasing
from tests.course.helpers import blank, gradebook, hand_in, key, right_reply
from tests.lms import classroom

HW = "hw"
RIGHT = "def mean_square(x):\n    return np.mean(square(x))"
WRONG = "def mean_square(x):\n    return np.sum(x**2)"
EXERCISE = """\
# exercise: mean_square
def mean_square(x):
    ### BEGIN SOLUTION
    return np.mean(square(x))
    ### END SOLUTION

### BEGIN CASES
def case(rng):
    return (rng.normal(size=5),)
### END CASES"""
RATIO = """\
# question: q_ratio
PROMPT = "Two states have the scores <<a>> and <<b>>. How likely is the first?"
NUMBERS = {"a": range(2, 9), "b": range(11, 19)}
ANSWER = lambda a, b: a / (a + b)"""
PICK = """\
# question: q_pick
PROMPT = "Which sums to one?"
OPTIONS = ["p", "the scores", "softmax"]
ANSWER = "A\""""
WHY = '# question: q_why\nPROMPT = "Why is Z hard?"\nANSWER = "It sums over every state."'
POINTS = {"mean_square": 4, "q_ratio": 1, "q_pick": 1, "q_why": 2}
DUE, EARLY, LATE = (f"2030-01-0{day} 12:00:00 UTC" for day in (2, 1, 3))


def make_course(folder):
    course = init.init(folder, [])
    code = ["import numpy as np\n\nsquare = np.square", EXERCISE, RATIO, PICK, WHY]
    notebook = new_notebook(cells=[new_markdown_cell("# Homework"), *map(new_code_cell, code)])
    course.folder("source", HW).mkdir(parents=True)
    nbformat.write(notebook, course.notebook("source", HW))
    assert releasing.release(course, HW, worth=POINTS)
    return course


def run(course, *args):
    return classroom.run(*args, "--course", course.root)


def submit(course, student, time=None, name=None, **cells):
    """Right but for `cells`."""
    ratio = right_reply(key(course, "q_ratio", HW), student)
    answers = {
        "student_id": f'STUDENT_ID = "{student}"',
        "mean_square": RIGHT,
        "q_ratio": f"q_ratio = {ratio}",
        "q_pick": 'q_pick = "A"',
        "q_why": "It is a sum over every state.",
    }
    notebook = blank(course, HW)
    for cell in notebook["cells"]:
        cell["source"] = (answers | cells).get(cell["id"], cell["source"])
    path = hand_in(course, student, notebook, HW, name)
    stamp = path.with_name("timestamp.txt")
    stamp.write_text(time) if time else stamp.unlink(missing_ok=True)
    return path


def rewrite(course, old, new, lesson=HW):
    """Edit the source notebook."""
    path = course.notebook("source", lesson)
    notebook = nbformat.read(path, 4)
    assert any(old in cell.source for cell in notebook.cells)
    for cell in notebook.cells:
        cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


def with_deadline(course):
    """Late work loses everything."""
    with (course.root / "nbgrader_config.py").open("a") as file:
        file.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    with gradebook(course) as book:
        book.update_or_create_assignment(HW, duedate=DUE)
    return Course.open(course.root)


def _config(course):
    return Config(json.loads(json.dumps(course.config)))


def buttons(course):
    """What formgrader's buttons call."""
    config = _config(course)
    config.CourseDirectory.root = str(course.root)
    return NbGraderAPI(CourseDirectory(config=config), config=config)


def nbgraders_export(course, lesson=HW):
    app = ExportApp(config=_config(course))
    app.coursedir = CourseDirectory(root=str(course.root), parent=app)
    app.init_plugin()
    app.plugin_inst.to = str(course.root / "grades.csv")
    with gradebook(course) as book:
        app.plugin_inst.export(book)
    return {r["student_id"]: r for r in rows(course.root / "grades.csv") if lesson in r.values()}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
