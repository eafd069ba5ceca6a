"""All that a course can compose from: its own lessons, with their edits, and the public ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from partition_grader.course.compose.outline import Outline, outline
from partition_grader.course.config import Course
from partition_grader.course.release.releasing import read_source
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme, load
from partition_grader.lessons import catalog
from partition_grader.lessons.assembling import source_notebook
from partition_grader.lessons.markers import is_secret
from partition_lab.tiers import PRACTICE, unknown


@dataclass(eq=False)
class Source:
    name: str
    course: Course
    public: catalog.Lesson | None

    @property
    def folder(self) -> Path:
        return self.course.folder("source", self.name)

    @property
    def is_in_course(self) -> bool:
        return self.name in self.course.lessons and self.folder.is_dir()

    @cached_property
    def notebook(self) -> NotebookNode:
        if self.public and not self.is_in_course:
            return source_notebook(self.public)
        return read_source(self.course.notebook("source", self.name))

    @cached_property
    def outline(self) -> Outline:
        return outline(self.notebook, self.name)

    @property
    def is_composed(self) -> bool:
        return not self.public and "composed_of" in self.notebook.metadata.partition_lab

    @property
    def names(self) -> list[str]:
        if self.public and not self.is_in_course:  # without the time that its specs take to load
            return self.public.items
        return list(self.outline.items)

    @property
    def private_names(self) -> list[str]:
        items = self.outline.items if self.is_in_course else {}
        return [
            name
            for name, block in items.items()
            if any(map(is_secret, block.cells)) or (self.course.specs / f"{name}.py").exists()
        ]

    @cached_property
    def prompts(self) -> dict[str, str]:
        """One wording of each question whose numbers vary."""
        scheme = Scheme(self.course.scheme(self.name))
        folder = scheme.practice_path("").parent if self.is_in_course else PRACTICE
        asked = (name for name, block in self.outline.items.items() if "ask(" in block.code)
        paths = {name: folder / f"{name}.cases" for name in asked}
        return {name: load(p)["item"].variants[0] for name, p in paths.items() if p.exists()}


def sources(course: Course) -> list[Source]:
    """An item belongs to the first of these that has it, so composed notebooks come last."""
    public = {lesson.name: lesson for lesson in catalog.lessons()}
    own = [Source(name, course, None) for name in course.lessons if name not in public]
    own = [source for source in own if source.is_in_course]
    shipped = [Source(name, course, lesson) for name, lesson in public.items()]
    return [*shipped, *sorted(own, key=lambda source: source.is_composed)]


def find_items(shelf: Sequence[Source], words: Sequence[str]) -> dict[Source, list[str]]:
    """The items that the words name, by lesson. A lesson's name or number stands for all of its."""
    homes = {name: source for source in reversed(shelf) for name in source.names}
    # A private item that is named like a public one takes its place.
    homes |= {name: source for source in reversed(shelf) for name in source.private_names}
    by_folded_name = {name.casefold(): name for name in homes}
    chosen: dict[Source, dict[str, None]] = {}
    for word in (word.removesuffix(".ipynb") for word in words):
        lesson = next((source for source in shelf if is_called(source, word)), None)
        name = word if word in homes else by_folded_name.get(word.casefold())
        if name:
            chosen.setdefault(homes[name], {})[name] = None
        elif lesson:
            chosen.setdefault(lesson, {}).update(dict.fromkeys(lesson.names))
        else:
            known = [*homes, *(source.name for source in shelf)]
            raise UserError(f"{unknown(word, known)} `partition-lab course items` lists them all.")
    return {source: list(names) for source, names in chosen.items()}


def is_called(source: Source, word: str) -> bool:
    number = source.name[:2] if source.public else ""
    return word.casefold() == source.name.casefold() or word.zfill(2) == number
