"""Processes in which to draw cases, while a command gets on with its other work."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module

from threadpoolctl import threadpool_limits

_MOST = 8


@contextmanager
def drawing_processes(count: int) -> Iterator[Executor]:
    """They may be forked at the first job, so submit that before starting a thread or a worker."""
    import_module("partition_grader.cases.examples")  # a fork would leave its own cache behind
    start = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(min(count, _MOST), start, _settle)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _settle() -> None:
    import_module("numpy")
    threadpool_limits(1)  # on arrays this small, BLAS's other threads would only spin
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the command to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
