"""Which folders a confined worker may read, and how to empty the one it may write."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import partition_lab

OURS = ("partition_grader", "partition_reference")

# Not all of /usr or /etc: they hold nbgrader's default exchange and JupyterHub's settings.
_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/bin
    /usr/local/lib /usr/local/lib64 /usr/local/share/fonts /nix/store
    /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/os-release
    /etc/fonts /etc/ssl/certs /etc/ssl/openssl.cnf
    /sys/devices/system/cpu /sys/fs/cgroup
    /dev/zero /dev/random /dev/urandom
"""
_PYTHON = ("bin", "lib", "lib64", "pyvenv.cfg")


@dataclass(frozen=True)
class Access:
    """Landlock can only allow, so a folder with a hidden part is allowed piece by piece."""

    readable: list[Path]
    listable: list[Path]  # names only
    unlistable: list[str]  # entries of sys.path that are readable only in part
    hidden: list[Path]


def plan(hidden: list[Path], scratch: Path) -> Access:
    entries = {entry: Path(entry).resolve() for entry in sys.path}
    prefixes = {sys.prefix, sys.base_prefix}
    installs = [p for x in (*prefixes, "/usr/local") for p in Path(x).glob("lib/*/*-packages")]
    ours = _existing(path / name for path in (*entries.values(), *installs) for name in OURS)
    ours.append(Path(__file__).resolve().parents[2])
    checkouts = [path.parents[1] for path in ours if _is_in_checkout(path)]
    private = [*hidden, *checkouts]
    secret = [*private, *ours]

    # Python itself stays readable inside a hidden folder. Nothing else on sys.path does.
    helper = Path(partition_lab.__file__).resolve().parent
    python = _existing(Path(prefix, part) for prefix in prefixes for part in _PYTHON)
    python += _existing([helper, Path(sys.executable), Path(site.getusersitepackages())])
    others = _existing(map(Path, [*_SYSTEM.split(), *entries]))
    roots = python + [path for path in others if not _within(path, secret)]

    holes = [*secret, scratch.parents[1]]  # other graders' scratch folders lie beside ours
    readable = [piece for root in dict.fromkeys(roots) for piece in _pieces(root, holes)]
    partial = {e: path for e, path in entries.items() if path.is_dir() and _holds(path, holes)}
    unlistable = [e for e, path in partial.items() if _holds(path, [*private, holes[-1]])]
    listable = [p for e, p in partial.items() if e not in unlistable and _within(p, roots)]
    return Access(readable, listable, unlistable, secret)


def empty(folder: Path) -> bool:
    """Remove all that a folder holds, and say whether that worked."""
    for entry in list(folder.iterdir()):
        try:
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        except (OSError, RecursionError):
            if os.name == "posix":  # these cope with any depth and any mode
                for command in ["chmod", "-R", "u+rwx"], ["rm", "-rf"]:
                    subprocess.run([*command, entry], stderr=subprocess.DEVNULL, check=False)
    return not any(folder.iterdir())


def _pieces(root: Path, holes: list[Path]) -> Iterator[Path]:
    if root in holes:
        return
    inner = [hole for hole in holes if hole.is_relative_to(root)]
    if not inner:
        yield root
    elif os.access(root, os.R_OK):
        for child in root.iterdir():
            if not child.is_symlink():
                yield from _pieces(child, inner)


def _is_in_checkout(package: Path) -> bool:
    return package.parent.name == "autograder" and (package.parents[1] / "pyproject.toml").exists()


def _existing(paths: Iterable[Path]) -> list[Path]:
    return [path.resolve() for path in paths if os.path.exists(path)]


def _within(path: Path, folders: list[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _holds(folder: Path, paths: list[Path]) -> bool:
    return any(path.is_relative_to(folder) for path in paths)
