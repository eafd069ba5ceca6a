import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from partition_grader.course.release.releasing import release
from tests.course.helpers import new_course
from tests.course.sharing import one_launcher, sharing  # noqa: F401
from tests.lms.classroom import run

PLAIN = {"grade_id": "reflect", "grade": True, "solution": True, "locked": False, "task": False}
MINE = [
    new_markdown_cell("# My own\n\nIs $a<b$ & <b>so</b>?<!-- to do -->"),
    new_code_cell("import numpy as np"),
    new_code_cell('''# exercise: halve
def halve(x):
    """Returns y."""
    ### BEGIN SOLUTION
    return x / 2
    ### END SOLUTION
### BEGIN CASES
def case(rng):
    return (rng.normal(size=7171 % 10),)
### END CASES'''),
    new_code_cell("""# question: q_tiny
PROMPT = "Minus <<a>> in 1e18?"
NUMBERS = {"a": range(2, 90)}
ANSWER = lambda a: -a * 1e-18"""),
    new_code_cell('# question: q_zero\nPROMPT = "Nothing?"\nANSWER = 0'),
    new_code_cell('# question: q_huge\nPROMPT = "Two to the 784?"\nANSWER = 2.0**784'),
    new_code_cell("""# question: q_placed
PROMPT = "Is $a<b$ ]]> <script>?"
OPTIONS = ["Red", "Green", "Blue", "None of the above"]
ANSWER = "D"
"""),
    new_code_cell("""# question: q_six
PROMPT = "Which are even?"
OPTIONS = ["1", "2", "3", "4", "5", "6"]
ANSWER = "B, D, F"
"""),
    new_markdown_cell("What did you learn?"),
    new_markdown_cell(
        "### BEGIN SOLUTION\nThat Z is dear.\n### END SOLUTION",
        metadata={"nbgrader": {**PLAIN, "points": 3, "schema_version": 3}},
    ),
]


@pytest.fixture(scope="session")
def own_course(tmp_path_factory):
    """With a private lesson, a composed one, and keys that were changed. Only to be read."""
    course = new_course(tmp_path_factory.getbasetemp())
    path = course.notebook("source", "mine")
    path.parent.mkdir()
    nbformat.write(new_notebook(cells=MINE), path)
    with sharing(tmp_path_factory.getbasetemp()):
        assert release(course, "mine")
        at = "--course", course.root
        run("course", "compose", "hw", "q_three_a", "q_three_b", "--total", 10, *at)
        run("course", "accept", "hw", "q_three_a", "0.9", *at)
        run("course", "accept", "hw", "q_three_b", "0.7", "--only", *at)
        run("course", "accept", "mine", "q_placed", "B", *at)
    return course
