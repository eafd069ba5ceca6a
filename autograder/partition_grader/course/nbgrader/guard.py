"""Keep nbgrader from releasing private cases and answers in a course that has lost our plug-in.

It knows nothing of them, but it does refuse a notebook with a solution that never ends.
"""

from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_raw_cell

from partition_grader.lessons.markers import is_secret
from partition_grader.notebooks.metadata import Cell

_ID = "only_partition_lab_releases_this"
_TEXT = """\
Keep this cell, which students never get. Without Partition Lab's lines in nbgrader_config.py,
nbgrader would release the cases and answers above. The next line stops it. To put those lines
back, run `partition-lab course init`.
### BEGIN SOLUTION"""


def is_guard(cell: Cell) -> bool:
    return cell.get("id") == _ID or cell["source"] == _TEXT


def has_guard(path: Path) -> bool:
    return _ID.encode() in path.read_bytes()


def guard(notebook: NotebookNode) -> None:
    cells = [cell for cell in notebook.cells if not is_guard(cell)]
    notebook.cells = cells + [new_raw_cell(_TEXT, id=_ID)] * any(map(is_secret, cells))
