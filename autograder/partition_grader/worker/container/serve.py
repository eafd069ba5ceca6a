"""The container's first process. It is root, and runs one notebook at a time as another user.

File modes and a seccomp filter confine that user, so Landlock may be missing.
"""

import base64
import contextlib
import os
import select
import sys
import tempfile
import threading
from io import FileIO
from pathlib import Path
from typing import Any

import psutil

from partition_lab.engine.codec import decode

from ..hosts import WorkerError
from ..inside import wire
from ..inside.confine import seccomp_problem
from ..launcher import Launcher
from ..limits import Limits

USER = "nobody"


class Server:
    def __init__(self) -> None:
        self._opened = contextlib.ExitStack()

    def answer(self, method: str, arguments: list[Any], named: dict[str, Any]) -> Any:
        owner = self if method in ("start", "open", "close") else self._session
        return getattr(owner, method)(*arguments, **named)

    def start(self, limits: dict[str, Any]) -> None:
        if problem := seccomp_problem():
            raise WorkerError(f"Students' code cannot be confined in the container: {problem}")
        _close_shared_folders()
        self._launcher = Launcher(True, limits=Limits(**limits), user=USER).__enter__()
        self.open([], {})  # whatever keeps workers from starting shows now, once
        self.close()

    def open(self, cells: list[str], files: dict[str, str], *more: Any, **named: Any) -> None:
        folder = Path(self._opened.enter_context(tempfile.TemporaryDirectory()))
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(base64.b64decode(data))
        opening = self._launcher.open(cells, folder, *more, **named)
        self._session = self._opened.enter_context(opening)

    def close(self) -> None:
        self._opened.close()


def main() -> None:
    replies, server = FileIO(os.dup(1), "w"), Server()
    os.dup2(2, 1)  # so that nothing printed passes for a reply
    threading.Thread(target=_end_with_input, daemon=True).start()
    for line in sys.stdin.buffer:
        try:
            reply = False, server.answer(*decode(base64.b64decode(line)))
        except Exception as error:
            reply = True, str(error) if isinstance(error, WorkerError) else repr(error)
        wire.send(replies.write, reply)
    os._exit(0)


def _close_shared_folders() -> None:
    """Engines mount folders that all can write in, where a notebook could leave things behind."""
    for mount in psutil.disk_partitions(all=True):
        folder = Path(mount.mountpoint)
        kernels = any(map(folder.is_relative_to, ["/proc", "/sys", "/dev/pts"]))
        if "rw" in mount.opts.split(",") and folder.is_dir() and not kernels:
            folder.chmod(0o711 if str(folder) in ("/dev", tempfile.gettempdir()) else 0o700)


def _end_with_input() -> None:
    """Even in the middle of a notebook. The container ends with this process."""
    hang_up = select.poll()
    hang_up.register(0, select.POLLRDHUP)
    hang_up.poll()
    os._exit(0)


if __name__ == "__main__":
    main()
