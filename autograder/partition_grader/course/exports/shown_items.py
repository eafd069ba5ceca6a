"""A result's items, with all that a page shows of them, also if an older version stored them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from partition_grader.course.config import Course
from partition_grader.course.grades.final import Standing
from partition_grader.errors import UserError
from partition_grader.grading.results import Item
from partition_grader.notebooks.metadata import grade_id
from partition_grader.notebooks.reading import read_plainly

_VERDICT = re.compile(r"^[✓✗○] .*\n?", re.MULTILINE)


def shown_items(course: Course, lesson: str, standing: Standing) -> dict[str, Item]:
    """By cell. The first results kept one text an item, and left the code to the marked copy."""
    items = standing.result.items if standing.result else []
    if standing.result is None or standing.result.rules > 1:
        return {item.cell: item for item in items}
    sources = {}
    with suppress(UserError):
        copy = read_plainly(course.notebook("autograded", lesson, standing.person.id))
        sources = {grade_id(c): c["source"] for c in copy["cells"] if c["cell_type"] == "code"}
    return {item.cell: _taken_apart(item, sources) for item in items}


def _taken_apart(item: Item, sources: Mapping[str, str]) -> Item:
    before, *after = _VERDICT.split(item.feedback, maxsplit=1)
    if not after:
        return replace(item, note=item.feedback if item.status == "attention" else "")
    source = sources.get(item.name, "") if item.status != "unanswered" else ""
    if item.kind == "question":
        reply = source.removeprefix(f"{item.name} = ").strip()
        return replace(item, asked=before.strip(), why=after[0].strip(), reply=reply)
    blocks = after[0].strip("\n").split("\n\n")[bool(item.aspects) :]
    example = "\n\n".join(block for block in blocks if not block.startswith("  Hint: "))
    return replace(item, code=source, example=example)
