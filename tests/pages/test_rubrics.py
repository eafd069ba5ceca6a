"""Rubrics as they are released, and as instructors edit them."""

from importlib import import_module

import pytest

from partition_grader.course.marking.rubrics import read_rubric
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.lessons import catalog
from partition_grader.questions import Written, freeze_key
from tests.course.helpers import TWO, new_course

KEY = freeze_key(Written("q", "Why?", "Because.", ["1.5: one", "0.5 points: two"]))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    course = new_course(tmp_path_factory.getbasetemp())

    def read(text, points=2, key=KEY, encoding="utf-8"):
        course.rubric(TWO).write_bytes(text.encode(encoding))
        return read_rubric(course, Scheme(course.scheme(TWO)), Task("q", "q", points, key))

    return read


def lines(rubric):
    return [(round(line.points, 6), line.text) for line in rubric.lines]


def test_every_lessons_rubric_states_points_that_add_up(read):
    for lesson in catalog.lessons():
        quiz = import_module(f"partition_grader.specs.{lesson.specs.name}.quiz").QUESTIONS
        for key in (freeze_key(question) for question in quiz if isinstance(question, Written)):
            stated = [float(line.split()[0].rstrip(":")) for line in key.rubric]
            assert [points for points, _ in lines(read("", key.points, key))] == stated


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ("- 1,5: a\n  b\n- .5 pt - c", [(1.5, "a b"), (0.5, "c")]),
        ("1. a (1 point)\n2. **1:** b", [(1, "a"), (1, "b")]),
        ("* (2) a\n* -0.5: vague", [(2, "a"), (-0.5, "vague")]),
        ("- 1: a\n- 1: b\n- 1: c", [(1, "a"), (1, "b"), (1, "c")]),  # any two of three
        ("- 0.5: a\n- 0.5: b", [(1, "a"), (1, "b")]),
        ("- 2 sums\n- b", [(1, "2 sums"), (1, "b")]),
    ],
)
def test_lines_as_they_are_typed(read, items, expected):
    text = f"## `q_2` (9 points)\n\n- 9: no\n\n## `q` (2 points)\n\n{items}\n\n## r\n\n- 7: no\n"
    assert lines(read(text.replace("\n", "\r\n"), encoding="utf-8-sig")) == expected


def test_the_model_answer_and_the_notes_are_kept_apart(read):
    model = "Mine.\n\n- a step\n\n```\n# code\n```"
    rubric = read(f"## q\n\nHow?\n\n**Model answer.** {model}\n\n- 2: all\n\n### Note\n\nBe kind.")
    assert (rubric.question, rubric.model, rubric.notes) == ("How?", model, "### Note\n\nBe kind.")
    rubric = read("## q\n\nBe kind.\n\n- 2: all")
    assert (rubric.question, rubric.model, rubric.notes) == ("Why?", "Because.", "Be kind.")
    with pytest.raises(UserError, match="Save it as UTF-8"):
        read("## q", encoding="utf-16")


def test_lines_follow_the_questions_points(read):
    released = "## `q` (1 points)\n\n- 1.5: one\n- 0.5 points: two"
    assert lines(read(released, points=1)) == [(0.75, "one"), (0.25, "two")]
    assert lines(read("# no section", points=4)) == [(3, "one"), (1, "two")]
    assert lines(read("## q (2 points)\n\n- 1: a\n- 1: b", points=1)) == [(0.5, "a"), (0.5, "b")]
