"""The marked copy of a submission, which formgrader shows and feedback is made from.

It is the lesson as released, with the student's cells put in. Nothing of theirs gets in but the
text of cells, so no metadata, output or markup of theirs reaches a page.
"""

import html
import json
import re
from collections import defaultdict
from typing import Any

from partition_grader.grading.results import Item, Result
from partition_grader.grading.scheme import Scheme
from partition_grader.grading.written import is_written, written_text
from partition_grader.notebooks.metadata import Cell, Notebook, grade_id, nbgrader_metadata
from partition_grader.notebooks.program import binds
from partition_grader.notebooks.quiz_cells import WRITTEN_STUB, written_label

MAX_SOURCE = 50_000
MAX_ADDED = 300
# Marks are given after the copy is made, so these must be true both before and after.
_HELD = (
    "**This work could not be graded in full, so your instructor has to look at it.** "
    "Until they have, its score is not final, and what is still to mark shows as 0."
)
_BY_HAND = "Your instructor marks the written answers. Until they have, each shows as 0."
_HIDDEN_TEST = re.compile(r"^### BEGIN HIDDEN TESTS$.*?(?:^### END HIDDEN TESTS$|\Z)", re.M | re.S)
_SOLUTION_MARK = re.compile(r"^[ \t]*### (?:BEGIN|END) SOLUTION$\n?", re.M)


def marked_copy(notebook: Notebook | None, scheme: Scheme, result: Result) -> str:
    notebook = notebook or {"cells": []}
    theirs = [cell for cell in notebook["cells"] if not _is_demo(cell)]
    code = _code_answers(theirs, scheme) | {
        item.name: notebook["cells"][item.place]["source"]
        for item in result.items
        if item.place is not None
    }
    written = {t.cell: written_text(notebook, scheme, t) for t in scheme.tasks if is_written(t)}
    added = _added(theirs, scheme, code, written)
    items = {item.cell: item for item in result.items}

    cells = [*_notices(result), *added[-1]]
    for index, cell in enumerate(scheme.cells):
        name, is_answer = grade_id(cell), nbgrader_metadata(cell).get("solution")
        if name in code:
            cells.append({**cell, "source": _cut(code[name])})
        elif is_answer and cell["cell_type"] == "markdown" and written.get(name):
            cells.append({**cell, "source": _as_text(written[name])})
        elif name in items and cell["cell_type"] == "code" and not is_answer:
            cells.append({**cell, "outputs": _outputs(items[name], result)})
        elif not _is_demo(cell):
            cells.append(dict(cell))
        cells += added[index]
    return json.dumps({**scheme.notebook, "cells": cells}) + "\n"


def _notices(result: Result) -> list[dict[str, Any]]:
    """nbgrader's page heads any work with a number, so say why that may not be the grade."""
    if result.hold:
        held = (item for item in result.items if item.cell in result.held)
        told = (item.feedback for item in held if item.kind == "question" or not result.graded)
        why = map(_as_text, dict.fromkeys(told))
        return [_markdown("\n\n".join([_HELD, *why]), "not-final")]
    by_hand = any(item.status == "manual" and item.max_score for item in result.items)
    return [_markdown(_BY_HAND, "not-final")] if by_hand else []


def _code_answers(cells: list[Cell], scheme: Scheme) -> dict[str, str]:
    """A guess for each answer cell, which stands where no code of the student's was judged."""
    changed = [c for c in reversed(cells) if c["source"].strip() not in scheme.texts]
    changed.sort(key=lambda cell: cell["cell_type"] != "code")
    found = {}
    for slot, name in scheme.answer_names.items():
        matches = [c for c in changed if binds(c["source"], name)]
        matches += [c for c in changed if slot in (c.get("id"), grade_id(c))]
        if matches:
            found[slot] = matches[0]["source"]
    return found


def _added(
    cells: list[Cell], scheme: Scheme, code: dict[str, str], written: dict[str, str]
) -> dict[int, list[dict[str, Any]]]:
    """The cells that are shown nowhere else, by the index of the lesson's cell that they follow."""
    place = {cell["source"].strip(): index for index, cell in enumerate(scheme.cells)}
    slots = {grade_id(cell): index for index, cell in enumerate(scheme.cells)}
    place |= {source.strip(): slots[slot] for slot, source in code.items()}
    tests = {grade_id(cell) for cell in scheme.cells if nbgrader_metadata(cell).get("locked")}
    added: dict[int, list[dict[str, Any]]] = defaultdict(list)
    after, count = -1, 0
    for cell in cells:
        source = cell["source"].strip()
        if source in place:
            after = place[source]
        elif (name := grade_id(cell) or cell.get("id")) in tests:
            after = slots[str(name)]  # as in nbgrader, an edited test gives way to the released one
        elif source and not _is_part_of(written, source) and count < MAX_ADDED:
            count += 1
            is_code = cell["cell_type"] == "code"
            made = _code if is_code else _markdown
            added[after].append(
                made(_cut(source) if is_code else _as_text(source), f"added-{count}")
            )
    return added


def _is_part_of(written: dict[str, str], source: str) -> bool:
    return any(
        source.replace(written_label(name), "").replace(WRITTEN_STUB, "").strip() in text
        for name, text in written.items()
    )


def _outputs(item: Item, result: Result) -> list[dict[str, Any]]:
    # Only the feedback on a question is wholly ours. The rest may quote the student.
    if item.kind == "question" and result.graded:
        data = {"text/markdown": item.feedback, "text/plain": item.feedback}
        told = {"output_type": "display_data", "data": data, "metadata": {}}
    else:
        told = {"output_type": "stream", "name": "stdout", "text": item.feedback}
    if item.status in ("attention", "manual"):
        return [told]
    score = {"text/plain": repr(float(item.score))}  # where nbgrader's own tools look for it
    return [told, {"output_type": "execute_result", "data": score, **_UNCOUNTED}]


_UNCOUNTED: dict[str, Any] = {"metadata": {}, "execution_count": None}


def _is_demo(cell: Cell) -> bool:
    return bool(cell["source"].startswith("%%demo"))


def _cut(source: str) -> str:
    """Short enough to show, and without a hidden test, should an instructor's copy be handed in."""
    shown = _SOLUTION_MARK.sub("", _HIDDEN_TEST.sub("", source[:MAX_SOURCE]))
    return shown if len(source) <= MAX_SOURCE else f"{shown}\n[cut short]"


def _as_text(source: str) -> str:
    """One line of HTML, which neither Markdown nor MathJax looks into."""
    text = html.escape(_cut(source), quote=False).replace("\r", "").replace("\n", "&#10;")
    return f'<pre style="white-space: pre-wrap; word-break: normal; margin: 0">{text}</pre>'


def _markdown(source: str, cell_id: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": source}


def _code(source: str, cell_id: str) -> dict[str, Any]:
    return {"cell_type": "code", "id": cell_id, "source": source, "outputs": [], **_UNCOUNTED}
