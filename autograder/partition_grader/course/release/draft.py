"""A release is made in a folder of its own, and takes the old one's place once it is proved."""

import contextlib
import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from nbformat import NotebookNode

from partition_grader.course.config import Course
from partition_grader.course.nbgrader.guard import guard
from partition_grader.course.release import proof, saved_cases
from partition_grader.course.release.points import state_points
from partition_grader.files import write_text
from partition_grader.grading.scheme import Scheme, load
from partition_grader.grading.solutions import save_solutions
from partition_grader.grading.written import is_written
from partition_grader.lessons import catalog
from partition_grader.lessons.assembling import as_text
from partition_grader.lessons.helper import copy_helper, practice_path, save_practice
from partition_grader.notebooks.metadata import grade_id, points, task_name
from partition_grader.questions import Key
from partition_grader.worker import Launcher
from partition_lab.engine.cases import Suite

_HELPER = "partition_lab"


@dataclass
class Draft:
    lesson: str
    folder: Path
    cells: dict[str, Any] = field(default_factory=dict)  # of each notebook, for the gradebook
    moves: list[tuple[Path, Path]] = field(default_factory=list)  # what goes where

    @classmethod
    def begin(cls, course: Course, lesson: str) -> Self:
        """It starts as a copy of the marking scheme that is in use."""
        draft, current = cls(lesson, course.drafts / lesson), course.scheme(lesson)
        if draft._aside(0).exists() and not current.exists():  # a run was killed as it moved them
            shutil.move(draft._aside(0), current)
        shutil.rmtree(draft.folder, ignore_errors=True)
        draft.folder.mkdir(parents=True)
        if current.exists():
            shutil.copytree(current, draft.scheme.folder)
        return draft

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.folder / "scheme")

    def complete(self, course: Course, notebook: NotebookNode, launcher: Launcher) -> list[str]:
        """Make all that is released from this source notebook. Returns what is wrong with it."""
        from partition_grader.course.nbgrader.generate import data_files, generate

        lesson, scheme = self.lesson, self.scheme
        staged = course.moved(source=self.folder / "source", release=self.folder / "release")
        source, original = staged.folder("source", lesson), course.folder("source", lesson)
        if original.is_dir():
            shutil.copytree(original, source, copy_function=shutil.copyfile)
        self._draw_missing(course, notebook)
        exercises = self._give_practice(notebook, source)
        state_points(notebook, exercises)
        guard(notebook)
        write_text(staged.notebook("source", lesson), as_text(notebook))
        self.cells = generate(staged, lesson)

        released = json.loads(staged.notebook("release", lesson).read_bytes())
        released["metadata"].setdefault("partition_lab", {})["lesson"] = lesson
        write_text(scheme.notebook_path, json.dumps(released, indent=1))
        shutil.rmtree(scheme.files, ignore_errors=True)
        for name in data_files(course, source):
            (scheme.files / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, scheme.files / name)
        save_solutions(scheme, staged.notebook("source", lesson))

        self.moves = [
            (scheme.folder, course.scheme(lesson)),
            (staged.folder("release", lesson), course.folder("release", lesson)),
            (source / _HELPER, original / _HELPER),
        ]
        self._replace_if_changed(
            staged.notebook("source", lesson), course.notebook("source", lesson)
        )
        self._write_rubric(course, scheme, notebook)
        return proof.flaws(scheme, notebook, launcher)

    @contextlib.contextmanager
    def put_in_place(self) -> Iterator[None]:
        """If anything fails, here or in the block, the old files come back."""

        def move(stack: contextlib.ExitStack, source: Path, target: Path) -> None:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source, target)
            stack.callback(shutil.move, target, source)

        with contextlib.ExitStack() as undo:
            for number, (new, target) in enumerate(self.moves):
                if (target := target.resolve()).exists():
                    move(undo, target, self._aside(number))
                move(undo, new, target)
            yield
            undo.pop_all()

    def _aside(self, number: int) -> Path:
        return self.folder / "old" / str(number)

    def _draw_missing(self, course: Course, notebook: NotebookNode) -> None:
        """Cases for a public item that is new here, or whose file is lost."""
        public = {name for x in catalog.lessons() for name in x.exercises + x.questions}
        scheme = self.scheme
        for name in (task_name(cell) for cell in notebook.cells if points(cell) is not None):
            if name in public and not scheme.graded_path(name).exists():
                saved_cases.draw_public(course, self.lesson, scheme, name)

    def _give_practice(self, notebook: NotebookNode, folder: Path) -> list[str]:
        """The helper gets practice cases worth the points that count. Returns the exercises."""
        helper, exercises = folder / _HELPER, []
        shutil.rmtree(helper, ignore_errors=True)
        copy_helper(folder, ())  # new cases may use what an older helper does not know
        for cell in notebook.cells:
            worth, path = points(cell), self.scheme.practice_path(task_name(cell))
            if worth is None or not path.exists():
                continue
            item = load(path)["item"]
            exercises += [item.name] if isinstance(item, Suite) else []
            if isinstance(item, Suite) and worth != item.max_score:
                share = worth / item.max_score
                credits = [replace(c, points=c.points * share) for c in item.credits]
                save_practice(helper, replace(item, credits=credits))
            else:
                shutil.copyfile(path, practice_path(helper, item.name))
        return exercises

    def _replace_if_changed(self, new: Path, target: Path) -> None:
        if not target.exists() or target.read_bytes() != new.read_bytes():
            self.moves.append((new, target))

    def _write_rubric(self, course: Course, scheme: Scheme, notebook: NotebookNode) -> None:
        """The course's copy follows the source notebook, until the instructor edits it."""
        sources = {grade_id(cell): cell.source for cell in notebook.cells}
        sections = [
            f"## `{task.name}` ({task.points:g} points)\n\n{key.prompt}\n\n"
            f"**Model answer.** {_model_and_rubric(sources[task.cell], key)}\n"
            for task in scheme.tasks
            if is_written(task) and isinstance(key := task.graded, Key)
        ]
        path, last = course.rubric(self.lesson), scheme.folder / "rubric.md"
        edited = path.exists() and (not last.exists() or path.read_bytes() != last.read_bytes())
        if sections and not edited:
            for target in last, self.folder / "rubric.md":
                write_text(target, "\n".join([f"# Written answers in {self.lesson}\n", *sections]))
            self._replace_if_changed(self.folder / "rubric.md", path)


def _model_and_rubric(source: str, key: Key) -> str:
    """As the question's cell has them, where the instructor may have edited them."""
    if found := re.search(r"### BEGIN SOLUTION(.*)### END SOLUTION", source, re.S):
        return found[1].strip().replace("\n\nRubric:", "", 1)
    return f"{key.why}\n\n" + "\n".join(f"- {line}" for line in key.rubric)


@contextlib.contextmanager
def drafting(course: Course) -> Iterator[None]:
    """Leaves no draft behind, unless it holds the only copy of a scheme."""
    try:
        yield
    finally:
        for folder in course.drafts.glob("*"):
            if course.scheme(folder.name).exists() or not (folder / "old" / "0").exists():
                shutil.rmtree(folder, ignore_errors=True)
        with contextlib.suppress(OSError):
            course.drafts.rmdir()
