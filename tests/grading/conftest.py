import logging
from functools import cache

import pytest

from partition_grader.grading.submission import grade_notebook
from partition_grader.lessons.catalog import find_lesson
from partition_grader.worker import Launcher, confinement_problem
from partition_grader.worker.channel import Channel
from tests.grading.schemes import make_scheme, solved


@pytest.fixture(scope="package")
def schemes(tmp_path_factory):
    return cache(lambda name: make_scheme(find_lesson(name), tmp_path_factory.mktemp("scheme")))


@pytest.fixture(scope="package")
def launcher():
    with Launcher(confined=not confinement_problem()) as launcher:
        yield launcher


@pytest.fixture(scope="package")
def graded(schemes, launcher):
    """The result for a solved lesson, with some cells changed and some added."""

    def grade(lesson, *later, folder=None, **sources):
        scheme = schemes(lesson)
        return grade_notebook(solved(scheme, *later, **sources), scheme, launcher, folder)

    return grade


@pytest.fixture
def workers(monkeypatch):
    """Gains an entry for each worker that is started."""
    start, started = Channel.start, []
    monkeypatch.setattr(Channel, "start", lambda self: started.append(start(self)))
    return started


@pytest.fixture(autouse=True)
def no_feedback_fails(caplog):
    """The product goes on without a hint that raises. A test does not."""
    caplog.set_level(logging.INFO, "partition_lab")
    yield
    assert [record.exc_info for record in caplog.get_records("call") if record.exc_info] == []
