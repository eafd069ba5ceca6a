"""Grade submissions in several processes, none of which imports nbgrader or Hypothesis.

A process that dies costs only the submission that it held, and none outlives the command.
"""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from dataclasses import dataclass
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Self

from partition_grader.errors import UserError
from partition_grader.grading.marked_copy import marked_copy
from partition_grader.grading.results import Result
from partition_grader.grading.scheme import Scheme
from partition_grader.grading.submission import grade_folder, our_fault
from partition_grader.worker import Launcher, Route

_BATCH, _BATCH_SECONDS = 50, 0.5
# Each process has a core at most, and reuses freed arrays, which is quicker than fresh pages.
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
}


@dataclass(frozen=True)
class Job:
    lesson: str
    student: str
    folder: Path
    scheme: Path


@dataclass(frozen=True)
class Graded:
    job: Job
    result: Result
    marked: str  # the notebook for autograded/


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grade_job(job: Job, scheme: Scheme, launcher: Launcher) -> Graded:
    result, work = grade_folder(job.folder, scheme, launcher)
    if result.missing and launcher.package_advice:
        result.attention.append(launcher.package_advice)
        result.image = launcher.image
    return Graded(job, result, marked_copy(work.notebook if work else None, scheme, result))


class Pool:
    def __init__(self, size: int, route: Route) -> None:
        self._size, self._route = size, route
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._done: SimpleQueue[Graded | UserError] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._processes: list[Any] = []
        self._closing = False
        self.waiting = 0

    def __enter__(self) -> Self:
        for name, value in _ENVIRONMENT.items():
            os.environ.setdefault(name, value)
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        for _feeder in self._threads:
            self._jobs.put(None)
        for process in self._processes if self.waiting else ():
            process.terminate()
        for thread in self._threads:
            thread.join()

    def submit(self, job: Job) -> None:
        self._jobs.put(job)
        self.waiting += 1
        if len(self._threads) < self._size:
            self._threads.append(threading.Thread(target=self._feed, daemon=True))
            self._threads[-1].start()

    def take(self) -> list[Graded]:
        """At least one result, and those that follow it closely: a commit for each is slow."""
        graded, deadline = list[Graded](), 0.0
        with contextlib.suppress(Empty):
            while self.waiting and len(graded) < _BATCH:
                patience = max(deadline - time.monotonic(), 0) if graded else None
                one = self._done.get(timeout=patience)
                if isinstance(one, UserError):
                    raise one
                graded.append(one)
                self.waiting -= 1
                deadline = deadline or time.monotonic() + _BATCH_SECONDS
        return graded

    def _feed(self) -> None:
        """Keep one process busy, and start another if it dies."""
        while (job := self._jobs.get()) and not self._closing:
            try:
                with self._process() as pipe:
                    while job and not self._closing:
                        pipe.send(job)
                        self._done.put(pipe.recv())
                        job = self._jobs.get()
                return
            except Exception as error:
                if job:
                    self._done.put(_lost(job, f"Its process ended ({type(error).__name__})."))

    @contextlib.contextmanager
    def _process(self) -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._route), daemon=True)
        with theirs:
            process.start()
        self._processes.append(process)
        try:
            with ours:
                yield ours
        finally:
            process.join()


_scheme = cache(Scheme)


def _lost(job: Job, detail: str) -> Graded:
    scheme = Scheme(job.scheme)
    result = our_fault(scheme, detail)
    return Graded(job, result, marked_copy(None, scheme, result))


def _serve(pipe: Connection, route: Route) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the command to handle
    signal.signal(signal.SIGTERM, _leave)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError), contextlib.ExitStack() as stack:
        try:
            launcher = stack.enter_context(route.launcher())
        except UserError as error:  # it is the same for every job, so the command should stop
            while pipe.recv():
                pipe.send(error)
        gc.freeze()  # or each full collection would go through all that was imported
        gc.set_threshold(20_000)
        while True:
            job = pipe.recv()
            pipe.send(grade_job(job, _scheme(job.scheme), launcher))


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # or a second signal would cut the tidying short
    sys.exit()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
