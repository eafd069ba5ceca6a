import pytest

from tests.course.sharing import one_launcher  # noqa: F401
from tests.pages.marked_class import small_class


@pytest.fixture
def course(tmp_path_factory):
    return small_class(tmp_path_factory.getbasetemp())
