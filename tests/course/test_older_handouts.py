"""What an earlier release said is not taken for the student's own words."""

import pytest

from partition_grader.course.grades.final import standings
from tests.course.helpers import TWO, blank, hand_in, new_cell
from tests.course.homework import rewrite, run


@pytest.mark.parametrize("keeps_ids", [True, False])
def test_changes_of_points_and_text_hold_no_untouched_work(course, keeps_ids):
    notebook = blank(course, TWO)
    for cell in () if keeps_ids else notebook["cells"]:
        del cell["id"]
    hand_in(course, "bo", notebook, TWO)
    elsewhere = new_cell("Each step needs a sum over every word.", "markdown")
    hand_in(course, "cy", {**notebook, "cells": [*notebook["cells"], elsewhere]}, TWO)

    rewrite(course, " the ", " a ", TWO)
    run(course, "course", "points", TWO, "--total", 100)
    run(course, "course", "points", TWO, "--total", 50)
    assert "2 graded, 0 unchanged, 1 held." in run(course, "grade")
    found = standings(course, TWO)
    assert found["bo"].score == 0
    assert "text was added elsewhere" in found["cy"].waiting
