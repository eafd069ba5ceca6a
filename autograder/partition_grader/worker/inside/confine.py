"""Shut a worker in. The warm process prepares the rules once, and each worker takes them on."""

import contextlib
import ctypes
import functools
import os
import sys
from pathlib import Path
from typing import Any

from . import folders

_CAPABILITY_VERSION_3 = 0x20080522
_PROC = Path("/proc")
_PROC_FILES = "cpuinfo meminfo stat self/maps self/stat self/statm self/status"
_CAP_DAC_OVERRIDE = 1 << 1
_PR_GET_SECCOMP, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 21, 22, 38
_SECCOMP_MODE_FILTER = 2


def confinement_problem() -> str | None:
    """Why this machine cannot confine a notebook, or None if it can."""
    if sys.platform != "linux":
        return "this system is not Linux."
    return _landlock_problem() or seccomp_problem()


@functools.cache
def libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


class Confinement:
    """Only with a `user` may Landlock or seccomp be missing."""

    def __init__(self, hidden: list[Path], scratch: Path, user: str | None) -> None:
        self.access = folders.plan(hidden, scratch)
        self.files = None if user and _landlock_problem() else _ruleset(self.access, scratch)
        self.tops = {Path(*p.parts[:2]) for p in (*self.access.readable, scratch)} - {_PROC}
        self.abi = self.files.abi_version if self.files else 0
        self.filter = self.guard_signals = None
        if not (user and seccomp_problem()):
            from . import syscalls

            self.filter = syscalls.common_filter(self.abi)
            if self.abi < 6 and not user:  # another account's processes are out of reach already
                self.guard_signals = syscalls.keep_signals_in

    def enter(self) -> None:
        _drop_capabilities()
        libc().prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        if self.files:
            _narrow_proc(self.tops)
            self.files.restrict()
            self.files.close()  # or this worker could add rules for the next
        else:
            self._require_closed_folders()
        if self.guard_signals:
            self.guard_signals()
        if self.filter:
            _load(self.filter)

    def _require_closed_folders(self) -> None:
        for folder in self.access.hidden:
            if os.access(folder, os.R_OK) or os.access(folder, os.X_OK):
                raise PermissionError(
                    f"Landlock is missing and the worker's user can enter {folder}. "
                    "Close it with chmod 700."
                )


def become(user: str) -> None:
    import pwd

    account = pwd.getpwnam(user)
    os.setgroups([])
    os.setgid(account.pw_gid)
    os.setuid(account.pw_uid)


def _ruleset(access: folders.Access, scratch: Path) -> Any:
    from landlockpy import AccessFS as FS
    from landlockpy import Ruleset, Scope

    rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    read = FS.READ_FILE | FS.EXECUTE
    for path in access.readable:
        with contextlib.suppress(FileNotFoundError, PermissionError):
            rules.allow_path(path, read | FS.READ_DIR if path.is_dir() else read)
    for path in access.listable:
        rules.allow_path(path, FS.READ_DIR)
    if _PROC.exists():
        rules.allow_path(_PROC, FS.READ_FILE)  # see _narrow_proc
    rules.allow_path(os.devnull, FS.READ_FILE | FS.WRITE_FILE | FS.TRUNCATE)
    rules.allow_path(scratch, rules.handled_fs & ~(FS.MAKE_CHAR | FS.MAKE_BLOCK | FS.MAKE_SOCK))
    return rules


def _narrow_proc(tops: set[Path]) -> None:
    """Libraries read /proc/self, which rules made before the fork cannot name.

    So those allow all of /proc, and this small second set allows all but most of /proc.
    """
    from landlockpy import AccessFS as FS
    from landlockpy import Ruleset

    with Ruleset(handled_fs=FS.READ_FILE | FS.REFER) as rules:
        for top in tops:
            rules.allow_path(top, rules.handled_fs if top.is_dir() else FS.READ_FILE)
        for name in _PROC_FILES.split():
            with contextlib.suppress(FileNotFoundError):
                os.open(f"/proc/{name}", os.O_PATH)  # left open, or the kernel may renew the inode
                rules.allow_path(f"/proc/{name}", FS.READ_FILE)
        rules.restrict()


class _Program(ctypes.Structure):
    _fields_ = ("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)


def _load(bpf: bytes) -> None:
    program = _Program(len(bpf) // 8, bpf)
    if libc().prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0):
        raise OSError(ctypes.get_errno(), "the seccomp filter could not be loaded")


def _drop_capabilities() -> None:
    """Root keeps only its way past file modes, since Python may lie in someone's home."""
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    held = (ctypes.c_uint32 * 6)()
    libc().capget(header, held)
    kept = held[0] & _CAP_DAC_OVERRIDE
    if libc().capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "capabilities could not be dropped")


def _landlock_problem() -> str | None:
    try:
        import landlockpy

        landlockpy.Ruleset().close()
    except ImportError:
        return "the landlockpy package is not installed."
    except OSError as error:
        return f"Landlock is not available ({error.strerror})."
    return None


def seccomp_problem() -> str | None:
    try:
        import pyseccomp  # noqa: F401
    except ImportError:
        return "the pyseccomp package is not installed."
    except (RuntimeError, OSError):
        return "the system library libseccomp is not installed."
    if libc().prctl(_PR_GET_SECCOMP, 0, 0, 0, 0) < 0:
        return "this kernel has no seccomp."
    return None
