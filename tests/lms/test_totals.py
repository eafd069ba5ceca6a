"""One row a student, and what goes back to Moodle for a group."""

import json
from dataclasses import replace

import pytest

from partition_grader.course.exports import sheets, tables
from partition_grader.course.grades.final import CellScore, Standing
from partition_grader.course.grades.result_files import Recorded
from partition_grader.course.submissions import history
from partition_grader.errors import UserError
from partition_grader.lms.people import Entry, Person
from partition_grader.lms.returning import return_name
from tests.course.helpers import cell
from tests.lms.classroom import LESSON, WRITTEN_LESSON, read_rows, run, write_rows


def scored(student, score, *entry):
    marks = [CellScore("q", score or 0, False, awaited=score is None)]
    return Standing(Person(student, Entry(*entry) if entry else None), 10.0, marks=marks)


@pytest.fixture
def totals(course, monkeypatch):
    def totals(first, second):
        found = {LESSON: first, WRITTEN_LESSON: second}
        monkeypatch.setattr(tables, "standings", lambda _, x: {s.person.id: s for s in found[x]})
        run("export", "csv", "--totals", "--course", course.root)
        return [[row[0], *row[4:]] for row in read_rows(course.root / "exports/totals.csv")]

    return totals


def test_a_missing_part_counts_as_0_and_a_held_one_holds_the_total(totals):
    first = [scored("ann", 7.5), scored("bo", 10), scored("cy\x1b[2J", 3)]
    assert totals(first, [scored("ann", 8), scored("bo", None)]) == [
        ["student_id", LESSON, WRITTEN_LESSON, "total", "max_total", "note"],
        ["ann", "7.5", "8", "15.5", "20", ""],
        ["bo", "10", "", "", "20", f"{WRITTEN_LESSON}: Waits for a manual mark: q."],
        ["cy?[2J", "3", "", "3", "20", f"{WRITTEN_LESSON}: No submission."],
    ]


def test_work_that_may_stand_under_another_id_holds_the_total(totals):
    first = [scored("ann-lee", 1, "moodle", "1", "Ann Lee"), scored("bo", 2, "moodle", "2", "Bo")]
    second = [scored(f"ann-lee_{n}", 3, "moodle", n, "Ann Lee") for n in "78"]
    assert [row[3] for row in totals(first, second)[1:]] == ["", "", "", "2"]


@pytest.mark.parametrize("emails", [("a@x.edu", "b@x.edu"), ("", "")])
def test_namesakes_who_never_hand_in_the_same_lesson(course, collect, tmp_path, emails):
    def totals():
        run("export", "csv", "--totals", "--course", course.root)
        return [(row[2], row[6]) for row in read_rows(course.root / "exports/totals.csv")[1:]]

    for n, lesson in enumerate([LESSON, WRITTEN_LESSON]):
        work = json.loads(course.notebook("release", lesson).read_bytes())
        cell(work, "student_id")["source"] = f'STUDENT_ID = "s{n}"'
        collect({f"Ann Lee_{n}{n}1_assignsubmission_file/a.ipynb": json.dumps(work)}, lesson=lesson)
    run("grade", "--jobs", 1, "--course", course.root)
    assert totals() == [("", "")]
    for n, lesson in enumerate([LESSON, WRITTEN_LESSON]):
        rows = [[f"Participant {n}{k}1", "Ann Lee", emails[k], ""] for k in (0, 1)]
        sheet = write_rows(
            tmp_path / "w.csv", [["Identifier", "Full name", "Email", "Grade"], *rows]
        )
        run("export", "moodle", lesson, sheet, "--course", course.root)
    assert totals() == ([(email, "0") for email in emails] if any(emails) else [("", "")])


def test_a_mistyped_id_holds_no_total_once_the_worksheets_show_no_namesake(totals):
    def total(**seen):
        parts = [scored("bo-ito", 2, "moodle", key, "Bo Ito") for key in "12"]
        for part, typed in zip(parts, ["s1", "s11"], strict=True):
            part.result = Recorded(True, typed_id=typed)
            part.person.entry = replace(part.person.entry, **seen)
        return totals(parts[:1], parts[1:])[1][3]

    assert (total(), total(group=False)) == ("", "4")


def test_work_that_was_anonymous_joins_its_students_row(totals):
    rows = totals([scored("anon_x", 1, "canvas", "5", "a")], [scored("a_5", 2, "canvas", "5", "a")])
    assert rows[1:] == [["a_5", "1", "2", "3", "20", ""]]


def test_the_totals_of_a_graded_class_are_its_grades(graded, tmp_path):
    for name, *option in ["plain"], ["totals", "--totals"]:
        run("export", "csv", *option, "--course", graded[0].root, "-o", tmp_path / name)
    scores = {row[1]: row[10] for row in read_rows(tmp_path / "plain")[1:]}
    assert {row[0]: row[5] for row in read_rows(tmp_path / "totals")[1:]} == scores


@pytest.mark.parametrize("name", ["Team A", "The Boltzmanns"])
@pytest.mark.parametrize("is_group", [True, False])
def test_a_moodle_groups_page_gets_no_name(course, collect, tmp_path, name, is_group):
    def returned():
        [(student, entry)] = history.read(course, LESSON).items()
        return return_name(Person(student, entry), "f.html")

    collect({f"{name}_12_assignsubmission_file/a.ipynb": ""})
    with pytest.raises(UserError, match="export moodle"):
        returned()
    row = ["Cy Diaz", "", name] if is_group else [name, "", ""]
    rows = [["Identifier", "Full name", "Status", "Group", "Grade"], ["Participant 12", *row, ""]]
    sheets.export_moodle(course, LESSON, write_rows(tmp_path / "w.csv", rows), tmp_path / "o.csv")
    if is_group:
        with pytest.raises(UserError, match="is a group's work"):
            returned()
    else:
        assert returned() == f"{name}_12_assignsubmission_file_f.html"
