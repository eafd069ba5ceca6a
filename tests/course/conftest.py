import contextlib
import shutil

import pytest

from partition_grader.course.config import Course
from partition_grader.course.grades import run
from partition_grader.course.release import proof
from partition_grader.worker import Launcher, confinement_problem
from tests.course import helpers, homework


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    return lambda: helpers.new_course(tmp_path_factory.getbasetemp())


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture(scope="module")
def _launcher(tmp_path_factory):
    with Launcher(not confinement_problem(), [tmp_path_factory.getbasetemp()]) as launcher:
        yield launcher


@pytest.fixture
def one_launcher(_launcher, monkeypatch):
    """Starting processes is most of what a small `grade` or release costs."""
    pool = homework.InProcess(_launcher)
    monkeypatch.setattr(run, "Pool", lambda *_: contextlib.nullcontext(pool))
    monkeypatch.setattr(proof, "own_launcher", lambda _: contextlib.nullcontext(_launcher))


@pytest.fixture(scope="session")
def _homework(tmp_path_factory):
    return homework.make_course(tmp_path_factory.mktemp("homework") / "ml101")


@pytest.fixture
def hw(_homework, one_launcher, tmp_path):
    """A course with the one small lesson of homework.py."""
    return Course.open(shutil.copytree(_homework.root, tmp_path / "ml101"))
