"""A lesson's marking scheme: one folder that holds all that grading it takes.

notebook.ipynb         the lesson as last released, with the points of each cell
graded/NAME.cases      the saved cases of an exercise, or the key of a question
practice/NAME.cases    the cases that students were given, and that feedback may show
solutions.json         the instructor's code, for follow-through credit
earlier.txt            lines of text that earlier releases had, and that handouts still have
files/                 the instructor's data files, if any lie beside the notebook
"""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from partition_grader.errors import UserError
from partition_grader.notebooks.metadata import (
    Cell,
    Notebook,
    grade_id,
    nbgrader_metadata,
    points,
    task_name,
)
from partition_grader.questions import Key
from partition_lab.engine import store
from partition_lab.engine.cases import Suite
from partition_lab.engine.forms import ID_NAME


@dataclass(frozen=True)
class Task:
    """Something that carries points."""

    name: str
    cell: str  # the grade_id that holds the points
    points: float
    graded: Suite | Key | None  # None for a plain nbgrader cell, which is marked by hand

    @property
    def kind(self) -> Literal["exercise", "question"]:
        return "exercise" if isinstance(self.graded, Suite) else "question"

    def share(self, score: float, out_of: float) -> float:
        if score >= out_of:
            return self.points
        return min(self.points, round(self.points * score / out_of, 6))


class Scheme:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._practice: dict[str, Suite] = {}

    def graded_path(self, name: str) -> Path:
        return self.folder / "graded" / f"{name}.cases"

    def practice_path(self, name: str) -> Path:
        return self.folder / "practice" / f"{name}.cases"

    @property
    def notebook_path(self) -> Path:
        return self.folder / "notebook.ipynb"

    @property
    def earlier_path(self) -> Path:
        return self.folder / "earlier.txt"

    @property
    def solutions_path(self) -> Path:
        return self.folder / "solutions.json"

    @cached_property
    def solutions(self) -> list[tuple[str, str]]:
        """The instructor's code cells in order, each after the name of its exercise, or ""."""
        path = self.solutions_path
        return json.loads(path.read_bytes())["cells"] if path.exists() else []

    @property
    def files(self) -> Path:
        return self.folder / "files"

    @cached_property
    def notebook(self) -> Notebook:
        notebook: Notebook = json.loads(self.notebook_path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
        return notebook

    @property
    def lesson(self) -> str:
        return str(self.notebook["metadata"]["partition_lab"]["lesson"])

    @property
    def cells(self) -> list[Cell]:
        return list(self.notebook["cells"])

    @cached_property
    def texts(self) -> frozenset[str]:
        """What each cell says before a student has touched it."""
        return frozenset(cell["source"].strip() for cell in self.cells)

    @cached_property
    def lines(self) -> frozenset[str]:
        """Those of this release and of earlier ones, which no student wrote."""
        earlier = self.earlier_path.read_text("utf-8") if self.earlier_path.exists() else ""
        texts = *self.texts, earlier
        return frozenset(line.strip() for text in texts for line in text.splitlines())

    @cached_property
    def setup(self) -> str:
        """The cell of imports and shared helpers."""
        code = [cell for cell in self.cells if cell["cell_type"] == "code"]
        found = [c for c in code if c.get("id") == "setup"] or code[:1]
        return str(found[0]["source"]) if found and not grade_id(found[0]) else ""

    @cached_property
    def tasks(self) -> list[Task]:
        return [self.task(cell) for cell in self.cells if points(cell) is not None]

    def task(self, cell: Cell) -> Task:
        name = task_name(cell)
        path = self.graded_path(name)
        graded = load(path)["item"] if path.exists() else None
        if graded is None and f'check("{name}")' in cell["source"]:
            raise UserError(
                f"The saved cases of {name} are gone. Run `partition-lab course release`."
            )
        worth = points(cell) or 0.0
        graded = graded.worth(worth) if isinstance(graded, Key) else graded
        return Task(name, grade_id(cell), worth, graded)

    @cached_property
    def exercises(self) -> list[str]:
        return [task.name for task in self.tasks if isinstance(task.graded, Suite)]

    @cached_property
    def names(self) -> list[str]:
        """Of the tasks, without the time that their cases take to load."""
        return [task_name(cell) for cell in self.cells if points(cell) is not None]

    @cached_property
    def suites(self) -> dict[str, Suite]:
        """Each knows the other exercises of this lesson, whichever one it was drawn for."""
        return {
            task.name: replace(task.graded, siblings=[n for n in self.exercises if n != task.name])
            for task in self.tasks
            if isinstance(task.graded, Suite)
        }

    @cached_property
    def answer_names(self) -> dict[str, str]:
        """For the grade_id of each code cell that students fill in, the name that it binds."""
        code = (cell for cell in self.cells if cell["cell_type"] == "code")
        ids = (grade_id(cell) for cell in code if nbgrader_metadata(cell).get("solution"))
        return {name: ID_NAME if name == "student_id" else name for name in ids}

    def practice(self, name: str) -> Suite:
        if name not in self._practice:
            self._practice[name] = load(self.practice_path(name))["item"]
        return self._practice[name]

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the points, cases and keys, and not with the prose."""
        digest = hashlib.sha256()
        for task in self.tasks:
            digest.update(f"{task.cell} {task.points}".encode())
            digest.update(self.graded_path(task.name).read_bytes() if task.graded else b"")
        return digest.hexdigest()


def load(path: Path) -> dict[str, Any]:
    try:
        return dict(store.load(path))
    except ValueError as error:
        raise UserError(f"{error}.") from None
