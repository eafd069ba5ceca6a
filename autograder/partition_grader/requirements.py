"""What to install elsewhere, at the versions installed here, so that the scores are the same."""

import re
from collections.abc import Iterable, Sequence
from importlib import metadata

from partition_grader.errors import UserError


def declared() -> dict[str, str]:
    """The requirement that Partition Lab states for each of its dependencies."""
    lines = metadata.requires("partition-lab") or ()
    return {_name(line): line for line in lines if "extra" not in line.partition(";")[2]}


def requirements_file(names: Iterable[str], extra: Sequence[str]) -> str:
    """For some of our dependencies, and the instructor's `extra` packages."""
    if bad := [line for line in extra if not re.fullmatch(r"\w[\w.\[\],<>=!~*+ -]*", line)]:
        raise UserError(f'"{bad[0]}" is not a package, such as scikit-learn or torch==2.9.1.')
    ours = [_pinned(name) or declared()[name] for name in names]  # some are for Linux alone
    theirs = [(line == _name(line) and _pinned(line)) or line for line in extra]
    return "\n".join([*ours, *theirs, ""])


def _name(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def _pinned(name: str) -> str | None:
    try:
        return f"{name}=={metadata.version(name).partition('+')[0]}"
    except metadata.PackageNotFoundError:
        return None
