"""Own the warm process and the scratch folder, and open one notebook at a time in them."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Self

import partition_lab

from . import inside, scratch
from .ahead import Ahead, foresee
from .channel import Channel
from .hosts import ForkHost, Host, SpawnHost, WorkerError
from .inside import wire
from .inside.confine import confinement_problem
from .inside.folders import empty
from .limits import Limits
from .session import Session

CAN_FORK = sys.platform == "linux"


class Launcher:
    """Starts warming up on entry, so enter it before other slow work.

    `hidden` folders are unreadable to a confined worker, wherever they lie. `user` lets root run
    workers under another account, which confines them by file modes where Landlock is missing.
    """

    package_advice = ""  # for the instructor, if installing a missing package here would not help
    image = ""  # the container's, if notebooks run in one

    def __init__(
        self,
        confined: bool,
        hidden: Sequence[Path] = (),
        limits: Limits = Limits(),  # noqa: B008 (it is frozen)
        user: str | None = None,
    ) -> None:
        self.confined, self.limits, self.user = confined, limits, user
        self.hidden = [Path(folder).resolve() for folder in hidden]
        self._host: Host | None = None
        self._busy = False

    def __enter__(self) -> Self:
        if self.user and not (sys.platform == "linux" and os.geteuid() == 0):
            raise WorkerError("Only root, on Linux, can run notebooks as another user.")
        if self.confined and not self.user and (problem := confinement_problem()):
            raise WorkerError(f"Notebooks cannot be confined here: {problem}")
        try:
            with contextlib.ExitStack() as stack:
                made = tempfile.TemporaryDirectory(
                    prefix="partition-lab-", ignore_cleanup_errors=True
                )
                root = Path(stack.enter_context(made)).resolve()
                self._scratch = root / "scratch"
                self._scratch.mkdir(0o700)
                wire.reset_progress(root / "progress")  # a spawned worker opens it at once
                if self.user:
                    root.chmod(0o711)
                    scratch.hand_over(self._scratch, self.user)
                host = ForkHost if CAN_FORK or self.confined or self.user else SpawnHost
                self._host = host(root, self._settings(root))
                stack.callback(self._host.close)
                self._stack = stack.pop_all()
        except (OSError, LookupError) as error:
            raise WorkerError(f"A worker could not be started: {error}") from error
        return self

    def __exit__(self, *_: object) -> None:
        self._host = None
        self._stack.close()

    @contextlib.contextmanager
    def open(
        self,
        cells: Sequence[str],
        folder: Path | None,
        worked: Mapping[str, str] | None = None,
        setup: str = "",
    ) -> Iterator[Session]:
        """Run the cells of a notebook that lay in `folder`.

        `setup` is its lesson's first cell, which is compiled once for a whole class.
        """
        if self._host is None or self._busy:
            raise WorkerError("A launcher must be entered, and runs one session at a time.")
        notebook = {
            "cells": list(cells),
            "is_first": True,
            "worked": list((worked or {}).items()),
            "folder": None if self.confined or folder is None else str(Path(folder).resolve()),
        }

        def lay_out() -> Ahead:
            self._lay_out(folder)
            return foresee(setup, cells, self._scratch)

        session = Session(Channel(self._host, self.limits, lay_out), self.limits, notebook)
        self._busy = True
        try:
            session.load()
            yield session
        finally:
            self._busy = False
            session.close()

    def _lay_out(self, folder: Path | None) -> None:
        if not empty(self._scratch) and (self.confined or self.user):
            raise WorkerError("The scratch folder could not be emptied.")
        if folder is not None:
            scratch.copy_side_files(Path(folder), self._scratch, self.hidden, self.limits)
        if self.user:
            scratch.hand_over(self._scratch, self.user)

    def _settings(self, root: Path) -> dict[str, object]:
        listed = os.environ.get("PYTHONPATH", "").split(os.pathsep)
        return {
            "package": inside.__file__,
            "path": [os.path.abspath(entry) for entry in listed if entry],
            "last_path": [str(Path(partition_lab.__file__).parents[1])],
            "grader": os.getpid(),
            "scratch": str(self._scratch),
            "progress": str(root / "progress"),
            "confined": self.confined,
            "hidden": list(map(str, self.hidden)),
            "user": self.user,
            "limits": asdict(self.limits),
        }
