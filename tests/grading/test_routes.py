"""Follow-through and `explain` in real courses, on each route that grades."""

import json
import shutil
import zipfile

import pytest
from typer.testing import CliRunner

from partition_grader.cli.app import build_app
from partition_grader.course.config import Course
from partition_grader.course.release import releasing
from partition_grader.errors import UserError
from partition_grader.gradescope import run as gradescope
from partition_grader.lessons.catalog import CHECKOUT
from partition_lab.engine.cases import Suite
from tests.course import helpers
from tests.course.helpers import TWO, blank, cell, contents, grade, hand_in, scores, solved
from tests.course.sharing import one_launcher  # noqa: F401
from tests.course.test_file_specs import write

WRONG = "def log_partition(x):\n    return np.max(x, axis=-1)"
SCORES = "def word_log_scores(contexts, embeddings, biases):\n    return contexts @ embeddings.T"


@pytest.fixture
def course(tmp_path_factory):
    return helpers.new_course(tmp_path_factory.getbasetemp())


def run(*args):
    return CliRunner().invoke(build_app(), list(map(str, args)), catch_exceptions=False).stdout


def test_explain_shows_the_graded_case_and_the_key_and_records_nothing(course):
    hand_in(course, "ada", solved(course, "ada", log_partition=WRONG, q_three_z="q_three_z = 7"))
    before = contents(course.root)
    told = run("explain", "01", "ada", "--course", course.root)
    assert "✗ log_partition" in told and "softmax" not in told and "practice" not in told
    assert "Reply: 7\n  Key:   20" in told and "return np.max(x, axis=-1)" in told
    suite = helpers.key(course, "log_partition")
    assert isinstance(suite, Suite) and contents(course.root) == before
    firsts = [f"log_scores = [{case.args[0].flat[0] + 0.0:.6g}" for case in suite.cases]
    assert any(text in told for text in firsts)
    assert "right given" in run("explain", "01", "ada", "softmax", "--course", course.root)
    for args, guess in (["adda"], "ada"), (["ada", "sofmax"], "softmax"):
        with pytest.raises(UserError, match=f'Did you mean "{guess}"'):
            run("explain", "01", *args, "--course", course.root)


@pytest.mark.slow
def test_a_course_of_the_first_release_that_was_never_released_again(tmp_path):
    shutil.unpack_archive(CHECKOUT / "tests" / "stored" / "format-1.zip", tmp_path)
    course = Course.open(tmp_path / "course")
    for student in "ada_101", "bo_102":
        shutil.rmtree(course.root / "submitted" / student)
    # The stock kernel finds this beside the notebook: it lacks all that today's grader needs.
    old = course.folder("source", TWO) / "partition_lab"
    old.mkdir()
    (old / "__init__.py").write_text("ask = check = nudge = solution = lambda *_: None")
    work = solved(course, "cy", TWO, word_log_scores=SCORES)
    hand_in(course, "cy", work, TWO)
    plugged, stock = (Course.open(shutil.copytree(course.root, tmp_path / x)) for x in "ab")
    (stock.root / "nbgrader_config.py").write_text(
        f"c.CourseDirectory.course_id = {course.course_id!r}"
    )

    grade(course, TWO)
    for other in plugged, stock:
        helpers.nbgrader(other.root, "autograde", TWO, "--student", "cy")
    full = {k: v for k, v in helpers.full_marks(course, TWO).items() if k.startswith("test_")}
    for one in course, plugged, stock:
        found = scores(one, TWO)["cy"]
        assert [name for name in full if found[name] < full[name]] == ["test_word_log_scores"]


def private(name, body):
    return (
        f'# exercise: {name}\ndef {name}(x):\n    """Returns y: (n,)."""\n'
        f"    ### BEGIN SOLUTION\n    return {body}\n    ### END SOLUTION\n\n"
        "### BEGIN CASES\ndef case(rng):\n    return (rng.normal(size=4),)\n### END CASES"
    )


@pytest.mark.slow
def test_private_exercises_in_a_course_and_on_gradescope(course, tmp_path):
    given = "import numpy as np\n\ndef scaled(x):\n    return 2 * x"
    write(
        course,
        "hw",
        [given, private("first", "scaled(x) + 0.731"), private("second", "first(x) ** 2")],
    )
    assert releasing.release(course, "hw")
    work = blank(course, "hw")
    cell(work, "first")["source"] = "def first(x):\n    return -x"
    cell(work, "second")["source"] = "def second(x):\n    return first(x) * first(x)"
    handed_in = hand_in(course, "ada", work, "hw")
    grade(course, "hw")
    full = helpers.full_marks(course, "hw")
    assert scores(course, "hw")["ada"] == full | {"test_first": 0}
    assert b"0.731" not in course.notebook("autograded", "hw", "ada").read_bytes()

    run("gradescope", "hw", "--course", course.root, "-o", tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        bundle.extractall(tmp_path / "source")
    shutil.copytree(handed_in.parent, tmp_path / "submission")
    gradescope.main(tmp_path)
    results = (tmp_path / "results" / "results.json").read_text()
    assert json.loads(results)["score"] == full["test_second"]
    assert "right given a correct `first`" in results and "0.731" not in results
