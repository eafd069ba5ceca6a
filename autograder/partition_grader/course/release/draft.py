"""A release is made in a folder of its own, and takes the old one's place once it is proved."""

import contextlib
import json
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from partition_grader.course.config import Course
from partition_grader.course.nbgrader.cells import Entering, Marks, create_tables
from partition_grader.course.nbgrader.gradebook import find_assignment, is_released
from partition_grader.course.nbgrader.guard import guard
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.course.release import rubric_file, saved_cases
from partition_grader.course.release.points import state_points
from partition_grader.errors import UserError
from partition_grader.files import write_text
from partition_grader.grading.scheme import Scheme, load
from partition_grader.grading.solutions import save_solutions
from partition_grader.lessons import catalog
from partition_grader.lessons.assembling import as_text
from partition_grader.lessons.helper import copy_helper, practice_path, save_practice
from partition_grader.notebooks.metadata import points, task_name
from partition_lab.engine.cases import Suite

_HELPER = "partition_lab"


@contextlib.contextmanager
def drafting(course: Course, lesson: str) -> Iterator["Draft"]:
    """A draft starts as a copy of the marking scheme that is in use."""
    draft, current = Draft(course, lesson), course.scheme(lesson)
    if draft.aside(0).exists() and not current.exists():  # a run was killed as it moved them
        shutil.move(draft.aside(0), current)
    shutil.rmtree(draft.folder, ignore_errors=True)
    try:
        draft.folder.mkdir(parents=True)
        if current.exists():
            shutil.copytree(current, draft.scheme.folder)
        yield draft
    finally:
        if current.exists() or not draft.aside(0).exists():  # or it holds the scheme's only copy
            shutil.rmtree(draft.folder, ignore_errors=True)
        with contextlib.suppress(OSError):
            course.drafts.rmdir()


class Draft:
    def __init__(self, course: Course, lesson: str) -> None:
        self.course, self.lesson, self.folder = course, lesson, course.drafts / lesson
        self.scheme = Scheme(self.folder / "scheme")  # it remembers, so ask it after `complete`
        self._cells: dict[str, Any] = {}  # of each notebook, for the gradebook
        self._moves: list[tuple[Path, Path]] = []  # what goes where

    def complete(self, notebook: NotebookNode) -> None:
        """Make all that is released from this source notebook."""
        from partition_grader.course.nbgrader.generate import data_files, generate

        course, lesson, scheme = self.course, self.lesson, self.scheme
        staged = course.moved(source=self.folder / "source", release=self.folder / "release")
        source, original = staged.folder("source", lesson), course.folder("source", lesson)
        if original.is_dir():
            shutil.copytree(original, source, copy_function=shutil.copyfile)
        self._draw_missing(notebook)
        exercises = self._give_practice(notebook, source)
        state_points(notebook, exercises)
        guard(notebook)
        write_text(staged.notebook("source", lesson), as_text(notebook))
        self._cells = generate(staged, lesson)

        released = json.loads(staged.notebook("release", lesson).read_bytes())
        released["metadata"].setdefault("partition_lab", {})["lesson"] = lesson
        before = Scheme(scheme.folder).lines if scheme.notebook_path.exists() else frozenset()
        write_text(scheme.notebook_path, json.dumps(released, indent=1))
        if before:
            scheme.earlier_path.unlink(missing_ok=True)
            write_text(scheme.earlier_path, "\n".join(sorted(before - Scheme(scheme.folder).lines)))
        shutil.rmtree(scheme.files, ignore_errors=True)
        for name in data_files(course, source):
            (scheme.files / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, scheme.files / name)
        save_solutions(scheme, staged.notebook("source", lesson))

        self._moves = [
            (scheme.folder, course.scheme(lesson)),
            (staged.folder("release", lesson), course.folder("release", lesson)),
            (source / _HELPER, original / _HELPER),
        ]
        self._replace_if_changed(
            staged.notebook("source", lesson), course.notebook("source", lesson)
        )
        self._write_rubric(notebook)

    def publish(self, marks: Marks = "keep") -> dict[str, tuple[float, float]]:
        """The gradebook and the files change together, or neither does.

        Returns the old and the new points of each cell whose manual marks are affected.
        """
        with open_gradebook(self.course, create=True) as db:
            create_tables(db)
            entering = Entering(db, self.course, self.lesson, marks)
            entering.enter(self._cells)
            with self._put_in_place():
                db.commit()
        return entering.repointed

    @contextlib.contextmanager
    def _put_in_place(self) -> Iterator[None]:
        """If anything fails, here or in the block, the old files come back."""

        def move(stack: contextlib.ExitStack, source: Path, target: Path) -> None:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source, target)
            stack.callback(shutil.move, target, source)

        with contextlib.ExitStack() as undo:
            for number, (new, target) in enumerate(self._moves):
                if (target := target.resolve()).exists():
                    move(undo, target, self.aside(number))
                move(undo, new, target)
            yield
            undo.pop_all()

    def aside(self, number: int) -> Path:
        """Where the old files wait while the new ones move in. The scheme is number 0."""
        return self.folder / "old" / str(number)

    def _draw_missing(self, notebook: NotebookNode) -> None:
        """Cases for a public item that is new here, or whose file is lost."""
        for name in (task_name(cell) for cell in notebook.cells if points(cell) is not None):
            if name in catalog.homes() and not self.scheme.graded_path(name).exists():
                seed = saved_cases.seed(self.course, self.lesson, name)
                saved_cases.save_public(self.scheme, name, saved_cases.draw_public(name, seed))

    def _give_practice(self, notebook: NotebookNode, folder: Path) -> list[str]:
        """The helper gets practice cases worth the points that count. Returns the exercises."""
        helper, exercises = folder / _HELPER, []
        shutil.rmtree(helper, ignore_errors=True)
        copy_helper(folder, ())  # new cases may use what an older helper does not know
        for cell in notebook.cells:
            name, worth = task_name(cell), points(cell)
            path = self.scheme.practice_path(name)
            if worth is None or not path.exists():
                continue
            graded = saved_cases.saved(self.scheme, name).get("item")  # far smaller than practice
            exercises += [name] if isinstance(graded, Suite) else []
            if isinstance(graded, Suite) and worth != graded.max_score:
                suite = load(path)["item"]
                share = worth / suite.max_score
                credits = [replace(c, points=c.points * share) for c in suite.credits]
                save_practice(helper, replace(suite, credits=credits))
            else:
                shutil.copyfile(path, practice_path(helper, name))
        return exercises

    def _replace_if_changed(self, new: Path, target: Path) -> None:
        if not target.exists() or target.read_bytes() != new.read_bytes():
            self._moves.append((new, target))

    def _write_rubric(self, notebook: NotebookNode) -> None:
        text = rubric_file.from_source(self.scheme, notebook)
        if text and not rubric_file.is_edited(self.course, self.lesson):
            for folder in self.scheme.folder, self.folder:
                write_text(folder / rubric_file.AS_WRITTEN, text)
            new = self.folder / rubric_file.AS_WRITTEN
            self._replace_if_changed(new, self.course.rubric(self.lesson))


def require_own_gradebook(course: Course, lesson: str) -> None:
    """Two courses in one database would overwrite each other's points and grades."""
    if course.shares_gradebook:
        with open_gradebook(course, create=True) as db:
            create_tables(db)
            find_assignment(db, course, lesson)
            here = course.scheme(lesson), course.folder("release", lesson)
            if is_released(db, lesson) and not any(path.exists() for path in here):
                raise UserError(
                    f"Another course has released {lesson} into this gradebook. "
                    "Give each course a database of its own."
                )
