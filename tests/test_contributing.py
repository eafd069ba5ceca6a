"""The contributor's guide, followed in a copy of the checkout."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from partition_grader.lessons.catalog import CHECKOUT

PACKAGES = ("autograder", "reference", "exercises")


@pytest.mark.slow
def test_an_exercise_takes_two_edits_and_one_command(tmp_path):
    for folder in (*PACKAGES, "solutions"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder)
    guide = (CHECKOUT / "docs" / "contributing.md").read_text(encoding="utf-8")
    for path, code in re.findall(r"`(\S+\.py)`:\n\n```python\n(.*?)```", guide, re.DOTALL):
        with (tmp_path / path).open("a", encoding="utf-8") as file:
            file.write("\n\n" + code)
    [command] = re.findall(r"```sh\npartition-lab (.*)\n```", guide)
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(str(tmp_path / p) for p in PACKAGES)}

    result = subprocess.run(
        [sys.executable, "-m", "partition_grader", *command.split()],
        cwd=tmp_path,
        env=env,
        capture_output=True,
        encoding="utf-8",
    )

    assert result.returncode == 0, result.stdout + result.stderr
    assert "✓ log_softmax" in result.stdout
    assert "def log_softmax" in next(tmp_path.glob("exercises/01*")).read_text(encoding="utf-8")
