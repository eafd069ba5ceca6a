"""A seccomp filter for what Landlock does not cover."""

import errno
import os
import socket
import tempfile
from typing import Any

import pyseccomp as sc

_DENIED = """
    socket socketcall connect bind
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat truncate
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
    shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl ipc
    mq_open mq_unlink memfd_create add_key request_key keyctl
    inotify_add_watch fanotify_init open_by_handle_at syslog
    ptrace process_vm_readv process_vm_writev pidfd_getfd setpriority ioprio_set
    unshare setns bpf perf_event_open userfaultfd
"""
# Callers fall back on older calls, whose arguments a filter can see.
_ABSENT = "clone3 openat2 io_uring_setup fallocate memfd_secret"
_NEWER = range(451, 512)  # fchmodat2, setxattrat and whatever comes next
_SELF_ONLY = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"
_FILE_AND_SOCKET_IOCTLS = (ord("f"), ord("X"), ord("v"), 0x94, 0x89)
_CLONE_NEWUSER = 0x10000000
_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE = 8, 15, 1024
_INT = 0xFFFFFFFF


def common_filter(landlock_abi: int) -> bytes:
    """Compiled, which would otherwise take each worker longer than its fork does."""
    rules, deny = sc.SyscallFilter(sc.ALLOW), sc.ERRNO(errno.EPERM)
    for name in _DENIED.split():
        _add(rules, deny, name)
    for call in (*_ABSENT.split(), *_NEWER):
        _add(rules, sc.ERRNO(errno.ENOSYS), call)
    for name in _SELF_ONLY.split():
        _add(rules, deny, name, sc.Arg(0, sc.NE, 0))
    for kind in _FILE_AND_SOCKET_IOCTLS:
        _add(rules, deny, "ioctl", sc.Arg(1, sc.MASKED_EQ, 0xFF00, kind << 8))
    for command in _F_SETOWN, _F_SETOWN_EX, _F_SETLEASE:
        _add(rules, deny, "fcntl", sc.Arg(1, sc.MASKED_EQ, _INT, command))
    _add(rules, deny, "clone", sc.Arg(0, sc.MASKED_EQ, _CLONE_NEWUSER, _CLONE_NEWUSER))
    # asyncio needs a stream pair. A datagram pair could send to any named socket.
    _add(rules, deny, "socketpair", sc.Arg(0, sc.NE, socket.AF_UNIX))
    for kind in socket.SOCK_DGRAM, socket.SOCK_RAW:
        _add(rules, deny, "socketpair", sc.Arg(1, sc.MASKED_EQ, 0xF, kind))
    if landlock_abi < 3:  # before that, opening a readable file could empty it
        for name, flags in ("open", 1), ("openat", 2):
            for mode in os.O_RDONLY, os.O_ACCMODE:
                mask = os.O_ACCMODE | os.O_TRUNC
                _add(rules, deny, name, sc.Arg(flags, sc.MASKED_EQ, mask, mode | os.O_TRUNC))
    # These seem to succeed, but every process stays in the group that is killed at the end.
    for name in "setsid", "setpgid":
        _add(rules, sc.ERRNO(0), name)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def keep_signals_in() -> None:
    """For kernels whose Landlock cannot: let this process signal only itself."""
    rules, deny = sc.SyscallFilter(sc.ALLOW), sc.ERRNO(errno.EPERM)
    for name in "kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo":
        _add(rules, deny, name, sc.Arg(0, sc.NE, os.getpid()))
    _add(rules, deny, "pidfd_send_signal")
    rules.load()


def _add(rules: Any, action: int, call: str | int, *conditions: Any) -> None:
    number = sc.resolve_syscall(sc.Arch.NATIVE, call) if isinstance(call, str) else call
    if number >= 0:  # not every processor has every call
        rules.add_rule(action, number, *conditions)
