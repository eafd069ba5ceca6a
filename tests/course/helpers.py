"""Students' notebooks, and nbgrader's own commands and gradebook."""

import csv
import json
import shutil
import tempfile
from functools import cache
from pathlib import Path

from nbgrader.api import Gradebook

from partition_grader.course.config import Course
from partition_grader.course.grades import run as grading
from partition_grader.course.release.init import init
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons import catalog
from partition_grader.lessons.worked import worked_cells
from partition_grader.questions import Key
from tests.course.sharing import sharing
from tests.forking import run_nbgrader

ONE, TWO = "01_normalizing_scores", "02_vocabulary_cost"
WRITTEN = "q_why_200000_words"
OVERFLOWS = "def softmax(x):\n    return np.exp(x) / np.exp(x).sum(axis=-1, keepdims=True)"


@cache
def _template(base):
    with sharing(base):
        lessons = [catalog.find_lesson(name) for name in (ONE, TWO)]
        return init(base / "template" / "ml101", lessons).root


def new_course(base, without=()):
    """A copy of one fresh course with lessons 01 and 02. `base` is the run's temporary folder."""
    folder, ignore = Path(tempfile.mkdtemp(dir=base), "ml101"), shutil.ignore_patterns(*without)
    return Course.open(shutil.copytree(_template(base), folder, ignore=ignore))


def nbgrader(folder, *args, check=True, env=None):
    done = run_nbgrader(folder, list(map(str, args)), env)
    assert not check or done.returncode == 0, done.stderr
    return done


def grade(course, lesson=ONE, **options):
    return grading.grade(course, [lesson], **{"jobs": 1, **options})[0]


def blank(course, lesson=ONE):
    notebook = json.loads(course.notebook("release", lesson).read_bytes())
    for one in notebook["cells"]:
        one["source"] = "".join(one["source"])
    return notebook


def key(course, name, lesson=ONE):
    return next(t.graded for t in Scheme(course.scheme(lesson)).tasks if t.name == name)


def right_reply(key, student):
    if key.form.kind == "number":
        return key.values[key.form.variant_for(student)][0]
    return key.right_letters


def solved(course, student, lesson=ONE, **sources):
    """Right in everything but the written answer and `sources`."""
    answers = worked_cells(catalog.find_lesson(lesson)) | {
        "student_id": f'STUDENT_ID = "{student}"'
    }
    for task in Scheme(course.scheme(lesson)).tasks:
        if isinstance(task.graded, Key) and task.graded.form.kind != "written":
            answers[task.name] = f"{task.name} = {right_reply(task.graded, student)!r}"
    notebook = blank(course, lesson)
    for one in notebook["cells"]:
        one["source"] = (answers | sources).get(one["id"], one["source"])
    return notebook


def cell(notebook, cell_id):
    return next(one for one in notebook["cells"] if one.get("id") == cell_id)


def new_cell(source, kind="code", **more):
    code = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": source, "metadata": {}, **code, **more}


def hand_in(course, student, notebook, lesson=ONE, name=None):
    path = course.folder("submitted", lesson, student) / (name or f"{lesson}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode())
    return path


def gradebook(course):
    return Gradebook(course.db_url, course.course_id)


def scores(course, lesson=ONE):
    """Each student's automatic score in each cell."""
    with gradebook(course) as book:
        return {
            submission.student.id: {grade.name: grade.auto_score for grade in submission.grades}
            for submission in book.notebook_submissions(lesson, lesson)
        }


def full_marks(course, lesson=ONE):
    return {task.cell: task.points for task in Scheme(course.scheme(lesson)).tasks}


def mark_by_hand(course, student, name, score, lesson=TWO):
    """As formgrader does."""
    with gradebook(course) as book:
        grade = book.find_grade(name, lesson, lesson, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.db.commit()


def exported(course, lesson=ONE):
    nbgrader(course.root, "export")
    with (course.root / "grades.csv").open(encoding="utf-8") as file:
        return {
            r["student_id"]: r["score"] for r in csv.DictReader(file) if r["assignment"] == lesson
        }


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
