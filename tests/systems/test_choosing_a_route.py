"""The choice between native confinement and a container, with scripts in place of engines."""

import sys

import pytest
from traitlets.config import Config

from partition_grader.course.config import Course
from partition_grader.course.grades import route
from partition_grader.errors import UserError
from partition_grader.grading.pool import Job, Pool
from partition_grader.worker import Route
from partition_grader.worker.container import image

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

STOPPED = 'echo "Cannot connect to the daemon." >&2; exit 1'
RUNNING = """
case $1 in
pull) echo first >"$HOME/base"; echo pull >>"$HOME/did";;
build) : >"$HOME/${6##*:}"; echo build >>"$HOME/did";;
image) case $5 in localhost/*) [ -e "$HOME/${5##*:}" ] && echo id;;
       *) read id <"$HOME/base" && echo "$id";; esac;;
run) echo "no space left on device" >&2; echo "See 'docker run --help'." >&2; exit 125;;
esac
"""


@pytest.fixture
def choose(tmp_path, monkeypatch):
    """Choose as on a Mac that has only these engines."""
    monkeypatch.setattr(route, "confinement_problem", lambda: "this system is not Linux.")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))

    def choose(docker=None, podman=None, flag=False, **settings):
        for name, script in ("docker", docker), ("podman", podman):
            if script:
                (tmp_path / name).write_text(f"#!/bin/sh\n{script}")
                (tmp_path / name).chmod(0o755)
        return route.choose_route(Course(tmp_path, Config({"PartitionLab": settings})), flag)

    return choose


@pytest.mark.parametrize(
    "given, message",
    [
        ({}, "container, because this system is not Linux. Install Docker Desktop or Podman"),
        ({"docker": STOPPED}, r"docker is installed .*Cannot connect.* Start Docker Desktop"),
        ({"docker": RUNNING, "container_engine": "podman"}, "podman is not installed"),
        ({"docker": '[ "$1" = info ]'}, "Downloading the base image python:3.*failed"),
        ({"container": "yes"}, "container cannot be 'yes'. Write it as True"),
        ({"container_packages": "torch"}, r'Write it as \["pandas'),
        ({"container_package": ["torch"]}, "container_package is no setting"),
        ({"docker": RUNNING, "container_packages": ["a\n-e ."]}, "is not a package"),
    ],
)
def test_one_message_says_what_to_do(choose, given, message):
    with pytest.raises(UserError, match=message):
        choose(**given)


def test_an_engine_that_runs_is_preferred(choose, tmp_path):
    assert choose(docker=STOPPED, podman=RUNNING).engine == (str(tmp_path / "podman"),)


def test_a_container_is_used_only_where_needed_or_asked_for(choose, monkeypatch, tmp_path):
    assert choose(flag=True) == choose(unconfined=True) == Route(False, (tmp_path,))
    monkeypatch.setattr(route, "confinement_problem", lambda: None)
    assert choose(docker=RUNNING) == Route(True, (tmp_path,))
    assert choose(container=True).image.startswith("localhost/partition-lab:")


def test_the_image_is_built_again_only_after_a_change(choose, tmp_path, monkeypatch, capsys):
    first = choose(docker=RUNNING)
    assert "Building the image" in capsys.readouterr().err
    assert choose() == first and not capsys.readouterr().err
    more = choose(container_packages=["torch"])
    assert more.may_have("torch", first.image) and more.may_have("torch", "")
    assert not more.may_have("torch", more.image) and not first.may_have("pytest", first.image)
    (tmp_path / "base").write_text("second\n")
    newer_base = choose()
    (helper := tmp_path / "partition_lab").mkdir()
    monkeypatch.setattr(image, "HELPER", helper)
    assert len({one.image for one in (first, more, newer_base, choose())}) == 4
    assert (tmp_path / "did").read_text().split() == ["pull", *["build"] * 4]


def test_a_container_that_cannot_start_stops_the_run(choose, tmp_path):
    with (
        pytest.raises(UserError, match="Nothing can be graded.*no space left on device"),
        Pool(1, choose(docker=RUNNING)) as pool,
    ):
        pool.submit(Job("lesson", "ann", tmp_path, tmp_path))
        pool.take()
