"""What earlier releases stored still opens. Add a zip for each new format, and never edit one.

Each holds a graded course and its exported table, with most of the helper cut. The first two also
hold a learner's folder.

format-1.zip  Lesson 02, with two students.
term-1.zip    Lesson 01, and `hw` with a private exercise and two questions. Ada resubmitted, Bo was
              late, Cy has a manual mark on the exercise, and Di changed an answer that had a mark.
term-2.zip    `hw` from Moodle, in ledger format 2, with one-cell items and an amended key.
              Ada mended her code, Bo was late, and Cy changed an answer that had a mark.
"""

import json
import shutil
from pathlib import Path

import pytest

from partition_grader.course.config import Course
from partition_grader.course.grades.final import standings
from tests.course.helpers import ONE, full_marks, key
from tests.course.homework import buttons, nbgraders_export, rows, run, submit
from tests.running import partition_lab


def unpacked(name, folder):
    shutil.unpack_archive(Path(__file__).with_name(f"{name}.zip"), folder)
    return Course.open(folder / "course")


def nameless(path):
    """A name from one lesson's download now shows in the others."""
    return [row | {"name": ""} for row in rows(path)]


def table(course):
    run(course, "export", "csv", "-o", course.root / "now.csv")
    return nameless(course.root / "now.csv")


@pytest.mark.parametrize(
    "name", [pytest.param("format-1", marks=pytest.mark.slow), "term-1", "term-2"]
)
def test_an_upgrade_changes_no_grade_nor_does_a_new_release(name, tmp_path):
    course, expected = unpacked(name, tmp_path), nameless(tmp_path / "expected.csv")
    assert table(course) == expected
    for lesson in course.lessons:
        run(course, "course", "release", lesson)
        assert f"{lesson}: 0 graded" in run(course, "grade", lesson)
    assert table(course) == expected


def test_a_regrade_gives_the_same_scores(tmp_path):
    course = unpacked("format-1", tmp_path)
    assert "2 graded" in run(course, "grade", "--force")
    assert table(course) == nameless(tmp_path / "expected.csv")


@pytest.mark.slow
def test_a_term_goes_on(tmp_path):
    def scores(lesson):
        return {student: one.score for student, one in standings(course, lesson).items()}

    course = unpacked("term-1", tmp_path)
    before, numbers = scores(ONE)["ada_101"], key(course, "q_ratio", "hw").numbers
    assert f"could raise some: `partition-lab grade {ONE} --force`" in run(course, "grade")
    assert scores(ONE) == {"ada_101": before}
    course = Course.open(course.root)
    homework = {"ada_101": 7, "bo_102": 5.5, "cy_103": 5, "di_104": None}
    exported = {student: row["score"] for student, row in nbgraders_export(course).items()}
    assert exported == {s: "" if x is None else str(float(x)) for s, x in homework.items()}
    assert buttons(course).generate_feedback("hw", "bo_102")["success"]
    page = course.notebook("feedback", "hw", "bo_102").with_suffix(".html").read_text()
    assert "Say how many." in page and "5.5" in page
    assert "3 " in run(course, "export", "feedback", "hw")
    run(course, "report", "-o", tmp_path / "report.html")

    run(course, "grade", "--force")
    assert before < scores(ONE)["ada_101"] == sum(full_marks(course).values())
    assert scores("hw") == homework
    assert "could raise" not in run(course, "grade")

    spec = course.specs / "q_ratio.py"
    spec.write_text(spec.read_text().replace("b: a / (a + b)", "b: b / (a + b)"))
    run(course, "course", "release", "hw")
    assert key(course, "q_ratio", "hw").numbers == numbers


def test_a_stored_history_can_go_back_and_marks_follow(tmp_path):
    def after(*command):
        run(course, *command)
        run(course, "grade")
        return [one.score for one in standings(course, "hw").values()]

    course = unpacked("term-2", tmp_path)
    assert after("grade", "--force") == [7.5, 0, None]
    assert after("submissions", "hw", "cy-diaz", "--use", 1) == [7.5, 0, 7.5]
    assert after("course", "extend", "hw", "Bo Ito", "--days", 2) == [7.5, 7.5, 7.5]
    assert after("collect", "hw", "--undo") == [3.5, 7.5, 7.5]
    assert "3 feedback pages" in run(course, "export", "feedback", "hw")


def test_an_old_mark_waits_for_a_new_answer_with_the_same_verdict(tmp_path):
    course = unpacked("term-1", tmp_path)
    other = "def mean_square(x):\n    return np.sum(x * x)"
    submit(course, "cy_103", mean_square=other, q_why="It is a sum over all states.")
    run(course, "grade", "hw")
    assert standings(course, "hw")["cy_103"].unmarked == ["test_mean_square"]


@pytest.mark.parametrize("name", [pytest.param("format-1", marks=pytest.mark.slow), "term-1"])
def test_a_learners_folder_keeps_its_answers(name, tmp_path):
    unpacked(name, tmp_path)
    assert partition_lab("start", tmp_path / "learner", "--no-launch").returncode == 0
    [notebook] = tmp_path.glob("learner/01*")
    found = json.loads(partition_lab("check", notebook, "--json").stdout)["exercises"]
    statuses = {exercise["name"]: exercise["status"] for exercise in found}
    assert (statuses["normalize"], statuses["softmax"]) == ("passed", "failed")
