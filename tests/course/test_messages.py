"""A command that is given something the course lacks says what to do."""

import sys

import pytest

from partition_grader.cli import main
from partition_grader.course.grades.final import find_student
from partition_grader.errors import UserError
from tests.course.helpers import blank, grade, hand_in, new_course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = new_course(tmp_path_factory.getbasetemp())
    hand_in(course, "flo", blank(course))
    grade(course)
    return course


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("mark import gone.json", "There is no file or folder called gone.json."),
        ("grade 12", "`partition-lab course init .` adds the rest."),
        ("export code 01", "flo: No exercise was answered."),
    ],
)
def test_the_message_names_the_cause_or_the_next_step(
    course, command, message, monkeypatch, capsys
):
    monkeypatch.chdir(course.root)
    monkeypatch.setattr(sys, "argv", ["partition-lab", *command.split()])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert message in capsys.readouterr().err


def test_an_unknown_student_points_to_the_list_of_ids():
    with pytest.raises(UserError, match="no student. `nbgrader db student list`"):
        find_student([], "Ada Lovelace")
