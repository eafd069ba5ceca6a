"""The worked answers, read from a lesson's authored text."""

import re
from typing import Any

from partition_grader.lessons.catalog import Lesson

_DELIMITER = re.compile(r"^[ \t]*### (BEGIN|END) SOLUTION\n?", re.MULTILINE)


def worked_cells(lesson: Lesson) -> dict[str, str]:
    """The first code cell under "", and each exercise's cell under its name."""
    code = (cell for cell in lesson.cells if cell.kind in ("", "exercise"))
    return {cell.label: _DELIMITER.sub("", cell.source).strip() for cell in code}


def worked_program(lesson: Lesson) -> str:
    return "\n\n".join(worked_cells(lesson).values())


def run_program(program: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "worked_solution"}
    exec(program, names)
    return names
