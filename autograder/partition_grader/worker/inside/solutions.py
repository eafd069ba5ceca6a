"""Make the instructor's functions, in a namespace of their own."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

from .statements import Statement, split

SOLUTION = "solution"
"""What their cells are called in a traceback."""


def correct_functions(
    cells: Sequence[str], wanted: Sequence[str], transform: Callable[[str], str]
) -> dict[str, Any]:
    """Those of `wanted` that the cells define. As in a notebook, an error costs one statement."""
    names: dict[str, Any] = {"__name__": "worked_solution"}
    for number, cell in enumerate(cells):
        for piece in split(cell, number, transform, SOLUTION):
            if isinstance(piece, Statement) and not piece.is_idle:
                with contextlib.suppress(Exception):
                    exec(piece.code(False), names)
    return {name: names[name] for name in wanted if name in names}
