"""Which grades are final, against nbgrader's real gradebook."""

import json
import zipfile

import pytest

from partition_grader.course.grades.final import standings
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from tests.course.helpers import mark_by_hand, nbgrader
from tests.lms.classroom import (
    LESSON,
    WRITTEN_LESSON,
    answered,
    canvas_sheet,
    moodle_sheet,
    read_rows,
    run,
    write_rows,
    zipped,
)


def hand_in(course, lesson, files):
    run("collect", lesson, zipped(files, course.root.parent / "d.zip"), "--course", course.root)


def test_a_written_answer_holds_the_grade_until_it_is_marked(course, tmp_path):
    tasks = Scheme(course.scheme(WRITTEN_LESSON)).tasks
    written = [t for t in tasks if t.kind == "question" and t.graded.form.kind == "written"]
    work = answered(course, lesson=WRITTEN_LESSON)
    blank = course.notebook("release", WRITTEN_LESSON).read_bytes()
    folder = "{}_assignsubmission_file/a.ipynb".format
    hand_in(course, "2", {folder("=Ann_1"): work, folder("Bo_2"): work, folder("Cy_3"): blank})
    assert "Not graded yet" in standings(course, WRITTEN_LESSON)["ann"].waiting
    run("grade", "2", "--course", course.root)
    for task in written:
        mark_by_hand(course, "ann", task.cell, task.points - 0.5)

    said = run("export", "csv", "2", "--course", course.root)
    header, *rows = read_rows(course.root / f"exports/{WRITTEN_LESSON}-grades.csv")
    total = sum(task.points for task in tasks) - 0.5 * len(written)
    assert [row[header.index("score")] for row in rows] == [f"{total:g}", "", "0"]
    assert rows[0][header.index("name")] == "'=Ann"
    assert f"Waits for a manual mark: {written[0].cell}" in said

    with pytest.raises(UserError, match="export moodle"):
        run("export", "feedback", "2", "--course", course.root)
    sheet = [["Identifier", "Full name", "Grade"], ["Participant 1", "=Ann", ""]]
    run("export", "moodle", "2", write_rows(tmp_path / "w.csv", sheet), "--course", course.root)
    said = run("export", "feedback", "2", "--course", course.root, "-o", tmp_path / "f.zip")
    bundle = zipfile.ZipFile(tmp_path / "f.zip")
    page = f"assignsubmission_file_{WRITTEN_LESSON}_feedback.html"
    assert bundle.namelist() == [f"=Ann_1_{page}", f"Cy_3_{page}"] and "Left out (1)" in said
    assert "Upload the worksheet to Moodle first" in said
    assert f">{total:g} / " in bundle.read(f"=Ann_1_{page}").decode()


def test_held_and_changed_work_has_no_grade(course):
    lacking = "import no_such_package\ndef integrate_z(x, p):\n    return no_such_package.f(x, p)"
    work = answered(course, "a", integrate_z=lacking)
    hand_in(course, "1", {"a_1_1_a.ipynb": work, "b_2_2_b.ipynb": answered(course, "b")})
    run("grade", "1", "--course", course.root)
    before = standings(course, LESSON)
    assert before["a_1"].score is None and "no_such_package" in before["a_1"].waiting
    assert before["b_2"].score == before["b_2"].max_score

    mark_by_hand(course, "a_1", "test_integrate_z", 0, LESSON)
    hand_in(course, "1", {"b_2_3_b.ipynb": json.dumps({"cells": []})})
    after = standings(course, LESSON)
    assert 0 < after["a_1"].score < after["a_1"].max_score
    assert after["b_2"].score is None and "changed since" in after["b_2"].waiting


def test_the_feedback_for_canvas_names_the_user_and_the_upload(course, tmp_path):
    hand_in(course, "1", {"2027_LATE_12_345_a.ipynb": answered(course)})
    with pytest.raises(UserError, match="Not graded yet"):
        run("export", "feedback", "1", "--course", course.root)
    run("grade", "1", "--course", course.root)
    run("export", "feedback", "1", "--course", course.root, "-o", tmp_path / "f.zip")
    (name,) = zipfile.ZipFile(tmp_path / "f.zip").namelist()
    assert [part for part in name.split("_") if part.isdigit()][:2] == ["12", "345"]


def test_work_that_nbgrader_autograde_graded_is_final_too(course):
    hand_in(course, "1", {"ann_1_2_a.ipynb": answered(course)})
    nbgrader(course.root, "autograde", LESSON)
    standing = standings(course, LESSON)["ann_1"]
    assert standing.score == standing.max_score > 0


def test_the_wrong_sheet_or_output_writes_nothing(graded, tmp_path):
    course, students, _ = graded
    here = "--course", course.root
    sheet = write_rows(tmp_path / "m.csv", moodle_sheet(students))
    with pytest.raises(UserError, match="came from Canvas"):
        run("export", "moodle", "1", write_rows(sheet, moodle_sheet(students[12:13])), *here)
    write_rows(sheet, canvas_sheet(students))
    with pytest.raises(UserError, match="left as it is"):
        run("export", "canvas", "1", sheet, "-o", sheet, *here)
    with pytest.raises(UserError, match="Nobody has handed in"):
        run("export", "canvas", "2", sheet, "--column", "Essay", *here)
    assert list(tmp_path.iterdir()) == [sheet] and read_rows(sheet) == canvas_sheet(students)


@pytest.mark.parametrize(
    ("names", "roster"),
    [
        (["leeann_123_1_a.ipynb", "itobo_124_2_a.ipynb"], "ID,No.\n123,s1\n124,s2"),
        (["leeann_123_1_a.ipynb", "itobo_124_2_a.ipynb"], '"Lee, Ann",s1\n"Itō, Bo",s2'),
        (
            ["Ann Lee_2_assignsubmission_file/a.ipynb", "Bo Ito_1_assignsubmission_file/a.ipynb"],
            "1;Lee;Ann;s1\n2;Ito;Bo;s2",
        ),
    ],
)
def test_the_roster_knows_collected_students(course, names, roster):
    hand_in(course, "1", dict.fromkeys(names, answered(course, "s1")))
    course.roster.write_text(roster, encoding="utf-8")
    said = run("grade", "1", "--course", course.root)
    doubted = [s for s, one in standings(course, LESSON).items() if len(one.doubts) == 2]
    assert doubted in (["itobo_124"], ["bo-ito"])
    assert said.count('The roster gives the id "s1" to someone else.') == 1
