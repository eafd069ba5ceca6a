"""Find the files that `partition-lab check` should run, and the lesson that each one is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.lessons.catalog import Lesson, lessons
from partition_grader.notebooks.reading import code_cells

_SKIPPED = ("partition_lab", "backups", "__pycache__", "site-packages", "node_modules")


@dataclass(frozen=True)
class Target:
    path: Path
    cells: Sequence[str]
    lesson: Lesson | None  # None for a file of loose answers

    @property
    def exercises(self) -> list[str]:
        """The lesson's exercises, or else those that the file so much as mentions."""
        if self.lesson:
            return self.lesson.exercises
        words = set(re.findall(r"\w+", "\n".join(self.cells)))
        return [name for lesson in lessons() for name in lesson.exercises if name in words]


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
    entries = sorted(p for p in folder.iterdir() if p.name[0] != "." and p.name not in _SKIPPED)
    files = (p for p in entries if p.suffix.lower() in (".ipynb", ".py") and p.is_file())
    works = [work for work in map(_read, files) if work.exercises]
    yield from works
    for below in [] if works else entries:
        if below.is_dir() and not below.is_symlink():
            yield from _in_folder(below)


def _read(path: Path) -> Target:
    cells = code_cells(path)
    text = "\n".join(cells)
    # By its checks and its first cell, which outlast a new file name and stripped metadata.
    named = set(re.findall(r"""^check\(["'](\w+)["']\)|glob\("(\w+)\*\.zip""", text, re.MULTILINE))
    words = {word for pair in named for word in pair}
    votes = Counter({x: len(words & {x.name, *x.exercises, *x.questions}) for x in lessons()})
    (lesson, most), *rest = votes.most_common()
    return Target(path, cells, lesson if most and not any(n for _, n in rest) else None)
