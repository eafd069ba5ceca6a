"""`course init` on a course that exists, and changes in the middle of a term."""

import json

import pytest

from partition_grader.course.config import Course
from partition_grader.course.release import init, releasing
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons import catalog
from tests.course.helpers import (
    ONE,
    OVERFLOWS,
    TWO,
    WRITTEN,
    blank,
    cell,
    contents,
    full_marks,
    grade,
    gradebook,
    hand_in,
    mark_by_hand,
    nbgrader,
    new_cell,
    scores,
    solved,
)
from tests.lms.classroom import run
from tests.running import edit, partition_lab

THEIR_CONFIG = """\
from nbgrader.converters import Autograde
c.CourseDirectory.course_id = "theirs"
c.CourseDirectory.source_directory = "master"
c.CourseDirectory.submitted_directory = "inbox"
c.CourseDirectory.directory_structure = "{nbgrader_step}/{assignment_id}/{student_id}"
c.CourseDirectory.db_url = "sqlite:///marks.db"
c.ClearSolutions.code_stub = {"python": "pass"}
c.ClearSolutions.begin_solution_delimeter = "START ANSWER"
c.ClearSolutions.end_solution_delimeter = "STOP ANSWER"
c.ClearHiddenTests.begin_test_delimeter = "START SECRET"
c.ClearHiddenTests.end_test_delimeter = "STOP SECRET"
c.Autograde.autograde_preprocessors = [*Autograde().autograde_preprocessors, "stamp.Stamp"]"""
STAMP = """\
from nbconvert.preprocessors import Preprocessor
class Stamp(Preprocessor):
    enabled = True
    def preprocess(self, nb, resources):
        nb.metadata["stamped"] = True
        return nb, resources
"""


