"""Private exercises and questions whose specs are files."""

import json

import pytest

from partition_grader.course.grades import result_files
from partition_grader.course.release import init, releasing
from partition_grader.errors import UserError
from partition_grader.lessons import catalog
from partition_grader.lessons.worked import worked_cells
from tests.course.file_specs import CELL, QUESTION, QUESTION_CELL, SPEC
from tests.course.helpers import (
    blank,
    cell,
    contents,
    full_marks,
    grade,
    hand_in,
    key,
    new_cell,
    right_reply,
    scores,
    solved,
)

FIVE = "05_contrastive_divergence"

SCALE = """\
# exercise: scale
def scale(x):
    ### BEGIN SOLUTION
    return FACTOR * x
    ### END SOLUTION"""
SCALE_SPEC = """\
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.strategies import reals
def scale(x):
    return 3 * x
inputs = Inputs(reals((4,)).map(lambda x: (x,)))
SPEC = Exercise(scale, "y", [Aspect("values", 2, inputs)], ("Multiply.", "By FACTOR."))
"""


def write(course, lesson, cells, **specs):
    path = course.notebook("source", lesson)
    empty = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    notebook = json.loads(path.read_bytes()) if path.exists() else empty
    notebook["cells"] += map(new_cell, cells)
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(notebook))
    course.specs.mkdir(exist_ok=True)
    for name, text in specs.items():
        (course.specs / f"{name}.py").write_text(text)


@pytest.mark.slow
def test_the_worked_example(tmp_path):
    course = init.init(tmp_path, [catalog.find_lesson(FIVE)])
    hand_in(course, "early", solved(course, "early", FIVE), FIVE)
    grade(course, FIVE)
    before = scores(course, FIVE)["early"]

    write(course, FIVE, [CELL, QUESTION_CELL], tempered_cd=SPEC, q_hot_chain=QUESTION)
    assert releasing.release(course, FIVE)
    assert "W / T, b / T, c / T" not in course.notebook("release", FIVE).read_text()
    assert (
        course.folder("release", FIVE).joinpath("partition_lab/practice/tempered_cd.cases").exists()
    )

    public = worked_cells(catalog.find_lesson(FIVE))["cd_gradient"]
    public = public.replace("cd_gradient(v, W, b, c, k,", "tempered_cd(v, W, b, c, k, T,")
    hand_in(course, "right", solved(course, "right", FIVE, tempered_cd=CELL), FIVE)
    hand_in(course, "public", solved(course, "public", FIVE, tempered_cd=public), FIVE)
    unseen = "No trace of tempered_cd, q_hot_chain. Is it an older handout?"
    assert grade(course, FIVE).attention == {"early": [unseen]}
    found = scores(course, FIVE)
    most = full_marks(course, FIVE)
    assert all(found["right"][name] == most[name] for name in most if name.startswith("test_"))
    assert found["public"] == found["right"] | {"test_tempered_cd": 0}
    assert found["early"] == before | {"test_tempered_cd": 0, "test_q_hot_chain": 0}
    items = {item.name: item for item in result_files.read(course, FIVE, "public").items}
    assert items["tempered_cd"].cause == "the public solution"

    released = contents(course.root / "release") | contents(course.root / "source")
    assert releasing.release(course, FIVE)
    assert contents(course.root / "release") | contents(course.root / "source") == released
    assert grade(course, FIVE).graded == 0


def test_a_lesson_of_ones_own(course, capsys):
    setup_cell = "FACTOR = float(open('factor.txt').read())"
    write(course, "hw", [setup_cell, SCALE, QUESTION_CELL], scale=SCALE_SPEC, q_hot_chain=QUESTION)
    factor = course.folder("source", "hw") / "factor.txt"
    factor.write_text("2")
    before = contents(course.root)
    assert not releasing.release(course, "hw")
    assert "The solution does not pass" in capsys.readouterr().out
    assert contents(course.root) == before

    factor.write_text("3")
    assert releasing.release(course, "hw")
    work = blank(course, "hw")
    reply = right_reply(key(course, "q_hot_chain", "hw"), "ann")
    answers = {
        "scale": SCALE,
        "student_id": "STUDENT_ID = 'ann'",
        "q_hot_chain": f"q_hot_chain = {reply}",
    }
    for name, source in answers.items():
        cell(work, name)["source"] = source
    hand_in(course, "ann", work, "hw")
    grade(course, "hw")
    assert scores(course, "hw") == {"ann": {"test_scale": 2.5, "test_q_hot_chain": 1}}

    (course.specs / "q_hot_chain.py").write_text(QUESTION.replace("-a / T", "a / T"))
    assert releasing.release(course, "hw")
    assert len(blank(course, "hw")["cells"]) == len(work["cells"])
    grade(course, "hw")
    assert scores(course, "hw") == {"ann": {"test_scale": 2.5, "test_q_hot_chain": 0}}


@pytest.mark.parametrize(
    ("cells", "specs", "message"),
    [
        ([SCALE], {}, "scale has no spec"),
        ([SCALE], {"scale": "x = 1\n1 / 0"}, "scale.py, line 2: ZeroDivisionError"),
        ([SCALE], {"scale": "x = 1"}, "must set SPEC"),
        ([SCALE], {"scale": QUESTION}, "is the spec of q_hot_chain"),
        ([SCALE, SCALE], {"scale": SCALE_SPEC}, "already has a cell for scale"),
        ([SCALE.replace("### BEGIN SOLUTION", "")], {"scale": SCALE_SPEC}, "needs ### BEGIN"),
        (
            [SCALE],
            {"scale": SCALE_SPEC.replace(".map(lambda x: (x,))", "")},
            r"must be the tuple \(x,\), but one is one ndarray",
        ),
        (["x = 1"], {}, "has no cell that starts with"),
        ([QUESTION_CELL, SCALE.partition("\n")[2]], {"q_hot_chain": QUESTION}, "not released"),
    ],
)
def test_a_slip_is_named_and_releases_nothing(course, cells, specs, message):
    write(course, "hw", cells, **specs)
    source = contents(course.folder("source", "hw"))
    with pytest.raises(UserError, match=message):
        releasing.release(course, "hw")
    assert "hw" not in course.lessons and not course.folder("release", "hw").exists()
    assert contents(course.folder("source", "hw")) == source


def test_a_spec_with_nan_in_an_argument(course):
    spec = SCALE_SPEC.replace("lambda x: (x,))", "lambda x: (np.append(x, np.nan),))")
    spec = "import numpy as np\n" + spec.replace("3 * x", "3 * np.nan_to_num(x)")
    solution = SCALE.replace("FACTOR * x", "3 * np.where(np.isnan(x), 0, x)")
    write(course, "hw", ["import numpy as np", solution], scale=spec)
    assert releasing.release(course, "hw")
    for student, answer in {"right": solution, "wrong": "def scale(x):\n    return 3 * x"}.items():
        work = blank(course, "hw")
        cell(work, "scale")["source"] = answer
        hand_in(course, student, work, "hw")
    grade(course, "hw")
    assert scores(course, "hw") == {"right": {"test_scale": 2.5}, "wrong": {"test_scale": 0}}
