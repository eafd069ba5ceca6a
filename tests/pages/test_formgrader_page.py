"""What formgrader is given to show. Its own server is driven in tests/course/test_formgrader.py."""

import nbformat

from partition_grader.course.marking.formgrader import short_form
from partition_grader.notebooks.metadata import grade_id
from tests.course.helpers import TWO, full_marks


def shown(course, student):
    copy = nbformat.read(course.notebook("autograded", TWO, student), 4)
    cells = short_form(course, TWO, student, copy.cells)
    assert set(full_marks(course, TWO)) <= set(map(grade_id, cells))  # each can still be marked
    return "\n".join(cell["source"] for cell in cells)


def test_a_truncated_file_shows_why_and_no_stubs(course):
    text = shown(course, "flo_cut")
    assert "truncated" in text and "YOUR CODE HERE" not in text and "YOUR ANSWER" not in text


def test_a_pasted_picture_is_shown(course):
    assert 'src="data:image/png' in shown(course, "bo_berg")
