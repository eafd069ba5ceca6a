"""Students' code, laid out for a similarity checker, and a real one that reads it."""

import ast
import re
import subprocess
import sys
from importlib.util import find_spec

import pytest

from partition_grader.errors import UserError
from tests.course.helpers import ONE, blank, cell, grade, hand_in, new_cell, new_course
from tests.lms.classroom import run
from tests.needs import need

HELPER = "def peak(x):\n    return np.max(x, axis=-1, keepdims=True)"
BODIES = {
    "ann": """shifted = np.asarray(x, dtype=float) - peak(x)
    rows = shifted.reshape(-1, shifted.shape[-1])
    out = np.zeros_like(rows)
    for i, row in enumerate(rows):
        weights = [np.exp(score) for score in row]
        out[i] = np.array(weights) / sum(weights)
    return out.reshape(shifted.shape)""",
    "bo": "e = np.exp(x - x.max(-1)[..., None])\n    return e / e.sum(-1)[..., None]",
    "cy": "from scipy import special\n    return special.softmax(x, axis=-1)",
    "di": "return np.exp(x - np.logaddexp.reduce(x, axis=-1, keepdims=True))",
}
BODIES["ed"] = "# my own work\n    " + BODIES["ann"].replace("row", "line").replace("out", "res")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = new_course(tmp_path_factory.getbasetemp())
    for student, body in BODIES.items():
        notebook = blank(course)
        answer = cell(notebook, "softmax")
        answer["source"] = (
            answer["source"].partition("# YOUR CODE HERE")[0] + f"x = log_scores\n    {body}"
        )
        notebook["cells"][3:3] = [new_cell(HELPER), new_cell("scribble = 1")]
        hand_in(course, student, notebook)
    hand_in(course, "flo", blank(course))
    grade(course)
    return course


def export(course, folder):
    return run("export", "code", "1", "--course", course.root, "-o", folder)


def test_a_file_for_each_student_with_what_was_judged(course, tmp_path):
    (gone := tmp_path / "submissions/gone").mkdir(parents=True)
    (gone / f"{ONE}.py").write_text("from an earlier export")
    assert "flo  No exercise was answered" in export(course, tmp_path)
    assert sorted(path.name for path in (tmp_path / "submissions").iterdir()) == sorted(BODIES)
    for student, body in BODIES.items():
        code = (tmp_path / "submissions" / student / f"{ONE}.py").read_text(encoding="utf-8")
        assert ast.parse(code) and body in code and "scribble" not in code
        assert code.count(HELPER) == ("peak" in body)
    base = (tmp_path / f"base/{ONE}.py").read_text(encoding="utf-8")
    assert ast.parse(base) and "def softmax" in base and "SOLUTION" not in base
    with pytest.raises(UserError, match="No code has been graded"):
        run("export", "code", "2", "--course", course.root)


@pytest.mark.slow
def test_copydetect_finds_the_planted_copy_and_no_other(course, tmp_path):
    need(find_spec("copydetect"), "copydetect")
    export(course, tmp_path)
    command = ["-t", "submissions", "-b", "base", "-e", "py", "-a", "-O", "report.html"]
    subprocess.run([sys.executable, "-m", "copydetect", *command], cwd=tmp_path, check=True)
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert sorted(re.findall(r"file: <i>submissions.(\w+)", report)) == ["ann", "ed"]
