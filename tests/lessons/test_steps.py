"""The table of mistakes: what a row can change, and what an author is told of a bad one."""

from dataclasses import replace

import numpy as np
import pytest

from partition_grader.authoring.commands import exercise_problems
from partition_grader.lessons.catalog import lesson_of
from partition_grader.steps import NEGATED, ZERO, UnknownValue, steps, table, times
from tests.lessons.suites import spec


@steps
def square(x):
    return x * x


@steps
def total(x, n):
    so_far = 0
    for i in range(n):
        term, extra = square(x + i), 0
        so_far += term + extra
    return so_far


def made(*row):
    return [mistake.function for mistake in table(total, [("slip", *row)])]


@pytest.mark.parametrize(
    ("step", "form", "value"),
    [
        ("term", lambda i: i, 1),
        ("term", times(2), 26),
        ("term", np.sqrt, 5),
        ("extra", 10, 33),
        ("term extra", lambda right: right + 1, 17),
        ("x", ZERO, 1),
        ("result", NEGATED, -13),
        ("square", lambda x, given: x * given.x, 10),
    ],
)
def test_a_row_changes_its_step_and_only_in_its_own_answer(step, form, value):
    assert made(step, form)[0](2, 2) == value
    assert total(2, 2) == 13


def test_a_row_without_a_hint_takes_that_of_its_name():
    rows = [("a", "x", [0, 1], "Why?"), ("b", "x", 2), ("a", "n", 3)]
    assert [m.hint for m in table(total, rows)] == ["Why?", "Why?", "", "Why?"]


def test_two_rows_combine_unless_one_overwrites_the_other():
    one, two, doubled = made("term", [1, 2, times(2)])
    assert doubled.plus(one)(2, 2) == one.plus(doubled)(2, 2) == 4
    assert one.plus(two) is None


def test_a_form_that_asks_for_no_variable_is_told_which_there_are():
    with pytest.raises(UnknownValue, match="y is not among x, n"):
        made("term", lambda y: y)[0](2, 2)


def test_the_self_test_finds_a_misspelt_step_and_steps_that_are_wrong():
    def problems(right, step):
        exercise = replace(spec("normalize"), mistakes=table(right, [("slip", step, 1, "Why?")]))
        return list(exercise_problems(lesson_of("normalize"), exercise, []))

    right = spec("normalize").mistakes[0].function.right
    assert problems(right, "z") == ['practice: The mistake "slip" is not caught.']
    assert "The steps of square are not right." in problems(square, "result")
