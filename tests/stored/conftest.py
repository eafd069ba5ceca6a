from tests.course.sharing import one_launcher  # noqa: F401
