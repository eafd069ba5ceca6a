"""Make the instructor's functions, in a namespace of their own."""

import ast
import contextlib
from collections.abc import Callable, Sequence
from typing import Any

from .statements import Statement, split


def correct_functions(
    cells: Sequence[str], wanted: Sequence[str], transform: Callable[[str], str]
) -> dict[str, Any]:
    """Those of `wanted` that the cells define. As in a notebook, an error costs one statement."""
    names: dict[str, Any] = {"__name__": "worked_solution"}
    for number, cell in enumerate(cells):
        for piece in split(cell, number, transform, "solution"):
            if isinstance(piece, Statement) and not piece.is_idle:
                with contextlib.suppress(Exception):
                    exec(compile(ast.Module([piece.node], []), piece.filename, "exec"), names)
    return {name: names[name] for name in wanted if name in names}
