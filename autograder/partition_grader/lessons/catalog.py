"""The lessons that ship with Partition Lab. A spec is imported only when it is asked for."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from partition_grader.errors import UserError

if TYPE_CHECKING:
    from partition_grader.questions import Key, Question
    from partition_grader.spec import Exercise
    from partition_lab.engine.cases import Suite

PACKAGE = Path(__file__).parents[1]
CHECKOUT = PACKAGE.parent.parent
SOLUTIONS = PACKAGE / "solutions" if (PACKAGE / "solutions").is_dir() else CHECKOUT / "solutions"

_CELL = re.compile(r'^# %%(?: \[?(\w+)\]?(?:="(.*)")?)? *\n', re.MULTILINE)


class Authored(NamedTuple):
    """A cell of a lesson's text, which starts with a line such as `# %% exercise="softmax"`."""

    kind: str  # markdown, exercise, question or demo, and "" for the first code cell
    label: str  # what stands between the quotes
    source: str


@dataclass(frozen=True)
class Lesson:
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def text(self) -> str:
        return self.path.read_text(encoding="utf-8")

    @property
    def title(self) -> str:
        return str(re.findall(r"^# # (?:\d+\. )?(.+)$", self.text, re.MULTILINE)[0])

    @cached_property
    def cells(self) -> list[Authored]:
        _, *pieces = _CELL.split(self.text)
        cells = []
        for kind, label, source in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            text = re.sub(r"(?m)^# ?", "", source) if kind == "markdown" else source
            cells.append(Authored(kind or "", label or "", text.strip()))
        return cells

    @cached_property
    def exercises(self) -> list[str]:
        return [cell.label for cell in self.cells if cell.kind == "exercise"]

    @cached_property
    def questions(self) -> list[str]:
        return [cell.label for cell in self.cells if cell.kind == "question"]

    @property
    def items(self) -> list[str]:
        return self.exercises + self.questions

    @property
    def specs(self) -> Path:
        return PACKAGE / "specs" / f"l{self.name[:2]}"

    def copy_in(self, folder: Path) -> Path:
        return folder / f"{self.name}.ipynb"

    def exercise(self, name: str) -> Exercise:
        spec: Exercise = import_module(f"partition_grader.specs.{self.specs.name}.{name}").SPEC
        return spec

    def draw(self, name: str, seed: int) -> Suite:
        from partition_grader.cases.drawing import draw_suite

        return draw_suite(self.exercise(name), seed, self.exercises)

    def question(self, name: str) -> Question:
        questions = import_module(f"partition_grader.specs.{self.specs.name}.quiz").QUESTIONS
        found: Question = {question.name: question for question in questions}[name]
        return found

    @cache  # noqa: B019 (a lesson lasts as long as the process)
    def key(self, name: str) -> Key:
        from partition_grader.questions import freeze_key

        return freeze_key(self.question(name))


@cache
def lessons() -> list[Lesson]:
    return [Lesson(path) for path in sorted(SOLUTIONS.glob("[0-9][0-9]_*.py"))]


def find_lesson(name: str) -> Lesson:
    """A lesson by its name, its file or its number: "05_contrastive_divergence", "05" or "5"."""
    wanted = Path(name).stem.lower()
    for lesson in lessons():
        if wanted == lesson.name or wanted.zfill(2) == lesson.name[:2]:
            return lesson
    known = ", ".join(lesson.name for lesson in lessons())
    raise UserError(f'There is no lesson called "{name}". The lessons are: {known}.')


@cache
def homes() -> dict[str, Lesson]:
    """The lesson of each exercise and question."""
    return {name: lesson for lesson in lessons() for name in lesson.items}


def lesson_of(name: str) -> Lesson:
    if name not in homes():
        from partition_lab.tiers import unknown

        raise UserError(unknown(name, list(homes())))
    return homes()[name]
