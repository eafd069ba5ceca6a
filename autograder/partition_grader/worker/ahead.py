"""What the warm process does once, so that no worker has to. It is told nothing of a student's."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .inside.wire import MAX_ORDER, PYPLOT

# A library is left out until a notebook may want it, since it also slows every fork. A worker
# that wants one unforeseen imports it itself.
_SIGNS = {
    PYPLOT: re.compile(r"matplotlib|pylab|seaborn|\bplt\b|\b(?:plot|hist|figure|tiles|tug\w*)\("),
    "scipy.special": re.compile("scipy|sklearn"),
}


class Ahead(NamedTuple):
    setup: str  # the lesson's first cell, to compile
    libraries: list[str]  # to import


def foresee(setup: str, cells: Sequence[str], scratch: Path) -> Ahead:
    """A module in `scratch` may want any library."""
    code = "\n".join(cell for cell in cells if not cell.startswith("%%demo"))
    has_modules = any(scratch.rglob("*.py"))
    libraries = [name for name, sign in _SIGNS.items() if has_modules or sign.search(code)]
    return Ahead(setup[: MAX_ORDER // 13], libraries)  # a character takes up to 12 bytes of JSON
