"""The life of the warm process and of a worker."""

import contextlib
import gc
import json
import mmap
import os
import select
import shutil
import signal
import socket
import sys
import threading
import traceback
from io import FileIO
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import psutil

from . import kernel, wire
from .confine import Confinement, become, libc
from .folders import empty
from .group import followers
from .notebook import Notebook
from .running import prepare

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


def main(settings: dict[str, Any]) -> NoReturn:
    scratch = Path(settings["scratch"])
    if "control" not in settings:
        channel = FileIO(os.dup(0), "r"), FileIO(os.dup(1), "w")
        _silence(0, 1)
        threading.Thread(target=_die_with, args=[settings["grader"]], daemon=True).start()
        kernel.preload(wire.PYPLOT)
        _work(settings, kernel.warm_up(scratch), None, *channel)
    _silence(0)
    gc.disable()
    confinement = None
    if settings["confined"]:
        confinement = Confinement(list(map(Path, settings["hidden"])), scratch, settings["user"])
    shell = kernel.warm_up(scratch)
    if confinement:
        kernel.adapt_to_confinement(confinement)
    with contextlib.suppress(ConnectionError):
        _serve_forks(settings, shell, confinement)
    empty(scratch)
    shutil.rmtree(scratch.parent, ignore_errors=True)
    os._exit(0)


def _serve_forks(settings: dict[str, Any], shell: Any, confinement: Confinement | None) -> None:
    """Fork and kill workers on request. Ends, leaving no worker, when the grader is gone."""
    control, pid = socket.socket(fileno=settings["control"]), 0
    libc().prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    poll = select.poll()
    poll.register(control, select.POLLIN)
    try:
        # A process that the grader forked may keep the socket open after the grader has died.
        while os.getppid() == settings["grader"]:
            if not poll.poll(200):
                # The grader enforces the limit, unless it is busy or suspended.
                if pid and len(followers(pid)) > 2 * settings["limits"]["processes"]:
                    os.killpg(pid, signal.SIGKILL)
                continue
            order, fds, _, _ = socket.recv_fds(control, wire.MAX_ORDER, 1)
            if not order:
                break
            answer, pid = _end(pid) if pid else 0, 0
            if order != b"stop":
                setup, libraries = json.loads(order)
                for library in libraries:
                    kernel.preload(library)
                prepare(setup, shell)
                gc.freeze()  # a collection in a worker would copy every page that it looks at
                if (pid := os.fork()) == 0:
                    gc.enable()
                    control.close()
                    os.set_inheritable(fds[0], False)
                    os.setpgid(0, 0)
                    channel = FileIO(fds[0], "r+")
                    _work(settings, shell, confinement, channel, channel)
                os.close(fds[0])
                answer = pid
            control.send(b"%d" % answer)
    finally:
        if pid:
            _end(pid)


def _end(pid: int) -> int:
    """Kill a worker and all that it started, and wait until they are gone."""
    os.kill(pid, signal.SIGKILL)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                _kill_orphans()
    return code


def _kill_orphans() -> None:
    """Without seccomp a process can leave its group, but it is ours once its parent is dead."""
    for orphan in psutil.Process().children():
        os.kill(orphan.pid, signal.SIGKILL)


def _work(
    settings: dict[str, Any],
    shell: Any,
    confinement: Confinement | None,
    requests: FileIO,
    replies: FileIO,
) -> NoReturn:
    try:
        with open(settings["progress"], "r+b") as file:
            progress = mmap.mmap(file.fileno(), wire.PROGRESS.size)
        _settle(settings, confinement)
        _silence(2)
        notebook, pid = Notebook(shell, progress), os.getpid()
        wire.send(replies.write, "ready")
        while True:
            method, *arguments = wire.receive(requests.readinto)
            answer = getattr(notebook, method)(*arguments)
            if os.getpid() != pid:  # the notebook forked, and its child has come back here
                break
            wire.send(replies.write, answer)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _settle(settings: dict[str, Any], confinement: Confinement | None) -> None:
    os.chdir(settings["scratch"])
    np.random.seed()
    if sys.platform == "linux":
        _set_limits(settings["limits"])
        with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "wb", 0) as score:
            score.write(b"1000")
        if settings["user"]:
            become(settings["user"])
        if "control" in settings:
            libc().prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if confinement:
        confinement.enter()
    # Otherwise a student's import would fail, and look like the student's fault.
    for module in traceback, np:
        os.close(os.open(str(module.__file__), os.O_RDONLY))


def _set_limits(limits: dict[str, Any]) -> None:
    import resource

    for kind, value in (
        (resource.RLIMIT_DATA, limits["memory_bytes"]),  # unlike AS, it ignores mapped libraries
        (resource.RLIMIT_FSIZE, limits["file_bytes"]),
        (resource.RLIMIT_CPU, int(2 * limits["session_seconds"]) + 10),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CORE, 0),
    ):
        _, hard = resource.getrlimit(kind)
        value = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(kind, (value, value))


def _silence(*fds: int) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for fd in fds:
        os.dup2(null, fd)
    os.close(null)


def _die_with(grader: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        psutil.Process(grader).wait()
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
