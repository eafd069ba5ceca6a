"""One final grade, whatever the order of marking, extending, resubmitting and regrading."""

import random
import re
import zipfile

import pytest
from nbgrader import api

from partition_grader.course.grades import run as grading
from partition_grader.course.grades.final import standings
from partition_grader.course.grades.marks import ManualMark, set_marks
from partition_grader.course.nbgrader import tables
from partition_grader.errors import UserError
from partition_grader.worker.route import ContainerRoute
from tests.course.helpers import gradebook, hand_in, mark_by_hand
from tests.course.homework import (
    EARLY,
    HW,
    LATE,
    RIGHT,
    WRONG,
    buttons,
    nbgraders_export,
    rows,
    run,
    submit,
    with_deadline,
)
from tests.course.sharing import shared_launcher

BLANK = {"q_why": "YOUR ANSWER HERE"}


def final(course, student="ann"):
    return standings(course, HW)[student].score


def mark(course, cell, score, student="ann"):
    mark_by_hand(course, student, cell, score, HW)


def everywhere(course):
    """Ann's grade in `nbgrader export`, our table, the gradebook, formgrader and her feedback."""
    theirs = nbgraders_export(course)["ann"]["score"]
    run(course, "export", "csv", "-o", course.root / "ours.csv")
    [ours] = (row["score"] for row in rows(course.root / "ours.csv"))
    if not (theirs or ours):
        return {None}
    with gradebook(course) as book:
        submission = book.find_submission(HW, "ann")
        stored = submission.score - submission.late_submission_penalty
    assert buttons(course).generate_feedback(HW, "ann")["success"]
    page = course.notebook("feedback", HW, "ann").with_suffix(".html").read_text()
    text = re.sub(r"<[^>]*>", " ", page.partition("<body")[2])
    shown = re.search(r"([\d.]+)\s+(?:/|of|out of)\s+8\b", text)[1]
    api = buttons(course)
    lists = [
        *(api.get_submission(HW, "ann"), *api.get_submissions(HW)),
        *(*api.get_notebook_submissions(HW, HW), *api.get_student_notebook_submissions("ann", HW)),
        *(api.get_student("ann"), *api.get_students(), *api.get_student_submissions("ann")),
    ]
    return {float(theirs), float(ours), stored, float(shown), *(row["score"] for row in lists)}


@pytest.mark.parametrize(
    "seed", [pytest.param(0, marks=pytest.mark.slow), 1, pytest.param(2, marks=pytest.mark.slow)]
)
def test_every_export_agrees_with_a_simple_model(hw, seed):
    course, rng = with_deadline(hw), random.Random(seed)
    work = graded = (RIGHT, "One.", LATE)
    marks, extended, finals = {}, False, 0
    submit(course, "ann", LATE, q_why="One.")
    run(course, "grade")
    for step in rng.choices(["submit", "grade", "force", "mark", "extend"], [2, 3, 1, 4, 2], k=14):
        if step == "submit":
            work = tuple(map(rng.choice, [(RIGHT, WRONG), ("One.", "Two."), (EARLY, LATE)]))
            submit(course, "ann", work[2], mean_square=work[0], q_why=work[1])
        elif step == "mark":
            place = rng.random() < 0.7
            marks[place] = graded[place], rng.choice([0.5, 1.5])
            mark(course, ["test_mean_square", "q_why"][place], marks[place][1])
        elif step == "extend":
            extended = not extended
            run(course, "course", "extend", HW, "ann", "--days", 2 * extended)
        else:
            run(course, "grade", *["--force"] * (step == "force"))
            graded = work
        expected = None
        if work == graded and 1 in marks and all(m[0] == work[i] for i, m in marks.items()):
            code = marks[0][1] if 0 in marks else 4 * (work[0] == RIGHT)
            expected = (code + 2 + marks[1][1]) * (extended or work[2] == EARLY)
            finals += 1
        assert everywhere(course) == {expected}
    assert finals


@pytest.mark.parametrize(
    ("cell", "first", "second"),
    [
        ("test_mean_square", {"mean_square": WRONG}, {"mean_square": f"{WRONG} + 1"}),
        ("test_q_pick", {"q_pick": 'q_pick = "B"'}, {"q_pick": 'q_pick = "C"'}),
    ],
)
def test_a_mark_is_for_one_answer(hw, cell, first, second):
    def grade(**cells):
        submit(hw, "ann", **BLANK, **cells)
        run(hw, "grade")
        return final(hw)

    automatic = grade(**first)
    mark(hw, cell, 0.5)
    assert grade(**first, prompt_q_why="A change elsewhere.") == automatic + 0.5
    assert grade(**second) is None
    assert standings(hw, HW)["ann"].waiting == f"Waits for a manual mark: {cell}."
    assert grade(**first) == automatic + 0.5


def test_marks_wait_when_their_points_change_unless_they_are_scaled(hw):
    def after(*points):
        said = run(hw, "course", "points", HW, *points)
        run(hw, "grade")
        return final(hw), "--scale-marks" in said

    submit(hw, "ann")
    run(hw, "grade")
    mark(hw, "q_why", 1.5)
    assert after("q_why", 4) == (None, True)
    assert after("q_why", 2)[0] == 7.5
    assert after("q_why", 1, "--scale-marks") == (6.75, False)
    assert after("--total", 70) == (67.5, False)


