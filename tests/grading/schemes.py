"""Marking schemes made with no course, and notebooks to grade by them."""

import copy
import shutil

from partition_grader.grading.scheme import Scheme
from partition_grader.grading.solutions import save_solutions
from partition_grader.lessons.assembling import as_text, source_notebook, student_notebook
from partition_grader.lessons.worked import worked_cells
from partition_grader.questions import Key
from partition_lab.engine import store
from partition_lab.tiers import PRACTICE


def make_scheme(lesson, folder):
    """Its graded cases are the practice ones, which saves drawing any."""
    scheme, source = Scheme(folder), source_notebook(lesson)
    for name in lesson.questions:
        store.save(scheme.graded_path(name), {"item": lesson.key(name)})
    for name in lesson.exercises:
        for path in scheme.graded_path(name), scheme.practice_path(name):
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(PRACTICE / f"{name}.cases", path)
    scheme.notebook_path.write_text(as_text(student_notebook(source)), encoding="utf-8")
    (folder / "source.ipynb").write_text(as_text(source), encoding="utf-8")
    save_solutions(scheme, folder / "source.ipynb")
    scheme = Scheme(folder)
    scheme.worked = worked_cells(lesson)
    return scheme


def solved(scheme, *later, **sources):
    """Right but for `sources`, by cell id, and with `later` cells at the end."""
    answers = {**scheme.worked, "student_id": 'STUDENT_ID = "ada"'}
    for task in scheme.tasks:
        if isinstance(key := task.graded, Key) and key.form.kind != "written":
            right = key.right_letters or key.values[key.form.variant_for("ada")][0]
            answers[task.name] = f"{task.name} = {right!r}"
    notebook = copy.deepcopy(scheme.notebook)
    for cell in notebook["cells"]:
        cell["source"] = (answers | sources).get(cell["id"], cell["source"])
    notebook["cells"] += [{"cell_type": "code", "source": text, "metadata": {}} for text in later]
    return notebook


def losses(result):
    """The status of each item that does not have all of its points, but the written ones."""
    lost = (item for item in result.items if item.status != "passed")
    return {i.name: i.status for i in lost if i.feedback != "No answer was given."}


def item(result, name):
    return next(item for item in result.items if item.name == name)
