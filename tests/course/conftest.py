import shutil

import pytest

from partition_grader.course.config import Course
from tests.course import helpers, homework
from tests.course.sharing import one_launcher, sharing  # noqa: F401


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    return lambda: helpers.new_course(tmp_path_factory.getbasetemp())


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture(scope="session")
def _homework(tmp_path_factory):
    with sharing(tmp_path_factory.getbasetemp()):
        return homework.make_course(tmp_path_factory.mktemp("homework") / "ml101")


@pytest.fixture
def hw(_homework, tmp_path):
    """A course with the one small lesson of homework.py."""
    return Course.open(shutil.copytree(_homework.root, tmp_path / "ml101"))
