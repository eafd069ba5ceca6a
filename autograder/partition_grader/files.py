"""Change a course's files so that a killed run, or a second one, does no harm."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from partition_grader.errors import UserError
from partition_lab.engine.store import replacing

TIMESTAMP = "timestamp.txt"  # nbgrader's note of when work came in
SECRET = "submission_secret.txt"  # under which the exchange returns its feedback


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


@contextlib.contextmanager
def only_writer(folder: Path) -> Iterator[None]:
    # SQLite's lock works on every system, and ends with its process.
    with contextlib.closing(sqlite3.connect(folder / "lock", timeout=2)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise UserError(
                f"Another partition-lab command seems to be at work on this course ({error})."
            ) from None
        yield
