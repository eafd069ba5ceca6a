"""A lesson's solutions handout: its text, its solutions, and each answer with its reasons."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from markupsafe import Markup
from nbformat import NotebookNode

from partition_grader.course.classroom.chosen import keys_of
from partition_grader.course.classroom.papers import Asked
from partition_grader.course.compose.outline import Block
from partition_grader.course.compose.shelf import Source, is_called, sources
from partition_grader.course.config import Course
from partition_grader.course.marking.rubrics import bare
from partition_grader.errors import UserError
from partition_grader.notebooks.metadata import nbgrader_metadata
from partition_grader.pages import markup
from partition_grader.pages.rendering import write_page
from partition_grader.questions import Key

_PLUMBING = re.compile(
    r"^def _find_helper\(.*?^_find_helper\(\)$|^%%demo[^\n]*"
    r"|^(?:check|ask)\([\"']\w+[\"']\)[^\n]*|^from partition_lab import ask, check[^\n]*\n?",
    re.M | re.S,
)


def find_source(course: Course, lesson: str) -> Source:
    """A lesson of the course, or a public one that the course does not use."""
    shelf = sources(course)
    called = [source for source in shelf if is_called(source, lesson)]
    called = called or [source for source in shelf if source.name == course.find_lesson(lesson)]
    if not called:
        raise UserError(f"The source of {lesson} is gone.")
    return called[0]


def write_solutions(source: Source, output: Path) -> None:
    lesson, keys = source.outline, keys_of(source, source.names)
    parts: list[Markup | Asked] = [_prose(lesson.opening), _code(lesson.first_cell)]
    for block in lesson.blocks:
        parts += _parts(block, keys)
    write_page(output, "solutions.html", title=lesson.title, parts=[part for part in parts if part])


def _parts(block: Block, keys: Mapping[str, Key]) -> Iterator[Markup | Asked]:
    if (key := keys.get(block.name)) and _is_ours(block):
        yield Asked.plainly(key)
        return
    for cell in block.cells[:1] if block.kind == "demo" else block.cells:  # the rest only draws
        meta = nbgrader_metadata(cell)
        if cell.cell_type == "markdown":
            yield _prose(cell.source, cell.get("attachments", {}))
        elif cell.cell_type == "code" and (meta.get("solution") or not meta.get("grade")):
            yield _code(cell.source)


def _is_ours(block: Block) -> bool:
    """A plain nbgrader question is not: its text stands in a cell above."""
    return "**Question `" in block.prose


def _prose(text: str, attachments: NotebookNode | None = None) -> Markup:
    pictures = {
        name: "".join(next(iter(b.values()), "")) for name, b in (attachments or {}).items()
    }
    return markup.markdown(re.sub(r"(?s)<!--.*?-->", "", bare(text)), pictures)


def _code(source: str) -> Markup:
    shown = _PLUMBING.sub("", bare(source)).strip()
    return markup.code(shown) if shown else Markup()
