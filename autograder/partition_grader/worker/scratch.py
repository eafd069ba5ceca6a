"""The folder that a notebook runs in."""

import contextlib
import os
import shutil
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from partition_grader.clutter import is_clutter

from .limits import Limits

NOT_SIDE_FILES = {"partition_lab"}


def side_files(folder: Path, hidden: Sequence[Path], limits: Limits) -> Iterator[tuple[str, Path]]:
    """What lay beside the notebook: code first and then the smallest, while there is room."""
    folder = folder.resolve()
    found = islice(_walk(folder, set(map(str, hidden))), limits.scratch_files)
    files = [(not e.name.endswith(".py"), _size(e), e.path) for e in found if _is_file(e)]
    room = limits.side_bytes
    for _, size, path in sorted(files)[: limits.side_files]:
        if size <= room:
            room -= size
            yield Path(path).relative_to(folder).as_posix(), Path(path)


def copy_side_files(folder: Path, scratch: Path, hidden: Sequence[Path], limits: Limits) -> None:
    for name, path in side_files(folder, [*hidden, scratch.parent], limits):
        # Only the source may be at fault: a full disk must not pass for a student's error.
        with contextlib.suppress(PermissionError, FileNotFoundError):
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, scratch / name)


def is_overfull(scratch: Path, limits: Limits, pids: Sequence[int]) -> bool:
    sizes = [_size(entry) for entry in islice(_walk(scratch), limits.scratch_files + 1)]
    sizes += {file.st_ino: file.st_size for pid in pids for file in _nameless(pid)}.values()
    return len(sizes) > limits.scratch_files or sum(sizes) > limits.scratch_bytes


def hand_over(scratch: Path, user: str) -> None:
    for path in (scratch, *scratch.rglob("*")):
        shutil.chown(path, user)


def _walk(folder: Path, barred: set[str] | None = None) -> Iterator[os.DirEntry[str]]:
    """Every entry, nearest first. With `barred`, only those that can be side files."""
    queue = deque([str(folder)])
    while queue:
        with contextlib.suppress(OSError), os.scandir(queue.popleft()) as entries:
            for entry in entries:
                if barred is not None and (
                    is_clutter(entry.name) or entry.name in NOT_SIDE_FILES or entry.path in barred
                ):
                    continue
                yield entry
                if entry.is_dir(follow_symlinks=False):
                    queue.append(entry.path)


def _nameless(pid: int) -> Iterator[os.stat_result]:
    """The files that a process has deleted but keeps open. Only Linux shows them."""
    with contextlib.suppress(OSError):
        for descriptor in os.listdir(f"/proc/{pid}/fd"):
            with contextlib.suppress(OSError):
                if not (file := os.stat(f"/proc/{pid}/fd/{descriptor}")).st_nlink:
                    yield file


def _is_file(entry: os.DirEntry[str]) -> bool:
    return entry.is_file(follow_symlinks=False)


def _size(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat(follow_symlinks=False).st_size
    except OSError:
        return 0
