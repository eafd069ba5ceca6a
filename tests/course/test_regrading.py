"""A second run of `grade`: after a resubmission, a manual mark, a due date or a kill."""

import contextlib
import subprocess
import sys
import time

import psutil
import pytest

from partition_grader import files
from partition_grader.course.grades import result_files
from partition_grader.course.grades import run as grading
from partition_grader.course.grades.final import standings
from partition_grader.errors import UserError
from partition_grader.grading import submission
from partition_grader.grading.scheme import Scheme
from partition_grader.worker import Launcher
from tests.course.helpers import (
    ONE,
    OVERFLOWS,
    TWO,
    WRITTEN,
    exported,
    full_marks,
    grade,
    gradebook,
    hand_in,
    mark_by_hand,
    scores,
    solved,
)


def test_only_new_work_is_graded_and_manual_marks_stay(course):
    def written(student, text):
        hand_in(course, student, solved(course, student, TWO, **{WRITTEN: text}), TWO)

    def state(student):
        with gradebook(course) as book:
            found = book.find_grade(WRITTEN, TWO, TWO, student)
            comment = book.find_comment(WRITTEN, TWO, TWO, student).comment
            return found.auto_score, found.manual_score, found.needs_manual_grade, comment

    written("ann", "Z sums over every word.")
    written("bob", "YOUR ANSWER HERE")
    first = grade(course, TWO)
    assert (first.graded, first.awaiting, first.attention) == (2, 1, {})
    assert state("ann") == (None, None, True, None)
    assert state("bob") == (0, None, False, "No response.")

    mark_by_hand(course, "ann", WRITTEN, 1.5)
    with gradebook(course) as book:
        book.find_comment(WRITTEN, TWO, TWO, "ann").manual_comment = "Good."
        book.db.commit()
    assert grade(course, TWO).skipped == 2
    assert grade(course, TWO, force=True).graded == 2
    assert state("ann") == (None, 1.5, False, "Good.")

    written("ann", "Another answer.")
    again = grade(course, TWO)
    assert (again.graded, again.skipped) == (1, 1)
    assert state("ann") == (None, 1.5, True, "Good.")

    with gradebook(course) as book:
        book.remove_student("bob")
    assert grade(course, TWO).graded == 1


def test_a_mark_counts_however_it_was_given_until_its_answer_changes(course):
    def written(student, text):
        hand_in(course, student, solved(course, student, TWO, **{WRITTEN: text}), TWO)

    def set_score(score):  # as a script would, leaving needs_manual_grade alone
        with gradebook(course) as book:
            book.find_grade(WRITTEN, TWO, TWO, "ann").manual_score = score
            book.db.commit()

    def final():
        return standings(course, TWO)["ann"].score

    rest = sum(full_marks(course, TWO).values()) - full_marks(course, TWO)[WRITTEN]
    for student in "ann", "bob":
        written(student, "Z sums over every word.")
    grade(course, TWO)
    set_score(1.5)
    assert exported(course, TWO) == {"ann": str(rest + 1.5), "bob": ""}
    assert standings(course, TWO)["bob"].score is None
    assert (
        "Until they have, each shows as 0" in course.notebook("autograded", TWO, "bob").read_text()
    )
    assert grade(course, TWO).awaiting == grade(course, TWO, force=True).awaiting == 1
    assert final() == rest + 1.5

    written("ann", "Another answer.")
    assert grade(course, TWO).awaiting == grade(course, TWO, force=True).awaiting == 2
    assert final() is None
    set_score(1)
    assert final() == rest + 1


def test_a_notebook_outside_its_lessons_folder_is_listed(course):
    hand_in(course, "number", b"{}", "01", f"{ONE}.ipynb")
    hand_in(course, "loose", b"{}", "", f"{ONE} (1).ipynb")
    hand_in(course, "other", b"{}", TWO)
    attention = grade(course).attention
    assert set(attention) == {"number", "loose"}
    assert attention["number"] == [f"Not graded: 01/{ONE}.ipynb is not in the folder {ONE}."]
    assert {s: [one.waiting] for s, one in standings(course, ONE).items()} == attention


def test_every_lesson_in_one_run_for_the_students_of_the_course(course):
    for student in "ann", "bob":
        for lesson in ONE, TWO:
            hand_in(course, student, solved(course, student, lesson), lesson)
    course.config.CourseDirectory.student_id_exclude = "bob"
    assert [s.graded for s in grading.grade(course, course.lessons, jobs=1)] == [1, 1]
    assert scores(course) == {"ann": full_marks(course)}
    assert scores(course, TWO) == {"ann": full_marks(course, TWO) | {WRITTEN: 0}}

    course.config.CourseDirectory.student_id_exclude = ""
    course.config.Autograde.create_student = False
    assert "Not in the gradebook" in grade(course).attention["bob"][0]
    assert set(scores(course)) == {"ann"}


