import pytest

from tests.course import helpers


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    return lambda: helpers.new_course(tmp_path_factory.getbasetemp())


@pytest.fixture
def course(new_course):
    return new_course()
