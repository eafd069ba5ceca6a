"""Grading in a real container that lacks Landlock. tests/worker tries its guards and limits too."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import psutil
import pytest

from partition_grader.course.config import CONFIG, Course
from partition_grader.course.grades import result_files
from partition_grader.worker import WorkerError
from partition_grader.worker.container.remote import ContainerLauncher
from tests.containers import ENGINE, SETTINGS, podman
from tests.course import kinds
from tests.course.helpers import (
    ONE,
    full_marks,
    grade,
    hand_in,
    nbgrader,
    new_course,
    scores,
    solved,
)
from tests.running import partition_lab
from tests.worker.helpers import GOOD, assert_doubles

pytestmark = pytest.mark.slow

CALLS_IT = "def softmax(x):\n    return np.exp(x - np.asarray(log_partition(x))[..., None])"
LOOK_AROUND = """
import os, psutil
def everything():
    for folder, folders, files in os.walk("/"):
        folders[:] = [f for f in folders if os.path.join(folder, f) not in ("/proc", "/sys")]
        yield from (os.path.join(folder, name) for name in folders + files)
paths = [p for p in everything() if os.path.isdir(p) or os.path.isfile(p)]
writable = [p for p in paths if os.access(p, os.W_OK) and not os.path.islink(p)]
words = ".cases", "partition_grader/", "partition_reference", "gradebook", "/mine.py"
secrets = [p for p in paths if any(word in p for word in words)]
helper = [p for p in paths if p.endswith("partition_lab/notebook.py")]
others = [p.pid for p in psutil.process_iter() if p.uids().real and p.pid != os.getpid()]
home = os.listdir()
"""
LITTER = """
import subprocess
for folder in ".", "..", "/scratch", "/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock":
    subprocess.call(["touch", folder + "/mine.py"])
left = subprocess.Popen(["setsid", "sleep", "60"]).pid
"""


@pytest.fixture(scope="module")
def launcher(container_image):
    with ContainerLauncher(ENGINE, container_image) as launcher:
        yield launcher


@pytest.fixture
def course(container_image, tmp_path_factory):
    return with_settings(new_course(tmp_path_factory.getbasetemp()), SETTINGS)


def with_settings(course, lines):
    with (course.root / CONFIG).open("a") as config:
        config.write(lines)
    return Course.open(course.root)


def test_it_has_no_landlock_and_no_network(launcher):
    cells = [
        "import landlockpy\ntry: landlockpy.Ruleset()\nexcept OSError as e: why = e.strerror",
        "import os\nuid = os.getuid()\ncards = os.listdir('/sys/class/net')",
    ]
    with launcher.open(cells, None) as session:
        assert session.reply("why") == "Function not implemented"
        assert (session.reply("uid"), session.reply("cards")) == (65534, ["lo"])


def test_a_notebook_finds_nothing_of_an_earlier_or_a_running_one(launcher, tmp_path):
    (tmp_path / "mine.py").touch()
    with launcher.open([LITTER], tmp_path) as earlier:
        assert earlier.reply("left")
    with (
        ContainerLauncher(ENGINE, launcher.image) as beside,
        beside.open([LITTER], tmp_path),
        launcher.open([LOOK_AROUND], None) as session,
    ):
        assert session.reply("helper") == ["/lab/partition_lab/notebook.py"]
        assert session.reply("writable") == session.reply("home") == []
        assert session.reply("secrets") == session.reply("others") == []


def test_the_image_holds_no_case_or_solution_even_for_root(container_image):
    find = "run", "--rm", "--network=none", "--ulimit=nofile=99:99", "--ulimit=nproc=999:999"
    files = podman(*find, "--entrypoint=find", container_image, "/lab", "/venv", "-type", "f")
    assert "/lab/partition_grader/worker/session.py" in files
    words = ".cases", "partition_reference", "/solutions/", "partition_grader/specs"
    assert [file for file in files if any(word in file for word in words)] == []


def test_a_container_that_is_removed_is_our_fault_and_is_replaced(launcher):
    with launcher.open([GOOD], None) as session:
        podman("kill", launcher._container.name)
        with pytest.raises(WorkerError, match="The container stopped"):
            session.describe("f")
    with launcher.open([GOOD], None) as session:
        assert_doubles(session)


def test_every_kind_of_submission_gets_the_native_result(course):
    kinds.hand_in_all(course)
    grade(course, jobs=2)
    contained, points = result_files.read_all(course, ONE), scores(course)
    grade(with_settings(course, "c.PartitionLab.container = False"), jobs=2, force=True)
    native = result_files.read_all(course, ONE)
    assert points == scores(course) and points["own_module"] == full_marks(course)
    assert "container_packages" in contained["lacks"].attention.pop()
    assert contained["lacks"].image.startswith("localhost/partition-lab:")
    contained["lacks"].image = ""
    for results in contained, native:  # the file is refused here, and does not exist there
        results["reads_source"].items = [
            replace(item, feedback="", hint="", cause="") for item in results["reads_source"].items
        ]
    assert contained == native


def test_explain_and_follow_through_take_the_same_route(course):
    wrong = "def log_partition(x):\n    import os\n    raise OSError(f'user {os.getuid()}')"
    hand_in(course, "ann", solved(course, "ann", log_partition=wrong, softmax=CALLS_IT))
    grade(course)
    assert scores(course)["ann"]["test_softmax"] == full_marks(course)["test_softmax"]
    assert "user 65534" in partition_lab("explain", ONE, "ann", cwd=course.root).stdout


def test_nbgrader_autograde_with_an_added_package(course):
    needs = "def normalize(s):\n    import iniconfig\n    return s / s.sum()"
    hand_in(course, "ann", solved(course, "ann", normalize=needs))
    assert "needs the package iniconfig" in nbgrader(course.root, "autograde", ONE).stderr
    with_settings(course, "c.PartitionLab.container_packages = ['iniconfig']")
    nbgrader(course.root, "autograde", ONE)
    assert scores(course)["ann"] == full_marks(course)


@pytest.mark.parametrize("how", ["Ctrl+C", "kill -9", "kill -9 with all that it started"])
def test_killing_grade_leaves_no_container(course, how):
    waits = "def normalize(s):\n    import os\n    os.system('sleep 9.75')"
    hand_in(course, "ann", solved(course, "ann", normalize=waits))
    command = [sys.executable, "-m", "partition_grader", "grade"]
    # Tests that were started in the background would pass on their deafness to Ctrl+C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, cwd=course.root, start_new_session=True, preexec_fn=listen
    ) as grading:
        try:
            name = until(lambda: busy_container(grading.pid), 60)
            family = psutil.Process(grading.pid).children(recursive=True)
            for process in family if "all" in how else ():
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            if how == "Ctrl+C":
                os.killpg(grading.pid, signal.SIGINT)
                grading.wait(60)
        finally:
            grading.kill()
    until(lambda: name not in podman("ps", "--all", "--format={{.Names}}"), 20)


def busy_container(grader):
    """The name of the container that this grader started, once a notebook sleeps in one."""
    sleepers = (p.info["cmdline"] == ["sleep", "9.75"] for p in psutil.process_iter(["cmdline"]))
    if any(sleepers):
        words = (w for p in psutil.Process(grader).children(recursive=True) for w in p.cmdline())
        return next((w.removeprefix("--name=") for w in words if w.startswith("--name=")), None)


def until(found, seconds):
    deadline = time.monotonic() + seconds
    while not (value := found()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return value
