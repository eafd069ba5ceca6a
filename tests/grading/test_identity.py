"""Which lesson is this?"""

import pytest

from partition_grader.notebooks.identity import is_handout, which_lesson

LESSONS = {"one": ["a", "b", "c", "q"], "two": ["d", "e", "r"], "exam": ["a", "d", "own"]}


def notebook(checks="", defs="", lesson=None):
    cells = [f'check("{x}")' for x in checks.split()] + [f"def {x}():" for x in defs.split()]
    metadata = {"partition_lab": {"lesson": lesson}} if lesson else {}
    return {"cells": [{"source": text} for text in cells], "metadata": metadata}


@pytest.mark.parametrize(
    ("work", "lesson"),
    [
        (notebook("a b c q"), "one"),
        (notebook("a d own"), "exam"),
        (notebook(defs="a b helper"), "one"),
        (notebook("a", lesson="one"), "one"),  # an early release
        (notebook("a", lesson="exam"), "exam"),
        (notebook("d e r", lesson="one"), "two"),  # pasted over another lesson
        (notebook("d e r", lesson="renamed"), "two"),
        (notebook("a x y z", lesson="three"), None),
        (notebook("a x y z"), None),
        (notebook(defs="helper"), None),
    ],
)
def test_the_lesson_that_fits_best(work, lesson):
    assert which_lesson(work, LESSONS) == lesson


def test_a_lesson_is_not_taken_for_one_that_shares_an_exercise():
    for work in notebook("a b c q", lesson="one"), notebook("a b c q"):
        assert which_lesson(work, {"exam": LESSONS["exam"]}) is None


def test_loose_answers_are_no_handout():
    assert is_handout(notebook("a")) and not is_handout(notebook(defs="a"))
