"""A command that is given something the course lacks says what to do."""

import sys

import pytest

from partition_grader.cli import main
from partition_grader.errors import UserError
from partition_grader.lms.people import Entry, Person, find_student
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


def test_a_student_is_found_by_whatever_names_them_alone():
    known = [
        Person("leeann_12", Entry("canvas", "12", "leeann")),
        Person("leeann_13", Entry("canvas", "13", "leeann")),
        Person("jose-nunez", Entry("moodle", "7", "José Núñez", email="jn@example.edu")),
    ]
    assert find_student(known, "13", "") == "leeann_13"
    for text in "Jose Nunez", "JN@example.edu":
        assert find_student(known, text, "") == "jose-nunez"
    for text, told in {
        "Lee, Ann": 'several students. Did you mean "leeann_12" or "leeann_13"',
        "jose-munez": 'no student. Did you mean "jose-nunez"',
        "Ada Lovelace": "no student. See the list.",
    }.items():
        with pytest.raises(UserError, match=told):
            find_student(known, text, "See the list.")
