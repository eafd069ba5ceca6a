import pytest

from tests.course.helpers import new_course
from tests.course.sharing import one_launcher  # noqa: F401
from tests.lms import classroom


@pytest.fixture
def course(tmp_path_factory):
    """The copies of the helper are most of its files, and only a handout needs them."""
    return new_course(tmp_path_factory.getbasetemp(), without=["partition_lab"])


@pytest.fixture
def graded(tmp_path_factory):
    return classroom.graded_class(tmp_path_factory.getbasetemp())


@pytest.fixture
def collect(course, tmp_path):
    def collect(files, *options, lesson=classroom.LESSON):
        download = classroom.zipped(files, tmp_path / "d.zip") if isinstance(files, dict) else files
        return classroom.run("collect", lesson, download, "--course", course.root, *options)

    return collect
