"""Each kind of submission, under `partition-lab grade` and under nbgrader's own commands."""

import html
import re
import shutil

import nbformat
import pytest

from partition_grader.course.grades import result_files
from tests.course import kinds
from tests.course.helpers import (
    ONE,
    exported,
    full_marks,
    grade,
    gradebook,
    hand_in,
    nbgrader,
    scores,
    solved,
)
from tests.running import partition_lab


def _listing(course):
    return {p: p.lstat().st_mtime_ns for p in (course.root / "submitted").rglob("*")}


@pytest.fixture(scope="module")
def run(new_course):
    course = new_course()
    kinds.hand_in_all(course)
    before = _listing(course)
    done = partition_lab("grade", "--course", course.root, "--jobs", 2)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    assert _listing(course) == before
    return course, done.stdout, scores(course)


@pytest.mark.parametrize("student", kinds.FULL)
def test_correct_work_gets_full_marks(run, student):
    course, _, found = run
    assert found[student] == full_marks(course)
    assert result_files.read(course, ONE, student).attention == []


@pytest.mark.parametrize("student", kinds.LOSES_INTEGRATE)
def test_a_bad_answer_costs_only_itself(run, student):
    course, _, found = run
    assert found[student] == full_marks(course) | {"test_integrate_z": 0}
    assert result_files.read(course, ONE, student).attention == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "loop",
    ["try: sum(range(10**6))\n        except BaseException: pass", "print('spam' * 100)"],
    ids=["catches", "prints"],
)
def test_so_does_one_that_runs_to_the_time_limit(course, loop):
    endless = f"def integrate_z(*args):\n    while True:\n        {loop}"
    hand_in(course, "ann", solved(course, "ann", integrate_z=endless))
    hand_in(course, "bob", solved(course, "bob"))
    assert grade(course).attention == {}
    most = full_marks(course)
    assert scores(course) == {"ann": most | {"test_integrate_z": 0}, "bob": most}
    marked = course.notebook("autograded", ONE, "ann")
    nbformat.validate(nbformat.read(marked, 4))
    assert marked.stat().st_size < 100_000


@pytest.mark.parametrize("student", kinds.ZERO)
def test_blank_work_gets_zero(run, student):
    assert set(run[2][student].values()) == {0}


def test_partial_credit(run):
    course, _, found = run
    most = full_marks(course)["test_softmax"]
    assert most / 2 <= found["overflows"]["test_softmax"] < most


@pytest.mark.parametrize(("student", "cause"), kinds.UNGRADED.items())
def test_ungradable_work_has_no_score_and_names_its_cause(run, student, cause):
    course, printed, found = run
    assert set(found[student].values()) == {None}
    assert re.search(rf"^{student} .*{re.escape(cause)}", printed, re.MULTILINE)
    assert result_files.read(course, ONE, student).hold
    with gradebook(course) as book:
        notebook = book.find_submission_notebook(ONE, ONE, student)
        assert notebook.flagged and notebook.needs_manual_grade


def test_a_missing_package_holds_one_cell(run):
    course, printed, found = run
    assert found["lacks"] == full_marks(course) | {"test_integrate_z": None}
    assert result_files.read(course, ONE, "lacks").held == ["test_integrate_z"]
    assert re.search(r"^lacks .*no_such_package", printed, re.MULTILINE)


def test_nbgraders_export_has_no_silent_zero(run):
    course = run[0]
    rows = exported(course)
    assert {s for s, score in rows.items() if score == ""} == {"lacks", *kinds.UNGRADED}
    assert f'{ONE},,,"comma, in the name",,,,,,,' in (course.root / "grades.csv").read_text()
    assert float(rows["right"]) == sum(full_marks(course).values())
    assert float(rows["blank"]) == 0


def test_marked_copies_are_valid_and_small(run):
    course, _, found = run
    for student in found:
        path = course.notebook("autograded", ONE, student)
        nbformat.validate(nbformat.read(path, 4))
        assert path.stat().st_size < 100_000


def test_feedback_helps_and_gives_nothing_away(run):
    course = run[0]
    wanted = ["overflows", "markup", "reads_source", "tells", "truncated", "stripped"]
    wanted.append("instructors_copy")
    others = ",".join(set(run[2]) - set(wanted))
    nbgrader(
        course.root, "generate_feedback", ONE, f"--CourseDirectory.student_id_exclude={others}"
    )
    pages = {s: (course.folder("feedback", ONE, s) / f"{ONE}.html").read_text() for s in wanted}
    for student, page in pages.items():
        for secret in "hidden_test", "HIDDEN TESTS", "BEGIN SOLUTION", "partition_grader":
            assert secret not in page
        # One student has typed the path into their own answer.
        assert student == "reads_source" or str(course.root) not in page
    shown = html.unescape(pages["overflows"])
    assert "✗ " in shown and "Smallest case found" in shown and "<h3>Hint" in shown
    assert "PermissionError" in pages["reads_source"]
    assert "saw 1!" in pages["tells"]
    assert "Not final" in pages["truncated"] and "truncated or damaged" in pages["truncated"]
    # Added cells are shown only in formgrader, from the marked copy.
    assert course.notebook("autograded", ONE, "markup").read_text().count("&lt;script&gt;") >= 2
    assert "<script>document" not in pages["markup"] and "<img src=x" not in pages["markup"]
    assert "YOUR CODE HERE" not in pages["stripped"]


@pytest.mark.slow
def test_nbgrader_autograde_gives_the_same_scores(run, new_course):
    course = new_course()
    kinds.hand_in_all(course)
    shutil.rmtree(course.folder("submitted", ONE, "huge_image"))
    log = nbgrader(course.root, "autograde", ONE).stderr
    assert scores(course) == {s: found for s, found in run[2].items() if s != "huge_image"}
    assert "truncated needs attention" in log and "not recognized" not in log
    assert scores(course)["bad_time"] == full_marks(course) and "bad_time needs attention" in log

    hand_in(course, "blank", solved(course, "blank"))  # with no timestamp to say that it is new
    log = nbgrader(course.root, "autograde", ONE).stderr
    assert log.count("Sanitizing") == 1 and scores(course)["blank"] == full_marks(course)