def test_work_that_is_settled_by_hand_leaves_the_list(hw):
    hand_in(hw, "ann", b'{"cells": [', HW)
    assert "ann" in run(hw, "grade").partition("Needs attention")[2]
    cells = "test_mean_square", "test_q_ratio", "test_q_pick", "q_why"
    set_marks(hw, HW, [ManualMark("ann", cell, 1, "From your e-mail.") for cell in cells])
    standing = standings(hw, HW)["ann"]
    assert (standing.score, standing.attention) == (4, [])
    assert standing.comments[0] == ("mean_square", "From your e-mail.")
    run(hw, "course", "accept", HW, "q_pick", "C")
    assert "Needs attention" not in run(hw, "grade") and final(hw) == 4
    with gradebook(hw) as book:
        assert not book.find_submission_notebook(HW, HW, "ann").flagged

    hand_in(hw, "ann", b'{"cells": [{', HW)
    run(hw, "grade")
    assert final(hw) is None


def test_one_bad_mark_stops_the_batch(hw):
    submit(hw, "ann")
    run(hw, "grade")
    for bad in ("ann", "q_why", 2.5), ("ann", "q_why", float("nan")), ("bob", "q_why", 1):
        with pytest.raises(UserError):
            set_marks(hw, HW, [ManualMark("ann", "q_why", 1), ManualMark(*bad)])
    assert final(hw) is None


def test_a_removed_student_is_to_be_graded_again(hw):
    submit(hw, "ann", **BLANK)
    run(hw, "grade")
    with gradebook(hw) as book:
        book.remove_student("ann")
    assert "Run `partition-lab grade` again" in standings(hw, HW)["ann"].waiting
    assert nbgraders_export(hw)["ann"]["score"] == ""
    run(hw, "grade")
    assert final(hw) == 6


def test_a_time_goes_with_its_upload_and_an_unreadable_one_holds(hw):
    course = with_deadline(hw)
    for time, score in (LATE, 0), (None, 6), ("last night", None):
        submit(course, "ann", time, **BLANK)
        run(course, "grade")
        assert final(course) == score
    assert "timestamp.txt cannot be read" in standings(course, HW)["ann"].waiting


def test_an_extension_can_come_before_the_work(hw):
    def extend(*args):
        return run(course, "course", "extend", HW, *args)

    course = hw
    with pytest.raises(UserError, match="no due date"):
        extend("ann", "--days", 1)
    course = with_deadline(hw)
    with gradebook(course) as book:
        book.add_student("ann", first_name="Ann", last_name="Lee")
    for args, message in [
        (("an", "--days", 1), 'no student. Did you mean "ann"'),
        (("Zoë Quist", "--days", 1), "no student. If they have handed in nothing yet"),
        (("ann", "--until", "2030-01-03 13:00"), "a zone"),
        (("ann", "--until", "2030-01-03 13:00 Europe/Pari"), "a zone"),
        (("ann", "--until", "2030-01-01 13:00 UTC"), "before the due date"),
    ]:
        with pytest.raises(UserError, match=message):
            extend(*args)
    assert "2030-01-03 12:00 UTC" in extend("Ann Lee", "--until", "2030-01-03 13:00 Europe/Paris")
    assert standings(course, HW) == {}
    submit(course, "ann", LATE, **BLANK)
    run(course, "grade")
    assert final(course) == 6
    assert "still late. The grade is 0 of 8" in extend("ann", "--days", 0.5)


def test_collected_students_have_names_which_stay_text(hw, tmp_path):
    work = submit(hw, "ann", **BLANK).rename(tmp_path / "work.ipynb")
    hw.folder("submitted", HW, "ann").rmdir()
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(work, "=Ann Lee, Jr._7_assignsubmission_file/hw.ipynb")
    run(hw, "collect", HW, tmp_path / "all.zip")
    run(hw, "grade")
    [listed] = buttons(hw).get_submissions(HW)
    assert (listed["first_name"], listed["last_name"]) == ("=Ann Lee,", "Jr.")
    [row] = nbgraders_export(hw).values()
    assert (row["first_name"], row["score"], row["max_score"]) == ("'=Ann Lee,", "6.0", "8.0")


def test_our_tables_are_nbgraders():
    ours = [x for x in vars(tables).values() if isinstance(x, tables.TableClause)]
    assert {t.name: set(t.c.keys()) for t in ours} == {
        name: set(t.c.keys()) for name, t in api.Base.metadata.tables.items()
    }


def test_work_that_lacks_a_package_is_rerun_only_in_a_new_image(hw, tmp_path_factory, monkeypatch):
    launcher = shared_launcher(tmp_path_factory.getbasetemp())

    def graded(image):
        route = ContainerRoute(True, engine=None, image=image)
        monkeypatch.setattr(grading, "choose_route", lambda *_: route)
        monkeypatch.setattr(launcher, "image", image)
        return grading.grade(hw, [HW])[0].graded

    monkeypatch.setattr(launcher, "package_advice", "Add it to the image.")
    submit(hw, "ann", mean_square="from no_such_package import mean_square")
    assert [graded(image) for image in "aabb"] == [1, 0, 1, 0]
