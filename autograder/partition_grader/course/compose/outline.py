"""A lesson's notebook as blocks: text, exercises, questions and demos, each with its own cells."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from partition_grader.course.nbgrader.guard import is_guard
from partition_grader.lessons.markers import marker
from partition_grader.notebooks.metadata import grade_id, nbgrader_metadata, points, task_name

_HEADING = re.compile(r"^(?=#{1,6} )", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
_OF_AN_ITEM = re.compile(r"""\*\*Question `(\w+)`\*\*|(?:ask|check)\(["'](\w+)["']\)""")
_DEMO = re.compile(r"^%%demo.*", re.MULTILINE)
_BUILDS_ON = re.compile(r"<!--\s*builds on:(.*?)-->", re.DOTALL)
_ID_CELLS = ("prompt_student_id", "student_id")


@dataclass(eq=False)
class Block:
    kind: Literal["text", "exercise", "question", "demo"]
    section: int  # counts the `##` headings before it
    cells: list[NotebookNode] = field(default_factory=list)
    name: str = ""

    @property
    def text(self) -> str:
        return "\n\n".join(cell.source for cell in self.cells)

    @property
    def prose(self) -> str:
        return "\n\n".join(c.source for c in self.cells if c.cell_type == "markdown")

    @property
    def code(self) -> str:
        return "\n".join(c.source for c in self.cells if c.cell_type == "code")

    @property
    def points(self) -> float:
        return sum(points(cell) or 0.0 for cell in self.cells)

    @property
    def runs_on(self) -> list[str]:
        """The exercises that a demo waits for."""
        return _demo_line(self.code)[1:]


@dataclass
class Outline:
    title: str
    opening: str  # what stands under the title
    first_cell: str
    blocks: list[Block]

    @property
    def items(self) -> dict[str, Block]:
        return {block.name: block for block in self.blocks if block.name}

    def builds_on(self, section: int) -> set[int]:
        """The earlier sections that its `<!-- builds on: A; B -->` names, or else all of them."""
        heads = {b.section: b.prose for b in self.blocks if b.prose.startswith("## ")}
        said = _BUILDS_ON.search(heads.get(section, ""))
        named = {" ".join(title.split()) for title in said[1].split(";")} if said else {""}
        titles = {head[3:].partition("\n")[0].strip(): n for n, head in heads.items()}
        if named <= {*titles, "nothing"}:
            return {titles[title] for title in named & set(titles)}
        return set(range(section))  # also when a heading has been renamed since


def outline(notebook: NotebookNode, name: str) -> Outline:
    found = Outline(name, "", "", [])
    names = {task_name(cell) for cell in notebook.cells if points(cell) is not None}
    section = 0
    cells = [c for c in notebook.cells if c.id not in _ID_CELLS and grade_id(c) not in _ID_CELLS]
    for cell in (piece for whole in cells for piece in _at_headings(whole)):
        if cell.id == "setup":
            found.first_cell = cell.source
        elif item := _item_of(cell, names):
            if item not in found.items:
                found.blocks.append(Block("question", section, name=item))
            found.items[item].cells.append(cell)
            if grade_id(cell) == item and re.search(rf"^def {item}\(", cell.source, re.MULTILINE):
                found.items[item].kind = "exercise"
        elif marker(cell) or is_guard(cell):
            continue  # an item that was never released, or a cell that each release adds
        elif cell.cell_type == "markdown" and cell.source.startswith("# ") and not found.blocks:
            title, _, found.opening = cell.source.partition("\n")
            found.title = re.sub(r"^# (\d+\. )?", "", title)
        elif found.blocks and cell.cell_type == "code" and "--picture" in _demo_line(cell.source):
            found.blocks[-1].cells.append(cell)
        else:
            section += cell.cell_type == "markdown" and cell.source.startswith("## ")
            is_demo = cell.cell_type == "code" and _demo_line(cell.source)
            found.blocks.append(Block("demo" if is_demo else "text", section, [cell]))
    return found


def _demo_line(code: str) -> list[str]:
    found = _DEMO.search(code)
    return found[0].split() if found else []


def _at_headings(cell: NotebookNode) -> list[NotebookNode]:
    """A cell often ends one topic and starts the next."""
    if cell.cell_type != "markdown" or nbgrader_metadata(cell) or _OF_AN_ITEM.match(cell.source):
        return [cell]
    masked = _FENCED.sub(lambda code: " " * len(code[0]), cell.source)
    cuts = sorted({0, *(found.start() for found in _HEADING.finditer(masked)), len(masked)})
    pieces = []
    for start, end in pairwise(cuts):
        piece = new_markdown_cell(cell.source[start:end].strip(), metadata=cell.metadata)
        if pictures := {k: v for k, v in cell.get("attachments", {}).items() if k in piece.source}:
            piece.attachments = pictures
        pieces += [piece] if piece.source else []
    return pieces


def _item_of(cell: NotebookNode, names: set[str]) -> str:
    said, marked = _OF_AN_ITEM.match(cell.source), marker(cell)
    candidates = task_name(cell), marked and marked[1], said and (said[1] or said[2])
    return next((name for name in candidates if name in names), None) or ""
