"""What a cell's nbgrader metadata says of it."""

from collections.abc import Mapping
from typing import Any

Cell = Mapping[str, Any]

Notebook = Mapping[str, Any]


def nbgrader_metadata(cell: Cell) -> Mapping[str, Any]:
    found = cell["metadata"].get("nbgrader")
    return found if isinstance(found, dict) else {}


def grade_id(cell: Cell) -> str:
    return str(nbgrader_metadata(cell).get("grade_id", ""))


def task_name(cell: Cell) -> str:
    is_test = cell["cell_type"] == "code" and not nbgrader_metadata(cell).get("solution")
    return grade_id(cell).removeprefix("test_" if is_test else "")


def points(cell: Cell) -> float | None:
    meta = nbgrader_metadata(cell)
    return float(meta.get("points", 0)) if meta.get("grade") or meta.get("task") else None
