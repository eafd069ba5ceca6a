"""nbgrader's own commands, from release to export."""

import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from partition_grader.grading.scheme import Scheme
from partition_grader.hidden import hidden_test
from partition_grader.lessons import catalog
from partition_grader.lessons.worked import run_program, worked_program
from tests.course.helpers import (
    ONE,
    OVERFLOWS,
    TWO,
    blank,
    cell,
    contents,
    exported,
    full_marks,
    grade,
    hand_in,
    key,
    nbgrader,
    right_reply,
    scores,
    solved,
)

WRONG = {name: f"def {name}(x, *_):\n    return x" for name in catalog.find_lesson(ONE).exercises}


@pytest.mark.parametrize("lesson", [ONE, TWO])
def test_the_release_is_the_students_copy(course, lesson):
    def gist(path):
        cells = nbformat.read(path, 4).cells
        return [(c.id, c.cell_type, c.source, c.metadata.get("tags")) for c in cells]

    release = course.notebook("release", lesson)
    assert gist(release) == gist(catalog.CHECKOUT / "exercises" / release.name)
    given = b"".join(contents(release.parent).values())
    for secret in b"BEGIN SOLUTION", b"hidden_test", b"Rubric":
        assert secret not in given


def test_graded_cases_differ_from_those_given_out(course):
    def arguments(suite):
        return repr([case.args for case in suite.cases])

    assert arguments(key(course, "softmax")) != arguments(
        Scheme(course.scheme(ONE)).practice("softmax")
    )


@pytest.mark.slow
def test_through_the_exchange(course, tmp_path):
    before = contents(course.folder("release", ONE))
    nbgrader(course.root, "generate_assignment", ONE, "--force")
    assert contents(course.folder("release", ONE)) == before
    nbgrader(course.root, "release_assignment", ONE)

    shared = ["--course=ml101", f"--Exchange.root={course.root / 'exchange'}"]
    shared.append(f"--Exchange.cache={tmp_path / 'cache'}")
    nbgrader(tmp_path, "fetch_assignment", ONE, *shared)
    work = solved(course, "ann", softmax=OVERFLOWS)
    (tmp_path / ONE / f"{ONE}.ipynb").write_text(json.dumps(work))
    nbgrader(tmp_path, "submit", ONE, *shared)
    nbgrader(course.root, "collect", ONE)
    (student,) = course.students(ONE)
    hand_in(course, "right", solved(course, "right"))
    hand_in(course, "blank", blank(course))
    hand_in(course, "wrong", _only(course, WRONG))

    nbgrader(course.root, "autograde", ONE)
    nbgrader(course.root, "generate_feedback", ONE)
    nbgrader(course.root, "release_feedback", ONE, "--student", student)
    assert len(list(course.root.glob("exchange/ml101/feedback/*.html"))) == 1
    rows, most = exported(course), full_marks(course)
    assert sum(most.values()) - most["test_softmax"] < float(rows.pop(student)) < sum(most.values())
    assert rows == {"right": str(sum(most.values())), "blank": "0.0", "wrong": "0.0"}
    assert grade(course).graded == 0  # both ways of grading know of each other's work


def _only(course, sources):
    notebook = blank(course)
    for name, source in sources.items():
        cell(notebook, name)["source"] = source
    return notebook


@pytest.mark.slow
def test_a_stock_kernel_gives_the_same_scores(course, new_course):
    name = "q_own_scores"
    variant = key(course, name).form.variant_for("old")
    warns = "def normalize(s):\n    np.log(-np.ones(1))\n    return s / s.sum()"
    work = solved(course, "new", softmax=OVERFLOWS, normalize=warns, q_three_a="q_three_a = 9")
    cell(work, name)["source"] = f"{name} = {right_reply(key(course, name), 'old')}"
    shown = f"Set {variant} of {name}, for the id old\n"
    cell(work, f"ask_{name}")["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": shown}
    ]
    stock = new_course()
    for one in course, stock:
        hand_in(one, "mixed", work)
        hand_in(one, "blank", blank(course))
    grade(course)
    (stock.root / "nbgrader_config.py").write_text("")
    nbgrader(stock.root, "autograde", ONE)
    assert scores(stock) == scores(course)
    assert scores(stock)["mixed"][f"test_{name}"] == 1


def test_a_hidden_test_works_outside_a_course(course, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    names = run_program(worked_program(catalog.find_lesson(ONE))) | {"q_three_a": "2/5"}
    assert hidden_test("normalize", names) == full_marks(course)["test_normalize"]
    assert repr(hidden_test("q_three_a", names)) == "1.0"
    assert repr(hidden_test("q_three_b", names)) == "0.0"
    notebook = blank(course)
    cell(notebook, "test_normalize")["metadata"]["nbgrader"]["points"] = 1 / 3
    (tmp_path / "any.ipynb").write_text(json.dumps(notebook))
    assert hidden_test("normalize", names) == 1 / 3
    assert capfd.readouterr() == ("", "")


def test_the_release_checks_answers_with_only_its_own_folder(course, tmp_path):
    folder = shutil.copytree(course.folder("release", ONE), tmp_path / "mine")
    code = (
        "import sys; sys.modules.update(partition_grader=None, partition_reference=None)\n"
        f"import numpy as np, partition_lab\n{OVERFLOWS}\n"
        "partition_lab.check('softmax'); print(partition_lab.__file__)"
    )
    env = {**os.environ, "PYTHONUTF8": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=env).decode()
    assert "✗ softmax" in printed and "(practice tests)" in printed and str(folder) in printed
