"""What `partition-lab course release` and `course points` do."""

import contextlib
import math
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from partition_grader.course.config import Course
from partition_grader.course.release import private_items, saved_cases, verifying
from partition_grader.errors import UserError
from partition_grader.files import only_writer, write_text
from partition_grader.grading.scheme import Scheme, load
from partition_grader.lessons import catalog
from partition_grader.lessons.assembling import as_text
from partition_grader.lessons.helper import copy_helper, save_practice
from partition_grader.notebooks.metadata import points, task_name
from partition_grader.notebooks.reading import read_notebook
from partition_lab.engine.cases import Suite
from partition_lab.tiers import unknown


def release(
    course: Course, name: str, discard_marks: bool = False, worth: Mapping[str, float] | None = None
) -> bool:
    """Whether the lesson was released. If not, the course is as it was."""
    lesson = name if course.notebook("source", name).is_file() else _find(course, name)
    path = course.notebook("source", lesson)
    with only_writer(course.private):
        notebook = read_source(path)
        before = as_text(notebook)
        items = private_items.load_all(course, lesson, notebook)
        if not items and lesson not in course.lessons:
            raise UserError(f"{path.name} has no cell that starts with `# exercise: NAME`.")
        private_items.expand(notebook, lesson, items)
        _set_points(notebook, worth or {})
        if not verifying.verify(course, notebook, path.parent, items):
            print(f"{lesson} was not released.")
            return False

        from partition_grader.course.nbgrader.generate import generate

        scheme = Scheme(course.scheme(lesson))
        with _undone_on_error(scheme.folder, path):
            for item in items.values():
                saved_cases.save_item(scheme, item.name, item.graded, item.practice, item.digest)
            _draw_missing(course, lesson, notebook)
            _give_practice(scheme, notebook, path.parent)
            if (text := as_text(notebook)) != before:
                write_text(path, text)
            generate(course, lesson, discard_marks)
    tasks = Scheme(scheme.folder).tasks
    if by_hand := [task.cell for task in tasks if task.graded is None]:
        print(f"These cells have no spec, so they wait for a manual mark: {', '.join(by_hand)}.")
    total = sum(task.points for task in tasks)
    print(f"Released {lesson}, worth {total:g} points, to {course.folder('release', lesson)}.")
    return True


def _find(course: Course, name: str) -> str:
    try:
        return course.find_lesson(name)
    except UserError as error:
        own_path = course.notebook("source", Path(name).stem)
        if own_path.is_file():
            return own_path.stem
        raise UserError(f"{error} A lesson of your own belongs in {own_path}.") from None


def read_source(path: Path) -> NotebookNode:
    """The whole notebook, with its pictures, and an id for each cell."""
    checked = read_notebook(path)
    notebook = nbformat.v4.to_notebook_json(nbformat.reader.parse_json(path.read_bytes()))
    if notebook.get("nbformat") != 4 or len(notebook.cells) != len(checked.cells):
        raise UserError(f"{path.name} is not in notebook format 4. Save it from JupyterLab.")
    notebook.nbformat_minor = checked.nbformat_minor
    for cell, tidy in zip(notebook.cells, checked.cells, strict=True):
        cell.id, cell.source = tidy.id, tidy.source
    return notebook


def _set_points(notebook: NotebookNode, worth: Mapping[str, float]) -> None:
    cells = {task_name(cell): cell for cell in notebook.cells if points(cell) is not None}
    for name, value in worth.items():
        cell = cells.get(name) or cells.get(name.removeprefix("test_"))
        if cell is None:
            raise UserError(unknown(name, list(cells)))
        if not 0 <= value < math.inf:
            raise UserError(f"{value} is not a number of points.")
        cell.metadata["nbgrader"]["points"] = value


def _draw_missing(course: Course, lesson: str, notebook: NotebookNode) -> None:
    """Cases for a public item that was copied in from another lesson, or whose file is lost."""
    scheme = Scheme(course.scheme(lesson))
    public = {name for x in catalog.lessons() for name in x.exercises + x.questions}
    names = [task_name(cell) for cell in notebook.cells if points(cell) is not None]
    missing = [name for name in names if name in public and not scheme.graded_path(name).exists()]
    for name in missing:
        saved_cases.freeze_public(scheme.folder, name, saved_cases.seed(course, lesson, name))


def _give_practice(scheme: Scheme, notebook: NotebookNode, folder: Path) -> None:
    """The helper gets each item's practice cases, worth the points that count."""
    copy_helper(folder, ())  # new cases may use what an older helper does not know
    for cell in notebook.cells:
        worth, path = points(cell), scheme.practice_path(task_name(cell))
        if worth is not None and path.exists():
            item = load(path)["item"]
            if isinstance(item, Suite) and worth != item.max_score:
                share = worth / item.max_score
                item = replace(
                    item, credits=[replace(c, points=c.points * share) for c in item.credits]
                )
            save_practice(folder / "partition_lab", item)


@contextlib.contextmanager
def _undone_on_error(scheme: Path, source: Path) -> Iterator[None]:
    kept = [scheme, source.parent / "partition_lab"]
    text = source.read_bytes()
    with tempfile.TemporaryDirectory(dir=scheme.parents[1]) as backup:
        copies = {path: Path(backup, str(i)) for i, path in enumerate(kept) if path.exists()}
        for path, copy in copies.items():
            shutil.copytree(path, copy)
        try:
            yield
        except UserError:
            source.write_bytes(text)
            for path in kept:
                shutil.rmtree(path, ignore_errors=True)
                if path in copies:
                    shutil.move(copies[path], path)
            raise
