"""The product works when it is installed outside the checkout."""

import json
import re
import shutil
import socket
import sys
import sysconfig
import time
import venv
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

import psutil
import pytest

from partition_grader.lessons.catalog import CHECKOUT, find_lesson, lessons
from partition_grader.lessons.worked import worked_program
from partition_grader.worker.container.image import context
from tests.needs import need
from tests.systems.environments import ENV, run

pytestmark = pytest.mark.slow

IN_THE_IMAGE = """
from partition_grader.worker.container.image import context
print(*sorted(context("base", [])))
"""


def test_a_wheel_has_all_that_the_commands_need(tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, CHECKOUT)
    venv.create(tmp_path / "env")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "env", "platbase": tmp_path / "env"})
    # It borrows the dependencies, but not our editable install: a .pth file's are not followed.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python, command = (Path(paths["scripts"], name) for name in ("python", "partition-lab"))
    install = ["install", "--no-deps", "--ignore-installed", "--no-compile"]
    run(python, "-m", "pip", *install, *tmp_path.glob("*.whl"))
    where = "import partition_grader.lessons.catalog as c; print(c.SOLUTIONS)"
    assert run(python, "-c", where, cwd=tmp_path).startswith(str(tmp_path))

    run(command, "start", "mine", "--no-launch", cwd=tmp_path)
    assert len(list(tmp_path.glob("mine/*.ipynb"))) == len(lessons()) + 1
    (tmp_path / "answers.py").write_text(worked_program(find_lesson("01")), encoding="utf-8")
    checked = json.loads(run(command, "check", "answers.py", "--json", cwd=tmp_path))
    assert {exercise["status"] for exercise in checked["exercises"]} == {"passed"}
    assert json.loads(run(command, "demo", "vocabulary", "--size", "2000", "--json", cwd=tmp_path))
    run(command, "course", "init", "course", "--lesson", "01", cwd=tmp_path)
    assert list(tmp_path.glob("course/release/01*/01*.ipynb"))
    assert run(python, "-c", IN_THE_IMAGE, cwd=tmp_path).split() == sorted(context("base", []))


def fetch(address, server):
    deadline = time.monotonic() + 180
    while True:
        try:
            with urlopen(address) as answer:
                return json.load(answer)
        except URLError:
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.5)


def test_the_readmes_start_command_opens_jupyterlab_in_a_clone(tmp_path):
    need((CHECKOUT / ".git").exists(), "a git checkout")
    run("git", "clone", CHECKOUT, clone := tmp_path / "a clone")
    readme = (CHECKOUT / "README.md").read_text(encoding="utf-8")
    program, *arguments = re.search(r"^uvx .*start", readme, re.MULTILINE)[0].split()
    command = [shutil.which(program, path=sysconfig.get_path("scripts")), *arguments]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "jupyter_lab_config.py").write_text("c.LabApp.open_browser = False")
    env = ENV | {"JUPYTER_CONFIG_DIR": str(tmp_path), "UV_PYTHON": sys.executable}
    env |= {"JUPYTER_PORT": str(port), "JUPYTER_TOKEN": "test"}
    run(*command, "--no-launch", cwd=clone, env=env)

    with psutil.Popen(command, cwd=clone, env=env) as server:
        try:
            listing = fetch(f"http://127.0.0.1:{port}/api/contents?token=test", server)
        finally:
            for process in *server.children(recursive=True), server:
                process.kill()
    names = {file["name"] for file in listing["content"]}
    assert names >= {f"{lesson.name}.ipynb" for lesson in lessons()}

    # After `git pull`, it runs the new version and not the one in uv's cache.
    (clone / "exercises/partition_lab/pulled.py").touch()
    run("git", "add", ".", cwd=clone)
    run("git", "-c", "user.name=a", "-c", "user.email=a@a", "commit", "-m", "More", cwd=clone)
    run(*command, "--no-launch", cwd=clone, env=env)
    assert (clone / "my-lessons/partition_lab/pulled.py").exists()
