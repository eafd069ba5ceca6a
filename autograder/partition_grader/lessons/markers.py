"""What the marks in a source cell mean: which item it is, and what students must not get."""

import re

from partition_grader.notebooks.metadata import Cell
from partition_grader.notebooks.quiz_cells import WRITTEN_STUB

BLANK_TAG = "quiz-answer"
"""Marks a cell whose solution is simply left out of the release, with no stub that raises."""

CASES = re.compile(
    r"^[ \t]*#+ *BEGIN CASES?\b.*?(?:^[ \t]*#+ *END CASES?\b[^\n]*|\Z)", re.M | re.S | re.I
)
"""The block that makes a private exercise's cases. If it is never closed, it runs to the end."""
MARKER = re.compile(
    r"""\A\s*#+[ %]*(exercise|question) *[:=] *["']?([A-Za-z_]\w*)["']?[ \t]*(?:\n|\Z)""", re.I
)
SOLUTION = re.compile(r"^([ \t]*)### BEGIN SOLUTION\n(.*?)### END SOLUTION$", re.M | re.S)
"""Its groups are the indentation, and the lines between the two marks."""
_HIDDEN = re.compile(r"\n### BEGIN HIDDEN TESTS\n.*?### END HIDDEN TESTS$", re.M | re.S)


def marker(cell: Cell) -> tuple[str, str] | None:
    """("exercise", name) for a cell that starts with `# exercise: name`. A question is alike."""
    found = MARKER.match(cell["source"]) if cell["cell_type"] == "code" else None
    return (found[1].lower(), found[2]) if found else None


def definition_id(name: str) -> str:
    """The id of the cell that defines a private question. It stays in source/, above the rest."""
    return f"define_{name}"[:64]


def is_definition(cell: Cell) -> bool:
    return bool((found := marker(cell)) and cell.get("id") == definition_id(found[1]))


def is_secret(cell: Cell) -> bool:
    """Whether a cell holds something of a private item's that no release may."""
    return bool(marker(cell) or CASES.search(cell["source"]))


def released_source(cell: Cell) -> str:
    """A cell's text as a student gets it. nbgrader's own release gives the same."""
    source: str = cell["source"]
    if BLANK_TAG in cell["metadata"].get("tags", ()):
        return SOLUTION.sub("", source).rstrip()
    code_stub = r"\1# YOUR CODE HERE\n\1raise NotImplementedError()"
    stub = code_stub if cell["cell_type"] == "code" else WRITTEN_STUB
    if CASES.search(source):
        source = CASES.sub("", source).rstrip()
    return _HIDDEN.sub("", SOLUTION.sub(stub, source))
