"""Find the files that `partition-lab check` should run, and the lesson that each one is."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from partition_grader.clutter import is_clutter
from partition_grader.errors import UserError
from partition_grader.grading.choosing import read_work
from partition_grader.lessons.catalog import Lesson, lessons
from partition_grader.notebooks.identity import checked_names, is_handout, which_lesson
from partition_grader.notebooks.program import Program, program

_OURS = ("partition_lab", "backups")


@dataclass(frozen=True)
class Target:
    path: Path
    code: Program
    lesson: Lesson | None  # None for a file of loose answers

    @property
    def exercises(self) -> list[str]:
        """Those that the file so much as mentions. An older copy of a lesson may lack some."""
        words = set(re.findall(r"\w+", "\n".join(self.code.cells)))
        homes = [self.lesson] if self.lesson else lessons()
        return [name for lesson in homes for name in lesson.exercises if name in words]

    @property
    def attempted(self) -> list[str]:
        """A guess, from the text alone, at the exercises that are no longer stubs."""
        written = "\n".join(cell for cell in self.code.cells if "NotImplementedError" not in cell)
        return [name for name in self.exercises if f"def {name}(" in written]

    @property
    def lacks(self) -> list[str]:
        has = self.exercises
        return [name for name in self.lesson.exercises if name not in has] if self.lesson else []


def find_targets(paths: Sequence[Path]) -> list[Target]:
    found: list[Target] = []
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} does not exist.")
        inside = list(_in_folder(path)) if path.is_dir() else [_read(path)]
        if not inside:
            raise UserError(f"{path} holds no notebook or Python file with an exercise in it.")
        found += inside
    return list({work.path.resolve(): work for work in found}.values())


def _in_folder(folder: Path) -> Iterator[Target]:
    """The work in a folder or, if it holds none itself, in the folders below it."""
    entries = sorted(p for p in folder.iterdir() if not is_clutter(p.name) and p.name not in _OURS)
    works = []
    for path in (p for p in entries if p.suffix.lower() in (".ipynb", ".py") and p.is_file()):
        # A damaged lesson is worth stopping for. A stray file that cannot be read is not.
        is_ours = path.stem in (lesson.name for lesson in lessons())
        with contextlib.nullcontext() if is_ours else contextlib.suppress(UserError):
            works.append(_read(path))
    works = [work for work in works if work.exercises]
    yield from works
    for below in [] if works else entries:
        if below.is_dir() and not below.is_symlink():
            yield from _in_folder(below)


def _read(path: Path) -> Target:
    notebook, known = read_work(path), {lesson.name: lesson for lesson in lessons()}
    names = {name: lesson.items for name, lesson in known.items()}
    lesson = known.get(which_lesson(notebook, names) or "") if is_handout(notebook) else None
    answers = [name for listed in names.values() for name in listed]
    if lesson and checked_names(notebook).intersection(answers) - set(names[lesson.name]):
        lesson = None  # it has exercises of several lessons, and all are to be checked
    return Target(path, program(notebook, answers), lesson)
