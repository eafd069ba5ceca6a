"""What earlier releases stored still opens. Add a zip for each new format, and never edit one.

Each holds a graded course and a learner's folder, less their copies of the helper.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.running import partition_lab


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def stored(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def test_a_course_keeps_its_scores_and_regrades_to_the_same(stored):
    for command in (["course", "init", ".", "--lessons", "01,02"], ["grade", "02", "--force"]):
        for step in (command, ["export", "csv", "02", "-o", "now.csv"]):
            result = partition_lab(*step, cwd=stored / "course")
            assert result.returncode == 0, result.stderr
        now = stored / "course" / "now.csv"
        assert now.read_bytes() == (stored / "expected.csv").read_bytes()
        now.unlink()


def test_a_learners_folder_keeps_its_answers(stored):
    assert partition_lab("start", stored / "learner", "--no-launch").returncode == 0
    [notebook] = stored.glob("learner/01*")
    found = json.loads(partition_lab("check", notebook, "--json").stdout)["exercises"]
    statuses = {exercise["name"]: exercise["status"] for exercise in found}
    assert (statuses["normalize"], statuses["softmax"]) == ("passed", "failed")
