"""An IPython shell that acts like a notebook's kernel with nobody watching."""

import contextlib
import ctypes
import importlib
import mmap
import os
import pkgutil
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import partition_lab

from .confine import Confinement, libc
from .folders import OURS
from .wire import PYPLOT

_AT_START = dict(os.environ)
# These define nothing, and would install, wait, open a window or wipe the answers.
_IGNORED_MAGICS = """
    pip conda mamba micromamba uv matplotlib gui timeit debug pdb reset reset_selective
    pinfo pinfo2 edit demo
"""
_IGNORED_COMMANDS = re.compile(
    r"(?:^|[;&|]|\s-m)\s*(?:\S*/)?"
    r"(?:pip[\d.]*|conda|mamba|uv|sudo|apt|apt-get|brew|jupyter|partition-lab)(?:\s|$)"
)


class _Shell(InteractiveShell):
    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: object = None) -> None:
        pass

    def init_virtualenv(self) -> None:
        pass

    def system(self, cmd: str) -> None:
        command = self.var_expand(cmd, depth=1)
        if not _IGNORED_COMMANDS.search(command):
            self.user_ns["_exit_code"] = subprocess.call(command, shell=True)


class _Barrier:
    """Refuses our packages with a plain ImportError, so that they do not look uninstalled."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name in OURS:
            raise ImportError(f"An answer may not import {name}.")


def warm_up(scratch: Path) -> InteractiveShell:
    """Do once all that every notebook needs."""
    sys.meta_path.insert(0, _Barrier)
    for name in "numpy.random", "IPython.display":
        importlib.import_module(name)
    for module in pkgutil.iter_modules(partition_lab.__path__, "partition_lab."):
        importlib.import_module(module.name)
    os.environ["IPYTHONDIR"] = str(scratch.parent / "ipython")
    shell = _Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    magics: Any = shell.magics_manager
    for name in _IGNORED_MAGICS.split():
        magics.register_function(lambda line, cell=None: None, "line_cell", name)
    shell.transform_cell("%demo")
    _move_home(scratch)
    sys.dont_write_bytecode = True
    return shell


@cache
def preload(library: str) -> None:
    """Import a slow library, in the environment that leads to Matplotlib's cache of fonts."""
    moved = dict(os.environ)
    _set_environment(_AT_START)
    with contextlib.suppress(Exception):  # a worker that needs it will meet the error itself
        module: Any = importlib.import_module(library)
        if library == PYPLOT:
            module.show = lambda *_, **__: module.close("all")
            module.pause = lambda interval: None
    _set_environment(moved)


def _set_environment(variables: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)


def adapt_to_confinement(confinement: Confinement) -> None:
    """Keep ordinary code working where it would trip over a guard."""
    import _multiprocessing
    import multiprocessing.heap
    import multiprocessing.pool

    # Modes and times cannot be set, which must not fail a copy.
    shutil.copymode = shutil.copystat = lambda *_, **__: None
    _AnonymousLock.real = _multiprocessing.SemLock
    _AnonymousLock.SEM_VALUE_MAX = _multiprocessing.SemLock.SEM_VALUE_MAX
    _multiprocessing.SemLock = _AnonymousLock
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    multiprocessing.set_start_method("fork")
    if confinement.guard_signals:  # a pool cannot kill its processes, so it asks them to leave
        pool: Any = multiprocessing.pool.Pool
        pool.terminate = lambda self: (self.close(), self.join())
    for entry in confinement.access.unlistable:  # imports go by the listing made now
        finder: Any = pkgutil.get_importer(entry)
        finder.find_spec("_")
        finder._fill_cache = lambda: None


class _AnonymousLock:
    """A lock for `multiprocessing` that needs no file in /dev/shm, which all users share."""

    real: Any
    SEM_VALUE_MAX: int
    pages: list[mmap.mmap] = []

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        cls.pages.append(mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(cls.pages[-1]))
        libc().sem_init(ctypes.c_void_p(address), 1, value)
        return cls.real._rebuild(address, kind, maxvalue, None)


def _move_home(scratch: Path) -> None:
    for name in "MPLCONFIGDIR", "XDG_CACHE_HOME", "IPYTHONDIR":
        os.environ.pop(name, None)
    os.environ.update(dict.fromkeys(["HOME", "TMPDIR", "TEMP", "TMP"], str(scratch)))
    os.environ["LOGNAME"] = "student"
    tempfile.tempdir = str(scratch)
    search = os.environ.get("PATH", "") if sys.platform != "linux" else "/usr/bin:/bin"
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + search
    os.cpu_count = lambda: 2  # a pool sized to a large server would pass the cap on processes
