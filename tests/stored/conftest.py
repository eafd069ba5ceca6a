from tests.course.conftest import _launcher, one_launcher  # noqa: F401
