"""A worker leads a process group, which holds all that it starts."""

import os

import psutil


def followers(leader: int) -> list[int]:
    return [pid for pid in psutil.pids() if pid != leader and _group_of(pid) == leader]


def _group_of(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None
