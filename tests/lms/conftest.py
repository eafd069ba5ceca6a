import pytest

from tests.course.helpers import new_course
from tests.lms import classroom


@pytest.fixture
def course(tmp_path_factory):
    return new_course(tmp_path_factory.getbasetemp())


@pytest.fixture
def graded(tmp_path_factory):
    return classroom.graded_class(tmp_path_factory.getbasetemp())