def test_attention_ends_when_its_cause_does(course, tmp_path, monkeypatch):
    uses = "def normalize(s):\n    import just_installed\n    return s / s.sum()"
    hand_in(course, "ann", solved(course, "ann", normalize=uses))
    hand_in(course, "bob", b"{")
    hand_in(course, "cy", b"{")
    assert set(grade(course).attention) == {"ann", "bob", "cy"}
    assert grade(course).skipped == 3

    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "just_installed.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    hand_in(course, "bob", solved(course, "bob"))
    for name in full_marks(course):
        mark_by_hand(course, "cy", name, 1, ONE)
    assert grade(course, unconfined=True).attention == {}
    assert scores(course)["ann"] == scores(course)["bob"] == full_marks(course)
    with gradebook(course) as book:
        assert not book.find_submission_notebook(ONE, ONE, "bob").flagged


def test_late_penalties_follow_the_due_date(course):
    def penalties():
        with gradebook(course) as book:
            return {
                s.student.id: s.late_submission_penalty for s in book.assignment_submissions(ONE)
            }

    stamps = {"early": "2030-01-01 12:30:00 +0100", "late": "2030-01-01 12:30:00 UTC", "odd": "?"}
    for student, stamp in stamps.items():
        hand_in(course, student, solved(course, student)).with_name("timestamp.txt").write_text(
            stamp
        )
    course.config.LateSubmissionPlugin.penalty_method = "zero"
    assert "timestamp.txt cannot be read" in grade(course).attention["odd"][0]
    assert set(penalties().values()) == {0}
    with gradebook(course) as book:
        book.update_or_create_assignment(ONE, duedate="2030-01-01 12:00:00 UTC")
    assert grade(course).graded == 0
    assert penalties() == {"early": 0, "late": sum(full_marks(course).values()), "odd": 0}


def _start(course):
    command = [sys.executable, "-m", "partition_grader", "grade", "--jobs", "1"]
    return subprocess.Popen(command, cwd=course.root, stdout=subprocess.DEVNULL)


def _wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def _sleepers(course, count):
    sleeps = "import time; time.sleep(0.3)"
    for n in range(count):
        hand_in(course, f"s{n}", solved(course, f"s{n}", test_normalize=sleeps))


def test_a_killed_run_leaves_nothing_running_and_the_next_finishes(course):
    _sleepers(course, 10)
    with _start(course) as run:
        _wait_for(lambda: result_files.read_all(course, ONE))
        family = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    _wait_for(lambda: not any(map(_is_running, family)))
    assert all(found == full_marks(course) for found in scores(course).values())
    summary = grade(course, jobs=3)
    assert summary.graded and summary.skipped
    assert list(scores(course).values()) == [full_marks(course)] * 10


def _is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _grading_process(pid):
    with contextlib.suppress(psutil.Error):  # some children last only a moment
        for child in psutil.Process(pid).children():
            if "--multiprocessing-fork" in child.cmdline() and child.children():
                return child


def test_a_grading_process_that_dies_costs_one_submission_for_one_run(course):
    _sleepers(course, 3)
    with _start(course) as run:
        _wait_for(lambda: _grading_process(run.pid)).kill()
    assert run.returncode == 0
    assert [r.graded for r in result_files.read_all(course, ONE).values()] == [False, True, True]
    assert set(scores(course)["s0"].values()) == {None}
    assert grade(course).graded == 1
    assert scores(course)["s0"] == full_marks(course)


def test_a_fault_of_ours_is_no_zero(course):
    folder = hand_in(course, "ann", solved(course, "ann", softmax=OVERFLOWS)).parent
    result, _ = submission.grade_folder(folder, Scheme(course.scheme(ONE)), Launcher(True))
    assert result.hold and not result.fingerprint and "WorkerError" in result.attention[0]
    assert "WorkerError" not in result.items[0].feedback


def test_two_runs_do_not_overlap(course):
    with files.only_writer(course.private), pytest.raises(UserError, match="Another"):
        grade(course)


def test_grading_processes_import_nothing_slow():
    code = "import sys, partition_grader.grading.pool, partition_grader.gradescope.run\n"
    code += "print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    slow = {"nbgrader", "nbformat", "jupyter_core", "hypothesis", "partition_reference"}
    assert not slow & set(modules)