def _homework(answer):
    def meta(name, **more):
        flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        return {"id": name, "metadata": {"nbgrader": {**flags, "grade_id": name, **more}}}

    cells = [
        new_cell(answer, **meta("x", solution=True)),
        new_cell("assert x == 1", **meta("test_x", grade=True, points=3)),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


@pytest.mark.slow
def test_init_adds_to_a_course_and_disturbs_nothing(tmp_path, new_course):
    (tmp_path / "nbgrader_config.py").write_text(THEIR_CONFIG)
    (tmp_path / "stamp.py").write_text(STAMP)
    (tmp_path / "master" / "hw").mkdir(parents=True)
    source = _homework("# START ANSWER\nx = 1\n# STOP ANSWER")
    (tmp_path / "master" / "hw" / "hw.ipynb").write_text(json.dumps(source))
    course = init.init(tmp_path, [catalog.find_lesson(ONE)])
    assert (tmp_path / "nbgrader_config.py").read_text().startswith(THEIR_CONFIG + "\n")
    assert not any((tmp_path / name).exists() for name in ("source", "gradebook.db", "exchange"))
    assert course.lessons == [ONE]
    assert [c["source"] for c in blank(course)["cells"]] == [
        c["source"] for c in blank(new_course())["cells"]
    ]

    nbgrader(tmp_path, "generate_assignment", "hw")
    assert blank(course, "hw")["cells"][0]["source"] == "pass"
    hand_in(course, "ann", _homework("x = 1"), "hw")
    assert hand_in(course, "ann", solved(course, "ann")).is_relative_to(tmp_path / "inbox" / ONE)
    nbgrader(tmp_path, "autograde", "*")
    assert scores(course, "hw") == {"ann": {"test_x": 3}}
    assert "stamped" in course.notebook("autograded", "hw", "ann").read_text()
    assert scores(course) == {"ann": full_marks(course)}
    assert grade(course, force=True).graded == 1


def test_init_again_loses_nothing(course):
    edit(course.notebook("source", ONE), prompt_student_id="Type your library card's number.")
    hand_in(course, "ann", solved(course, "ann"))
    grade(course)
    before = contents(course.root)
    again = run("course", "init", course.root, "--lesson", ONE, "--lesson", "2")
    assert again.count("kept") == 2
    assert contents(course.root) == before


def test_points_change_with_the_next_grade(course):
    hand_in(course, "ann", solved(course, "ann", softmax=OVERFLOWS))
    grade(course)
    before, most = scores(course)["ann"], full_marks(course)
    run("course", "points", "1", "softmax", 2 * most["test_softmax"], "--course", course.root)
    releasing.release(course, ONE, worth={"q_three_z": 0})
    assert "(0 points;" in cell(blank(course), "prompt_q_three_z")["source"]
    assert scores(course)["ann"] == before
    grade(course)
    doubled = {"test_softmax": 2 * before["test_softmax"], "test_q_three_z": 0}
    assert scores(course)["ann"] == before | doubled

    edit(course.notebook("source", ONE), prompt_student_id="New words.")
    releasing.release(course, ONE)
    assert grade(course).graded == 0


def test_cells_can_go_after_grading_but_marks_only_if_asked(course):
    hand_in(course, "ann", solved(course, "ann", TWO, **{WRITTEN: "Words."}), TWO)
    grade(course, TWO)
    mark_by_hand(course, "ann", WRITTEN, 2)
    path = course.notebook("source", TWO)
    source = json.loads(path.read_bytes())
    gone = (WRITTEN, "importance_z")
    source["cells"] = [c for c in source["cells"] if not c["id"].endswith(gone)]
    path.write_text(json.dumps(source))

    before = contents(course.root)
    with pytest.raises(UserError, match="1 manual mark.*--discard-marks"):
        releasing.release(course, TWO)
    assert contents(course.root) == before
    releasing.release(course, TWO, discard_marks=True)
    grade(course, TWO)
    assert scores(course, TWO) == {"ann": full_marks(course, TWO)}
    with gradebook(course) as book:
        submission = book.find_submission(TWO, "ann")
        assert submission.score == submission.max_score and not submission.needs_manual_grade


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["grade", "--course", "nowhere"], "no folder called nowhere"),
        (["grade", "--course", "source"], "is not a Partition Lab course"),
        (["grade", "05"], 'no lesson called "05"'),
        (["course", "init", "x", "--lessons", "99"], 'no lesson called "99"'),
        (["course", "init", "gradebook.db"], "is a file"),
    ],
)
def test_bad_input_gets_one_message(course, args, message):
    done = partition_lab(*args, cwd=course.root)
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr


def test_init_does_not_take_over_another_assignment(tmp_path):
    path = Course.configured(tmp_path).notebook("source", ONE)
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(_homework("x = 1")))
    with pytest.raises(UserError, match="holds another assignment"):
        init.init(tmp_path, [catalog.find_lesson(ONE)])
    assert [p.name for p in tmp_path.iterdir()] == ["source"]


def test_nbgraders_own_release_takes_a_new_cell_after_grading(course):
    hand_in(course, "ann", solved(course, "ann"))
    grade(course)
    path = course.notebook("source", ONE)
    source = json.loads(path.read_bytes())
    cell(source, "test_softmax")["metadata"]["nbgrader"]["points"] = 10
    source["cells"] += _homework("x = 1")["cells"]
    path.write_text(json.dumps(source))
    nbgrader(course.root, "generate_assignment", ONE, "--force")
    assert grade(course).awaiting == 1
    assert scores(course)["ann"] == full_marks(course) | {"test_softmax": 10, "test_x": None}


def test_lost_cases_stop_grading_until_they_are_drawn_again(course):
    hand_in(course, "ann", solved(course, "ann"))
    (course.scheme(ONE) / "graded" / "softmax.cases").unlink()
    with pytest.raises(UserError, match="cases of softmax are gone"):
        grade(course)
    releasing.release(course, ONE)
    assert "softmax" in Scheme(course.scheme(ONE)).exercises
