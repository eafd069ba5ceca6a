"""What `partition-lab course compose` does."""

import copy
import hashlib
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from partition_grader.course.compose import duration, first_cell
from partition_grader.course.compose.excerpt import excerpt
from partition_grader.course.compose.outline import Block
from partition_grader.course.compose.shelf import Source, find_items, is_called, sources
from partition_grader.course.config import Course
from partition_grader.course.release.releasing import release
from partition_grader.errors import UserError
from partition_grader.files import write_text
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons.assembling import as_text, find_helper, new_lesson
from partition_grader.lessons.cells import id_cells
from partition_grader.lessons.worked import worked_cells
from partition_grader.notebooks.metadata import nbgrader_metadata

_HOW_IT_WORKS = (
    "**How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the "
    "`raise NotImplementedError()` line with your code and run the cell, then run the `check` "
    'under it. If you are stuck, run `nudge("NAME")`, with the exercise\'s name, in a new cell. An '
    "answer may call your earlier answers and the functions of the next cell, and must leave its "
    "arguments as they were."
)
_FOR_A_WHOLE_LESSON = re.compile(r"^(?:.*\bBy the end\b|\*\*How it works)", re.MULTILINE)


@dataclass
class Part:
    source: Source
    asked: list[str]
    blocks: list[Block]

    @property
    def added(self) -> list[str]:
        return [block.name for block in self.blocks if block.name and block.name not in self.asked]


def compose(
    course: Course, name: str, words: Sequence[str], total: float | None = None, title: str = ""
) -> list[Part] | None:
    """Write source/NAME/NAME.ipynb and release it. None, and no trace, if it is not released."""
    shelf = sources(course)
    _require_free_name(course, name, shelf)
    parts = [part_of(source, asked) for source, asked in find_items(shelf, words).items()]
    if not parts:
        raise UserError("Name at least one lesson, exercise or question.")
    _require_distinct_names(parts)
    text, released = as_text(composed_notebook(name, title or name, parts)), False
    try:
        write_text(course.notebook("source", name), text)
        _copy_data(course, name, parts)
        homes = {
            block.name: part.source.name
            for part in parts
            for block in part.blocks
            if block.kind == "question" and part.source.is_in_course
        }
        is_new = name not in course.lessons and not course.students(name)
        released = release(course, name, total=total, new_numbers=is_new, taken_from=homes)
    finally:
        if not released:
            shutil.rmtree(course.folder("source", name), ignore_errors=True)
    return parts if released else None


def _require_free_name(course: Course, name: str, shelf: list[Source]) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", name, re.ASCII):
        raise UserError(f'"{name}" cannot name a notebook. Use letters, digits, - and _.')
    folder = course.folder("source", name)
    if folder.exists():
        raise UserError(
            f"{folder} exists, and may hold your edits. Edit it and run `partition-lab course "
            f"release {name}`, or delete it to compose it anew."
        )
    if any(is_called(source, name) or name in source.names for source in shelf):
        raise UserError(
            f"{name} is a lesson or an item. The new notebook's name comes first, as in "
            f"`partition-lab course compose hw3 {name}`."
        )


def _require_distinct_names(parts: list[Part]) -> None:
    homes: dict[str, str] = {}
    for part in parts:
        for name in (block.name for block in part.blocks if block.name):
            if homes.setdefault(name, part.source.name) != part.source.name:
                raise UserError(
                    f"{homes[name]} and {part.source.name} would each bring an item called "
                    f"{name}. Leave one of the two out, or rename yours."
                )


def part_of(source: Source, asked: list[str]) -> Part:
    lesson = source.outline
    if set(asked) == set(lesson.items):
        return Part(source, asked, lesson.blocks)
    return Part(source, asked, excerpt(lesson, asked, source.prompts))


def composed_notebook(name: str, title: str, parts: list[Part]) -> NotebookNode:
    blocks = [block for part in parts for block in part.blocks]
    time = duration.in_words(duration.minutes(blocks))
    cells = [
        new_markdown_cell(f"# {title}\n\nThis should take about {time}.\n\n{_HOW_IT_WORKS}"),
        new_code_cell(find_helper(name) + _first_cell(parts), id="setup"),
        *(id_cells() if any("ask(" in block.code for block in blocks if block.name) else ()),
        *(
            cell
            for number, part in enumerate(parts, 1)
            for cell in _cells(part, number, len(parts))
        ),
    ]
    _give_ids(cells, {cell.id for block in blocks if block.name for cell in block.cells})
    notebook = new_lesson(name, cells)
    notebook.metadata.partition_lab["composed_of"] = [part.source.name for part in parts]
    return notebook


def _first_cell(parts: list[Part]) -> str:
    public = (worked_cells(part.source.public)[""] for part in parts if part.source.public)
    standard = {k: v for cell in public for k, v in first_cell.functions_in(cell).items()}
    for part in parts:
        if not part.source.public:  # a private lesson's function may be another under that name
            own = first_cell.functions_in(part.source.outline.first_cell)
            standard = {k: v for k, v in standard.items() if k not in own}
    return first_cell.merge(
        {part.source.name: part.source.outline.first_cell for part in parts},
        {part.source.name: "\n".join(block.text for block in part.blocks) for part in parts},
        standard,
    )


def _cells(part: Part, number: int, parts: int) -> Iterator[NotebookNode]:
    lesson = part.source.outline
    opening = _FOR_A_WHOLE_LESSON.split(lesson.opening)[0].strip()
    heading = f"## Part {number}. {lesson.title}" if parts > 1 else f"## {lesson.title}"
    yield new_markdown_cell(f"{heading}\n\n{opening}".strip())
    for block in part.blocks:
        for cell in map(copy.deepcopy, block.cells):
            if not block.name and cell.cell_type == "markdown":
                cell.source = re.sub(r"\A(#{1,5} )", r"#\1", cell.source)
            yield cell


def _give_ids(cells: list[NotebookNode], of_items: set[str]) -> None:
    """Prose gets ids from its text, so that composing twice gives the same notebook."""
    fixed = {"setup", *of_items, *(cell.id for cell in id_cells())}
    for number, cell in enumerate(cells):
        if cell.id not in fixed and not nbgrader_metadata(cell):
            cell.id = hashlib.sha256(f"{number} {cell.source}".encode()).hexdigest()[:12]


def _copy_data(course: Course, name: str, parts: list[Part]) -> None:
    """The files that lie beside each lesson of the course, as it was last released."""
    for part in parts:
        files = Scheme(course.scheme(part.source.name)).files
        for path in (path for path in files.rglob("*") if path.is_file()):
            target = course.folder("source", name) / path.relative_to(files)
            if target.exists() and target.read_bytes() != path.read_bytes():
                raise UserError(f"Two of these lessons have different files called {path.name}.")
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
