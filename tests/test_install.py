"""The product works when it is installed outside the checkout."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from partition_grader.lessons.catalog import CHECKOUT, find_lesson
from partition_grader.lessons.worked import worked_program


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_start_check_demo_and_course_init(origin, tmp_path):
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, CHECKOUT)
        [package] = tmp_path.glob("*.whl")
    elif (CHECKOUT / ".git").exists():
        package = f"git+{CHECKOUT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    venv.create(tmp_path / "env")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "env", "platbase": tmp_path / "env"})
    # It borrows the dependencies, but not our editable install: a .pth file's are not followed.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python, command = (Path(paths["scripts"], name) for name in ("python", "partition-lab"))
    install = ["install", "--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    run(python, "-m", "pip", *install, package)
    where = "import partition_grader.lessons.catalog as c; print(c.SOLUTIONS)"
    assert run(python, "-c", where, cwd=tmp_path).startswith(str(tmp_path))

    run(command, "start", "mine", "--no-launch", cwd=tmp_path)
    assert len(list(tmp_path.glob("mine/*.ipynb"))) == 11
    (tmp_path / "answers.py").write_text(worked_program(find_lesson("01")), encoding="utf-8")
    checked = json.loads(run(command, "check", "answers.py", "--json", cwd=tmp_path))
    assert {exercise["status"] for exercise in checked["exercises"]} == {"passed"}
    assert json.loads(run(command, "demo", "vocabulary", "--size", "2000", "--json", cwd=tmp_path))
    run(command, "course", "init", "course", "--lesson", "01", cwd=tmp_path)
    assert list(tmp_path.glob("course/release/01*/01*.ipynb"))
