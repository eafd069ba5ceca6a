"""The parts of an instructor's notebook: its first code cell, and each item's cell."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from partition_grader.errors import UserError
from partition_grader.lessons.assembling import FORMAT, KERNEL, find_helper
from partition_grader.lessons.markers import BLANK_TAG, CASES, MARKER, is_secret, marker
from partition_grader.notebooks.metadata import grade_id, nbgrader_metadata

_IMPORTS = "from partition_lab import ask, check, nudge, solution"
_DELIMITER = re.compile(r"^([ \t]*)#+ *((?:BEGIN|END) (?:SOLUTION|CASES?))\b.*", re.M | re.I)
_LIKE_A_MARKER = re.compile(r"^#+ *(exercise|question) *:", re.M | re.I)


def exercise_name(cell: NotebookNode) -> str:
    """The exercise whose solution a cell holds, before or after it is first released."""
    if found := marker(cell):
        return found[1] if found[0] == "exercise" else ""
    answered = nbgrader_metadata(cell).get("solution") and cell.cell_type == "code"
    return grade_id(cell) if answered and BLANK_TAG not in cell.metadata.get("tags", ()) else ""


def asks(cell: NotebookNode) -> str:
    """The question that a cell defines, if it holds more than its marker."""
    found = marker(cell)
    has_code = re.search(r"^[ \t]*[^#\s]", cell.source, re.M)
    return found[1] if found and found[0] == "question" and has_code else ""


def is_whole(cell: NotebookNode) -> bool:
    """Whether a cell is an item that needs no file in specs/."""
    return bool(asks(cell) or CASES.search(cell.source))


def check(cell: NotebookNode) -> None:
    """Tidy a cell's marks. Refuse one that would be misread, or whose secrets would be released."""
    name, source, flaw = exercise_name(cell) or asks(cell), cell.source, ""
    if not name:
        flaw = _stray_flaw(cell)
    elif asks(cell):
        flaw = "A question has no block of cases." if CASES.search(source) else ""
    elif marker(cell) or CASES.search(source) or "END CASES" in source:
        cell.source = _DELIMITER.sub(_tidy, source)
        flaw = _exercise_flaw(cell.source)
    if flaw:
        first = next(line for line in source.splitlines() if line.strip())[:60]
        which = f"of {name}" if name else f"that starts `{first}`"
        raise UserError(f"In the cell {which}: {flaw}")


def _tidy(line: re.Match[str]) -> str:
    words = re.sub("CASE$", "CASES", line[2].upper())
    return f"{line[1] if 'SOLUTION' in words else ''}### {words}"


def _exercise_flaw(source: str) -> str:
    order = "".join(f"<{line[2]}>" for line in _DELIMITER.finditer(source))
    regions, block = "(<BEGIN SOLUTION><END SOLUTION>)+", "<BEGIN CASES><END CASES>"
    if not re.fullmatch(regions, re.sub(r"<\w+ CASES>", "", order)):
        return "It needs ### BEGIN SOLUTION and then ### END SOLUTION, each on a line of its own."
    if not re.fullmatch(f"{regions}({block})?|{block}{regions}", order):
        return "It takes one block, from ### BEGIN CASES to ### END CASES, outside the solution."
    outside = CASES.sub("", source)
    if stray := re.search(r"^(?:def (case|case_\w+|wrong_\w+)\(|(MEAN_ONLY) *=)", outside, re.M):
        return (
            f"Students would see `{stray[1] or stray[2]}`. Put it between ### BEGIN CASES and "
            "### END CASES."
        )
    if len(_LIKE_A_MARKER.findall(source)) > 1:
        return "Each exercise needs a cell of its own."
    return ""


def _stray_flaw(cell: NotebookNode) -> str:
    source = cell.source
    telling = CASES.search(source) or re.search(r"^PROMPT *=.*^ANSWER *=", source, re.M | re.S)
    if not telling:
        return ""
    if cell.cell_type != "code":
        return "An exercise or a question goes in a code cell."
    if _LIKE_A_MARKER.search(source) and not MARKER.match(source):
        return "The marker must be its first line, with a name that Python allows, as in my_step."
    return (
        "It needs a first line such as `# exercise: NAME` or `# question: NAME`. A block of cases "
        "goes in the same cell as its solution."
    )


def add_setup(notebook: NotebookNode, lesson: str) -> None:
    """Make a notebook of the instructor's into a lesson, whose first code cell gets the helper."""
    notebook.metadata.setdefault("kernelspec", KERNEL)
    notebook.metadata.setdefault("partition_lab", {"format": FORMAT})["lesson"] = lesson
    if any(cell.id == "setup" for cell in notebook.cells):
        return
    at = next((i for i, cell in enumerate(notebook.cells) if cell.cell_type == "code"), 0)
    first = notebook.cells[at] if notebook.cells else new_markdown_cell()
    if first.cell_type != "code" or is_secret(first) or grade_id(first) or first.source[:2] == "%%":
        notebook.cells.insert(at, first := new_code_cell())
    first.id = "setup"
    if _IMPORTS not in first.source:
        first.source = f"{find_helper(lesson)}{_IMPORTS}\n\n{first.source}".strip()
