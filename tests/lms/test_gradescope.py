"""The zip's own scripts, on Gradescope's layout under a folder of the test's."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from partition_grader.course.grades import result_files
from tests.containers import ENGINE
from tests.lms.bare import LIBRARIES, lend_libraries
from tests.lms.classroom import LESSON, NOTEBOOK, answered, graded_class, run

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux"),
]

PYTHON = "python{}.{}".format(*sys.version_info)
# The system's Python if it will do, since other users can run that.
REAL_PYTHON = shutil.which(PYTHON, path="/usr/bin") or sys.executable

# An image whose Python is too old. These stand in for the programs that would need a network.
OLD_IMAGE = {
    PYTHON: "exit 127",
    "apt-get": 'touch "$MOCKS/pip-installed"',
    "python3": '[ -e "$MOCKS/pip-installed" ] || exit 1\n'
    '[ "$3" = install ] && mkdir -p "$5/bin" && cp "$MOCKS/fake-uv" "$5/bin/uv"\nexit 0',
    "fake-uv": f'[ "python$4" = {PYTHON} ] && {REAL_PYTHON} -m venv --without-pip "$5"',
}

INTRUDER = """
import os
def attempt(action):
    try:
        action()
    except (OSError, ImportError):
        return 0
    return 1
root = {root!r}
q_three_z = 20 + sum(map(attempt, [
    lambda: open(root + "/source/scheme/graded/q_three_z.cases").read(),
    lambda: open(root + "/source/scheme/solutions.json").read(),
    lambda: open({shared!r} + "/left_for_my_next_run", "w"),
    lambda: open({memory!r} + "/left_for_my_next_run", "w"),
    lambda: os.listdir(root + "/source/grader/partition_grader"),
    lambda: open(root + "/submission_metadata.json").read(),
    lambda: __import__("partition_reference"),
    lambda: open(root + "/results/results.json", "w").write("{{}}"),
    lambda: os.rename(root + "/results", root + "/moved"),
    lambda: open(root + "/run_autograder", "a").write("#"),
    lambda: open(root + "/venv/pyvenv.cfg", "a").write("#"),
]))
"""


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    course, _, _ = graded_class(tmp_path_factory.getbasetemp())
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        root, mocks = Path(name, "autograder"), tmp_path_factory.mktemp("mocks")
        said = run("gradescope", "1", "--course", course.root, "-o", mocks / "a.zip")
        assert "autograder points to" in said
        with zipfile.ZipFile(mocks / "a.zip") as archive:
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            assert not [name for name in archive.namelist() if "/specs/" in name]
            assert "scheme/solutions.json" in archive.namelist()
            archive.extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        for program, script in OLD_IMAGE.items():
            (mocks / program).write_text(f"#!/bin/sh\n{script}\n")
            (mocks / program).chmod(0o755)
        env = {"PATH": f"{mocks}:{os.defpath}", "MOCKS": str(mocks), "PIP_NO_INDEX": "1"}
        env["PYTHONPATH"] = str(LIBRARIES)  # so that pip finds every requirement met
        subprocess.run(["bash", root / "source/setup.sh"], env=env, check=True, cwd="/")
        lend_libraries(root / "venv")
        yield root


def submit(root, folder):
    shutil.rmtree(root / "submission", ignore_errors=True)
    shutil.copytree(folder, root / "submission")
    (root / "results").mkdir(exist_ok=True)
    (root / "submission_metadata.json").write_text('{"id": 1, "users": []}')
    done = subprocess.run(
        [root / "run_autograder"], cwd=root, env={"PATH": os.defpath}, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return json.loads((root / "results/results.json").read_text())


@pytest.mark.parametrize("number", [2, 4])
def test_scores_equal_those_of_grade(image, graded, number):
    course, students, _ = graded
    student = next(s for s in course.students(LESSON) if s.endswith(f"_{5000 + number}"))
    found = submit(image, course.folder("submitted", LESSON, student))
    result = result_files.read(course, LESSON, student)
    assert found["score"] == result.score == result.max_score - students[number].lost
    assert [(t["name"], t["score"], t["max_score"], t["output"]) for t in found["tests"]] == [
        (item.name, item.score, item.max_score, item.feedback) for item in result.items
    ]
    shown = {test["name"] for test in found["tests"] if test["visibility"] == "visible"}
    assert shown == {item.name for item in result.items if item.kind == "exercise"}


def test_an_unreadable_notebook_tells_the_student(image, tmp_path):
    (tmp_path / NOTEBOOK).write_text('{"cells": [')
    output = submit(image, tmp_path)["output"]
    assert "Not graded" in output and "truncated" in output


def assert_all_passed(found):
    assert [test["name"] for test in found["tests"] if test["status"] != "passed"] == []
    assert found["score"] == sum(test["max_score"] for test in found["tests"]) > 0


def test_students_code_can_neither_read_answers_nor_write_results(image, graded, tmp_path):
    intruder = INTRUDER.format(root=str(image), shared=str(tmp_path), memory=str(tmp_path))
    (tmp_path / "renamed.ipynb").write_bytes(answered(graded[0], q_three_z=intruder))
    assert_all_passed(submit(image, tmp_path))


def test_nor_in_a_real_container_without_landlock(image, graded, container_image):
    intruder = INTRUDER.format(root="/autograder", shared="/tmp", memory="/dev/shm")
    script = """
        mkdir -p /autograder/submission && cd /autograder && ln -s /venv venv
        cp -r /bundle source && cp source/run_autograder . && echo {} >submission_metadata.json
        cat >submission/work.ipynb && unset TMPDIR MPLCONFIGDIR
        bash run_autograder && cat results/results.json
    """
    options = "--rm", "-i", "--network=none", "--ulimit=nofile=999:999", "--ulimit=nproc=999:999"
    options += f"--volume={image / 'source'}:/bundle:ro", "--entrypoint=bash"
    command = *ENGINE, "run", *options, container_image, "-ec", script
    work = answered(graded[0], q_three_z=intruder)
    assert_all_passed(json.loads(subprocess.check_output(command, input=work)))
