"""Close /tmp and its like, which is Landlock's job where there is Landlock.

A worker that has seen graded cases or a solution could leave them there, for the later worker
whose output the student sees.
"""

import contextlib
import os
import stat
import subprocess
from collections.abc import Iterator
from pathlib import Path

import psutil

GRADESCOPES_ROOT = Path("/autograder")


@contextlib.contextmanager
def closed(root: Path) -> Iterator[None]:
    """Anywhere but in Gradescope's own layout this is someone's machine, and is left alone."""
    modes = {path: path.stat().st_mode for path in (_shared() if root == GRADESCOPES_ROOT else ())}
    try:
        _set_modes({path: mode & ~stat.S_IWOTH for path, mode in modes.items()})
        yield
    finally:
        _set_modes(modes)


def _shared() -> list[Path]:
    mounts = {m.mountpoint for m in psutil.disk_partitions(all=True) if "rw" in m.opts.split(",")}
    tops = sorted(top for top in mounts if not top.startswith(("/proc", "/sys")))
    found = subprocess.run(
        ["find", *tops, "-xdev", "-type", "d,f", "-perm", "-o+w", "-print0"], capture_output=True
    )
    return [Path(os.fsdecode(name)) for name in found.stdout.split(b"\0") if name]


def _set_modes(modes: dict[Path, int]) -> None:
    for path, mode in modes.items():
        with contextlib.suppress(OSError):  # a mount that not even root may change
            path.chmod(stat.S_IMODE(mode))
