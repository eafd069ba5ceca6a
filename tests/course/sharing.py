"""One launcher for all tests, since starting processes is most of what a small course costs.

A command that runs in a process of its own, or unconfined, still starts its own.
"""

import atexit
from contextlib import contextmanager, nullcontext
from functools import cache

import pytest

from partition_grader.course.grades import run
from partition_grader.course.release import proof
from partition_grader.grading.pool import Pool, grade_job
from partition_grader.grading.scheme import Scheme
from partition_grader.worker import Launcher, Route, confinement_problem

_own_launcher = Route.launcher


@cache
def shared_launcher(base):
    """It cannot read `base`, the run's temporary folder, which holds every course."""
    launcher = Launcher(not confinement_problem(), [base]).__enter__()
    atexit.register(launcher.__exit__)
    return launcher


class InProcess:
    """In the pool's place."""

    def __init__(self, base):
        self.base, self.jobs = base, []

    @property
    def waiting(self):
        return len(self.jobs)

    def submit(self, job):
        self.jobs.append(job)

    def take(self):
        jobs, self.jobs, scheme = self.jobs, [], cache(Scheme)
        return [grade_job(job, scheme(job.scheme), shared_launcher(self.base)) for job in jobs]


@contextmanager
def sharing(base):
    def shared(_):
        return nullcontext(shared_launcher(base))

    def launcher(route):
        return shared(route) if route.confined else _own_launcher(route)

    def pool(size, route):
        return nullcontext(InProcess(base)) if route.confined else Pool(size, route)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "Pool", pool)
        patch.setattr(Route, "launcher", launcher)
        patch.setattr(proof, "own_launcher", shared)
        yield


@pytest.fixture(scope="module", autouse=True)
def one_launcher(tmp_path_factory):
    with sharing(tmp_path_factory.getbasetemp()):
        yield
