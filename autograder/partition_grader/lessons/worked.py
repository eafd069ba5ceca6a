"""The worked answers, read from a lesson's authored text."""

import re
from typing import Any

from partition_grader.lessons.catalog import Lesson

_CELL = re.compile(r"^# %%(.*)\n", re.MULTILINE)
_DELIMITER = re.compile(r"^[ \t]*### (BEGIN|END) SOLUTION\n?", re.MULTILINE)


def worked_cells(lesson: Lesson) -> dict[str, str]:
    """The first code cell under "", and each exercise's cell under its name."""
    # Not Jupytext, whose import would cost `partition-lab check` a quarter of its time.
    _, *pieces = _CELL.split(lesson.text)
    markers = (re.fullmatch(r'(?: exercise="(\w+)")?', marker) for marker in pieces[::2])
    pairs = zip(markers, pieces[1::2], strict=True)
    return {m[1] or "": _DELIMITER.sub("", source).strip() for m, source in pairs if m}


def worked_program(lesson: Lesson) -> str:
    return "\n\n".join(worked_cells(lesson).values())


def run_program(program: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "worked_solution"}
    exec(program, names)
    return names
