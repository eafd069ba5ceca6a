"""Canvas runs a name together in a download, as "lovelaceada"."""

import pytest

from partition_grader.course.grades.final import Standing, standings
from partition_grader.course.marking.answers import Answer
from partition_grader.lms.people import Entry, Person, find_student
from tests.lms.classroom import LESSON, answered, run, write_rows


def on_canvas(name):
    return Person(f"{name}_1", Entry("canvas", "1", name))


@pytest.mark.parametrize("text", ["Ada Lovelace", "Lovelace, Ada", "lovelaceada", "ADA  LOVELACE"])
def test_a_name_finds_its_student_in_either_order(text):
    assert find_student(map(on_canvas, ["lovelaceada", "adamslove"]), text, "") == "lovelaceada_1"


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("lovelaceada", "Z is a sum. --Ada Lovelace", "Z is a sum. --[student]"),
        ("lovelaceada", "(Lovelace, Ada) a love lace", "([student]) a love lace"),
        ("nunezjosemaria", "By José María Núñez.", "By [student]."),
    ],
)
def test_a_marker_does_not_see_it(name, text, shown):
    assert Answer(text).unsigned(Standing(on_canvas(name), 1)).text == shown


def test_the_gradebook_gives_it_its_spaces(course, collect, tmp_path):
    collect({"lovelaceada_1_10_a.ipynb": answered(course)})
    sheet = [["Student", "ID", "Lesson 1 (7)"], ["Lovelace, Ada", "1", ""]]
    sheet = write_rows(tmp_path / "grades.csv", sheet)
    for command in ["grade"], ["export", "canvas", LESSON, sheet], ["grade"]:
        run(*command, "--course", course.root)
    assert standings(course, LESSON)["lovelaceada_1"].person.name == "Ada Lovelace"
