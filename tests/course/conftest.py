import shutil

import pytest

from partition_grader.course.layout import Course
from tests.running import partition_lab


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Makes copies of one fresh course with lessons 01 and 02."""
    template = tmp_path_factory.mktemp("template") / "ml101"
    made = partition_lab("course", "init", template, "--lessons", "1,02")
    assert made.returncode == 0, made.stderr
    return lambda: Course.open(shutil.copytree(template, tmp_path_factory.mktemp("copy") / "ml101"))


@pytest.fixture
def course(new_course):
    return new_course()
