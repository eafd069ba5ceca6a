"""What a source notebook's exercises and questions are worth."""

import math
import re
from collections.abc import Mapping
from functools import partial

from nbformat import NotebookNode

from partition_grader.errors import UserError
from partition_grader.notebooks.metadata import points, task_name
from partition_grader.terminal import plural
from partition_lab.tiers import unknown

MOST = 1_000_000

_RUBRIC = re.compile(r"^Rubric:$.*?^### END SOLUTION", re.M | re.S)
_LINE = re.compile(r"(?<=^- )-?\d*\.?\d+(?=(?: points?)?:)", re.M)


def set_points(notebook: NotebookNode, worth: Mapping[str, float], total: float | None) -> None:
    """The items that `worth` does not name share what it leaves of `total`, in proportion."""
    cells = {task_name(cell): cell for cell in notebook.cells if points(cell) is not None}
    given = {name if name in cells else name.removeprefix("test_"): x for name, x in worth.items()}
    if unheard := [name for name in given if name not in cells]:
        raise UserError(unknown(unheard[0], list(cells)))
    for value in *given.values(), total or 0:
        if not 0 <= value <= MOST:
            raise UserError(f"{value:g} is not a number of points from 0 to {MOST:,}.")
    if total is not None:
        others = {name: points(cell) or 0.0 for name, cell in cells.items() if name not in given}
        given |= _shares(others, round(total - sum(given.values()), 9), total)
    for name, value in given.items():
        cells[name].metadata["nbgrader"]["points"] = value


def state_points(notebook: NotebookNode, exercises: list[str]) -> None:
    """Make the text say what counts: a question's heading and rubric, and an exercise's check."""
    worth = {task_name(cell): points(cell) for cell in notebook.cells if points(cell) is not None}

    def in_heading(match: re.Match[str]) -> str:
        value = worth.get(match[2])
        return match[0] if value is None else f"{match[1]}{plural(value, 'point')};"

    for cell in notebook.cells:
        text = re.sub(r"^(\*\*Question `(\w+)`\*\* \()[\d.]+ points?;", in_heading, cell.source)
        if (value := points(cell)) is not None and task_name(cell) in exercises:
            check = r'(?m)^(check\("\w+"\))(?: *# [\d.]+ points?)?$'
            text = re.sub(check, rf"\1  # {plural(value, 'point')}", text, count=1)
        if value and cell.cell_type == "markdown":
            text = _RUBRIC.sub(partial(_scaled_rubric, value), text)
        cell.source = text


def _scaled_rubric(worth: float, rubric: re.Match[str]) -> str:
    """Its lines are made to add up to `worth`. Deductions, which do not count, follow."""
    total = sum(max(0.0, float(number)) for number in _LINE.findall(rubric[0]))
    if not total or math.isclose(total, worth, rel_tol=1e-3):
        return rubric[0]
    return _LINE.sub(lambda number: f"{float(number[0]) * worth / total:.4g}", rubric[0])


def _shares(weights: dict[str, float], left: float, total: float) -> dict[str, float]:
    """In hundredths, which add up exactly: those that were rounded down most get one more."""
    whole, hundredths = sum(weights.values()), round(100 * left)
    if left < 0 or (left and not whole) or not total:
        raise UserError(f"The points cannot add up to {total:g}.")
    exact = {name: hundredths * weight / (whole or 1) for name, weight in weights.items()}
    shares = {name: math.floor(share + 1e-9) for name, share in exact.items()}
    by_loss = sorted(exact, key=lambda name: shares[name] - exact[name])
    for name in by_loss[: hundredths - sum(shares.values())]:
        shares[name] += 1
    return {name: share / 100 for name, share in shares.items()}
