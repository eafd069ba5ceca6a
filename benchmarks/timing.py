"""Time whole commands, each in a fresh process, as their user waits for them."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import psutil
import typer

OURS = (sys.executable, "-m", "partition_grader")
NBGRADER = (sys.executable, "-m", "nbgrader")

Lessons = Annotated[str, typer.Option(help="Separated by commas.")]
Students = Annotated[int, typer.Option(min=2, help="The size of the class.")]
Rounds = Annotated[int, typer.Option(min=1, help="Each time is the median of so many.")]
Sample = Annotated[int, typer.Option(min=2, help="Stock nbgrader gets only so many students.")]

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as when installed, no run compiles our source


def run(folder: Path, *command: str | Path) -> float:
    """The wall time of a command, which must succeed."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        code = subprocess.call(command, cwd=folder, stdout=log, stderr=log)
        seconds = time.perf_counter() - start
        if code:
            log.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{log.read().decode()[-3000:]}")
    return seconds


def show(what: str, times: Sequence[float], remark: str = "") -> None:
    spread = f"({min(times):.2f} to {max(times):.2f})" if len(times) > 1 else ""
    print(f"{what:44} {statistics.median(times):7.2f} s {spread:18} {remark}".rstrip(), flush=True)


class Stock:
    """Stock nbgrader takes one notebook at a time, so runs on one and on a few give its time."""

    def __init__(self, one: Sequence[float], few: Sequence[float], sample: int, size: int) -> None:
        each = (statistics.median(few) - statistics.median(one)) / (sample - 1)
        self.seconds = statistics.median(one) + (size - 1) * each
        self.strict_seconds = size * (min(few) - min(one)) / (sample - 1)
        show("stock nbgrader, 1 student", one)
        show(f"stock nbgrader, {sample} students", few)
        show(f"stock nbgrader, {size:,} students, worked out", [self.seconds])

    def ratios(self, times: Sequence[float]) -> str:
        """The strict one is against its fastest runs, with its start-up left out and ours not."""
        ours = statistics.median(times)
        return f"{self.seconds / ours:.1f}x, strictly {self.strict_seconds / ours:.1f}x"


@contextlib.contextmanager
def watching_memory() -> Iterator[list[float]]:
    """Collects the megabytes that all our child processes hold together.

    A reading takes processor time from them, so there is one every two seconds.
    """
    readings, ended = [0.0], threading.Event()

    def watch() -> None:
        while not ended.wait(2):
            readings.append(sum(map(_bytes, psutil.Process().children(recursive=True))) / 2**20)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield readings
    finally:
        ended.set()


def _bytes(process: psutil.Process) -> int:
    """On Linux, a page that several processes share counts once between them."""
    with contextlib.suppress(psutil.Error):
        return getattr(memory := process.memory_full_info(), "pss", memory.rss)
    return 0
