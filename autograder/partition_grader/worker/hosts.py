"""Two ways to get a fresh worker: fork it from a warm process, or start a new interpreter."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from .ahead import Ahead
from .inside.group import followers

START_SECONDS = 300.0

# `inside` is loaded under a name of its own, so that the worker imports none of the grader.
_BOOT = """
import importlib.util, json, sys
settings = json.loads(sys.stdin.buffer.readline())
sys.path[:0] = [entry for entry in settings["path"] if entry not in sys.path]
sys.path += [entry for entry in settings["last_path"] if entry not in sys.path]
spec = importlib.util.spec_from_file_location("_notebook_worker", settings["package"])
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module("_notebook_worker.main").main(settings)
"""
# What Python and Matplotlib need to start. The worker drops or replaces them afterwards.
_INHERITED = (
    "PATH HOME LD_LIBRARY_PATH DYLD_LIBRARY_PATH PYTHONHOME PYTHONUSERBASE MPLCONFIGDIR "
    "XDG_CACHE_HOME SYSTEMROOT WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA"
)
_ONE_THREAD = "OPENBLAS_NUM_THREADS OMP_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS"
_ENVIRONMENT = dict.fromkeys(_ONE_THREAD.split(), "1") | {
    "PARTITION_LAB_WORKER": "1",
    "MPLBACKEND": "Agg",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",  # a regrade meets sets in the same order
    "PYTHONBREAKPOINT": "0",
    "PIP_NO_INDEX": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    # Keep freed arrays for reuse: getting pages from the kernel costs more than the arithmetic.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**27),
    "MALLOC_ARENA_MAX": "2",
}


class WorkerError(Exception):
    """The grader could not run a notebook, through no fault of the notebook."""


class Host:
    """Runs one worker at a time."""

    process: subprocess.Popen[bytes]

    def __init__(self, root: Path, settings: dict[str, Any]) -> None:
        self.root = root
        self.settings = settings
        self.launch()

    def launch(self) -> None:
        raise NotImplementedError

    def start(self, ahead: Ahead) -> socket.socket:
        """A connection to a worker that has run nothing yet."""
        raise NotImplementedError

    def members(self) -> list[psutil.Process]:
        """The worker, and then every process that it started."""
        raise NotImplementedError

    def stop(self) -> int:
        """End all members, and give the worker's exit code."""
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def failure(self, what: str) -> WorkerError:
        log = ""
        with contextlib.suppress(OSError):
            log = (self.root / "log").read_text(encoding="utf-8", errors="replace").strip()
        return WorkerError(f"{what}: {log.splitlines()[-1]}" if log else f"{what}.")

    def _python(self, extra: dict[str, Any], **options: Any) -> None:
        inherited = {name: os.environ[name] for name in _INHERITED.split() if name in os.environ}
        with (self.root / "log").open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT],
                stdin=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                cwd=self.root,
                env=inherited | _ENVIRONMENT,
                start_new_session=True,
                **options,
            )
        assert self.process.stdin
        self.process.stdin.write(json.dumps(self.settings | extra).encode() + b"\n")


class ForkHost(Host):
    """Linux. The warm process never sees a notebook, so no worker inherits another's."""

    pid = 0

    def launch(self) -> None:
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.control.settimeout(START_SECONDS)
        with theirs:
            fd = theirs.fileno()
            self._python({"control": fd}, pass_fds=[fd], stdout=subprocess.DEVNULL)
        assert self.process.stdin
        self.process.stdin.close()

    def start(self, ahead: Ahead) -> socket.socket:
        if self.process.poll() is not None:
            self.control.close()
            self.launch()
        ours, theirs = socket.socketpair()
        with theirs, contextlib.ExitStack() as undo:
            undo.enter_context(ours)
            self.pid = self._ask(json.dumps(ahead).encode(), theirs.fileno())
            undo.pop_all()
        return ours

    def members(self) -> list[psutil.Process]:
        return _group(self.pid)

    def stop(self) -> int:
        try:
            return self._ask(b"stop")
        except WorkerError:
            _kill_group(self.pid)
            raise

    def close(self) -> None:
        if not self.pid:
            self.process.kill()  # it may still be warming up
        _hang_up(self.control)
        self.control.close()
        self.process.wait()

    def _ask(self, order: bytes, *fds: int) -> int:
        try:
            socket.send_fds(self.control, [order], fds)
            return int(self.control.recv(32))
        except (OSError, ValueError):
            self.process.kill()
            self.process.wait()
            raise self.failure("The process that starts workers has failed") from None


class SpawnHost(Host):
    """Windows has no fork, and macOS has no safe one."""

    def launch(self) -> None:
        self._python({}, stdout=subprocess.PIPE)
        self.threads: list[threading.Thread] = []

    def start(self, ahead: Ahead) -> socket.socket:
        if self.process.returncode is not None:
            self.launch()
        # Windows cannot wait on a pipe with a timeout, so threads join the pipes to a socket.
        ours, self.bridge = socket.socketpair()
        stdin, stdout = self.process.stdin, self.process.stdout
        assert stdin and stdout

        def write(data: bytes) -> None:
            while data:
                data = data[stdin.write(data) :]

        for ends in (self.bridge.recv, write), (stdout.read, self.bridge.sendall):
            self.threads.append(threading.Thread(target=self._pump, args=ends, daemon=True))
            self.threads[-1].start()
        return ours

    def members(self) -> list[psutil.Process]:
        if sys.platform != "win32":
            return _group(self.process.pid)
        worker = psutil.Process(self.process.pid)
        return [worker, *worker.children(recursive=True)]

    def stop(self) -> int:
        if sys.platform != "win32":
            _kill_group(self.process.pid)
        elif self.process.poll() is None:
            with contextlib.suppress(psutil.Error):
                members = self.members()
                for member in reversed(members):
                    with contextlib.suppress(psutil.Error):
                        member.kill()
                psutil.wait_procs(members[1:], 5)  # they hold files open until then
        self.process.kill()
        code = self.process.wait()
        if self.threads:
            _hang_up(self.bridge)
            for thread in self.threads:
                thread.join(1)
            self.bridge.close()
        for pipe in self.process.stdin, self.process.stdout:
            assert pipe
            pipe.close()
        return code

    def close(self) -> None:
        if self.process.returncode is None:
            self.stop()

    def _pump(self, read: Callable[[int], bytes], write: Callable[[bytes], None]) -> None:
        bridge = self.bridge
        with contextlib.suppress(OSError, ValueError):
            while data := read(2**16):
                write(data)
        _hang_up(bridge)


def _hang_up(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _group(leader: int) -> list[psutil.Process]:
    members = [psutil.Process(leader)]
    for pid in followers(leader):
        with contextlib.suppress(psutil.Error):
            members.append(psutil.Process(pid))
    return members


def _kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
