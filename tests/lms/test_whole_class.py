"""A class of 30, from each system's download to its filled sheet."""

from datetime import datetime
from statistics import median

import pytest
from nbgrader.api import Gradebook

from partition_grader.course.grades.final import standings
from partition_grader.course.nbgrader.gradebook import LessonBook
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.grading.scheme import Scheme
from tests.lms.classroom import (
    LESSON,
    canvas_sheet,
    class_of_30,
    moodle_download,
    moodle_sheet,
    read_rows,
    run,
    write_rows,
)


def percent(course, student):
    total = sum(task.points for task in Scheme(course.scheme(LESSON)).tasks)
    return None if student.lost is None else pytest.approx(100 - 100 * student.lost / total, 1e-3)


def take_column(rows, index, start):
    """The column's numbers, which leave it blank."""
    cells = [row[index] for row in rows[start:]]
    for row in rows[start:]:
        row[index] = ""
    return [float(cell) if cell else None for cell in cells]


def test_from_a_canvas_download_to_its_gradebook(graded, tmp_path):
    course, students, collected = graded
    assert "from Canvas: 29 new" in collected
    assert collected.partition("Marked late by Canvas")[2].split()[-1].endswith("_5013")
    sheet = write_rows(tmp_path / "grades.csv", canvas_sheet(students))
    said = run("export", "canvas", "1", sheet, "--course", course.root)

    rows = read_rows(tmp_path / "grades-filled.csv")
    final = [s for s in students if s.lost is not None]
    assert take_column(rows, 5, 3) == [percent(course, s) for s in final]
    assert rows == [[*row[:5], row[6]] for row in canvas_sheet(final)[:-1]]
    assert read_rows(sheet) == canvas_sheet(students)
    assert "in 27 of 31 rows" in said and "scaled" in said
    for why in "truncated", "No notebook was handed in", "No submission":
        assert why in said


def test_from_a_moodle_download_to_its_worksheet_with_late_penalties(course, tmp_path):
    students = class_of_30(course)
    download = moodle_download(students, tmp_path / "ML-Lesson 1-77.zip")
    sheet = write_rows(tmp_path / "sheet.csv", moodle_sheet(students), encoding="utf-8-sig")
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('\nc.LateSubmissionPlugin.penalty_method = "zero"\n')
    with Gradebook(course.db_url, course.course_id) as gradebook:  # 22:30 in Berlin
        gradebook.update_or_create_assignment(LESSON, duedate=datetime(2027, 3, 1, 21, 30))

    here = "--course", course.root
    said = run("collect", "1", download, "--times", sheet, "--timezone", "Europe/Berlin", *here)
    assert "from Moodle: 29 new" in said and "29 with a time" in said
    run("grade", *here)
    said = run("export", "moodle", "1", sheet, *here)

    rows = read_rows(tmp_path / "sheet-filled.csv")
    expected = [0 if s.number == 22 else percent(course, s) for s in students]  # at 11:05 PM
    assert take_column(rows, 4, 1) == expected
    assert rows == moodle_sheet(students)
    assert "points off" in said and "before the feedback zip" in said


def test_the_plain_table_has_no_number_for_ungraded_work(graded, tmp_path):
    course, students, _ = graded
    said = run("export", "csv", "--course", course.root, "-o", tmp_path / "all.csv")
    header, *rows = read_rows(tmp_path / "all.csv")
    rows = {int(r[header.index("lms_id")]): dict(zip(header, r, strict=True)) for r in rows}
    assert len(rows) == 29 and "27 final" in said
    for student in filter(lambda s: s.files, students):
        row = rows[student.canvas[1]]
        if student.lost is None:
            assert row["score"] == row["raw_score"] == "" and row["note"]
        else:
            assert float(row["score"]) == float(row["max_score"]) - student.lost
    assert [user for user, row in rows.items() if row["marked_late"]] == [5013]


def test_grade_sums_up_the_scores_that_are_not_held(graded):
    course, students, _ = graded
    total = sum(task.points for task in Scheme(course.scheme(LESSON)).tasks)
    scores = [total - s.lost for s in students if s.lost is not None]
    told = f"so far: median {median(scores):g} of {total:g}, from {min(scores):g} to {total:g}."
    assert told in run("grade", "--course", course.root)


def test_a_canvas_class_gets_no_advice_on_moodle(graded, tmp_path):
    said = run("export", "feedback", "1", "--course", graded[0].root, "-o", tmp_path / "f.zip")
    assert "27 feedback pages" in said and "Moodle" not in said


def test_one_student_alone_has_the_standing_that_they_have_in_the_class(graded):
    course, _, _ = graded
    everyone = standings(course, LESSON)
    for student in [*everyone][::7]:
        assert standings(course, LESSON, student) == {student: everyone[student]}
    with open_gradebook(course) as db:
        book = LessonBook(db, course, Scheme(course.scheme(LESSON)), only=student)
        assert [*book.submissions] == [*book.grades()] == [student]
