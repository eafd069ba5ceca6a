"""The instructor's solutions in a marking scheme, for follow-through credit."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from partition_grader.files import write_text
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons.markers import CASES, is_definition
from partition_grader.notebooks.metadata import grade_id, nbgrader_metadata
from partition_grader.notebooks.reading import read_plainly

FORMAT = 1

Solutions = Sequence[tuple[str, str]]
"""Code cells in order, each after the name of its exercise, or "" if students are given it."""


def cells_for(solutions: Solutions, names: Collection[str]) -> list[str]:
    """The cells that it takes to define these exercises, and no later solution."""
    ends = (at + 1 for at, (name, _) in enumerate(solutions) if name in names)
    return [source for _, source in solutions[: max(ends, default=0)]]


def save_solutions(scheme: Scheme, source: Path) -> None:
    """Keep the code that the exercises of a source notebook need: no test, demo or quiz key."""
    exercises, cells = scheme.exercises, []
    for cell in read_plainly(source)["cells"]:
        name, meta = grade_id(cell), nbgrader_metadata(cell)
        is_given = not (meta.get("solution") or meta.get("grade") or cell["source"][:6] == "%%demo")
        if (
            cell["cell_type"] == "code"
            and not is_definition(cell)
            and (name in exercises or is_given)
        ):
            cells.append([name if name in exercises else "", CASES.sub("", cell["source"])])
    write_text(scheme.solutions_path, json.dumps({"format": FORMAT, "cells": cells}, indent=1))


def ensure_solutions(scheme: Scheme, source: Path) -> None:
    """For a scheme that was released before schemes held solutions."""
    if not scheme.solutions_path.exists() and source.is_file():
        save_solutions(scheme, source)
