"""The instructor's own exercises and questions: a cell each, with or without a file in specs/."""

import contextlib
import hashlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from partition_grader.cases.drawing import freeze
from partition_grader.course.config import Course
from partition_grader.course.release import saved_cases
from partition_grader.course.release.own import exercise, layout, question, running
from partition_grader.course.release.own.exercise import Solution
from partition_grader.course.release.own.running import Slip
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme, load
from partition_grader.lessons.assembling import FIND_HELPER, FORMAT, KERNEL
from partition_grader.lessons.cells import (
    MARKER,
    definition_id,
    exercise_cells,
    id_cells,
    is_secret,
    marker,
    question_cells,
)
from partition_grader.lessons.helper import PRACTICE_SEED
from partition_grader.notebooks.metadata import grade_id, points, task_name
from partition_grader.questions import Key, Question, freeze_key
from partition_grader.spec import Exercise
from partition_lab.engine.cases import Suite
from partition_lab.engine.codec import encode

_IMPORTS = "from partition_lab import ask, check, nudge, solution"


@dataclass(frozen=True)
class Own:
    name: str
    spec: Exercise | Question | None  # None for an exercise whose cell and saved cases still agree
    graded: Suite | Key
    practice: Suite | None
    digest: str
    solution: Solution | None = None  # if the spec was derived from it


def load_all(course: Course, lesson: str, notebook: NotebookNode) -> dict[str, Own]:
    """Each private item. Its cases last until something that they were made from changes."""
    _add_setup(notebook, lesson)
    for cell in notebook.cells:
        layout.check(cell)
    marked = [found[1] for cell in notebook.cells if (found := marker(cell))]
    defined = {*map(layout.asks, notebook.cells)} - {*map(layout.exercise_name, notebook.cells)}
    built = [task_name(c) for c in notebook.cells if points(c) is not None and not marker(c)]
    built = [name for name in built if name not in defined]
    for name in marked:
        if name in built or marked.count(name) > 1:
            raise UserError(f"{lesson} already has a cell for {name}. Remove one, or rename it.")
    items = _from_cells(course, lesson, notebook, marked + built)
    filed = marked + [name for name in built if (course.specs / f"{name}.py").exists()]
    return items | {n: _load(course, lesson, n, marked + built) for n in filed if n not in items}


def _from_cells(
    course: Course, lesson: str, notebook: NotebookNode, siblings: list[str]
) -> dict[str, Own]:
    """The items that need no file. Each sees the first code cell and the exercises above it."""
    cells = [cell for cell in notebook.cells if layout.exercise_name(cell) or layout.asks(cell)]
    if not any(map(layout.is_whole, cells)):
        return {}
    while not layout.is_whole(cells[-1]):
        cells.pop()
    folder, scheme = course.folder("source", lesson), Scheme(course.scheme(lesson))
    setup = next(cell.source for cell in notebook.cells if cell.id == "setup")
    items, above = {}, hashlib.sha256(_data_digest(folder) + setup.encode())
    with running.beside(folder):
        scope = running.first_cell(setup)
        for cell in cells:
            name = layout.exercise_name(cell) or layout.asks(cell)
            solution, own = Solution(name, cell.source, scope), above.copy()
            own.update(MARKER.sub("", cell.source).strip().encode())
            with running.blamed(solution.label):
                if layout.is_whole(cell) and (course.specs / f"{name}.py").exists():
                    raise Slip(f"specs/{name}.py is its spec too. Remove the one or the other.")
                if layout.asks(cell):
                    spec = question.derive(name, cell.source, scope)
                    key = freeze_key(spec)
                    items[name] = Own(
                        name, spec, key, None, hashlib.sha256(encode(key)).hexdigest()
                    )
                    continue
                if layout.is_whole(cell):
                    seed = saved_cases.seed(course, lesson, name)
                    items[name] = _exercise(scheme, solution, own.hexdigest(), seed, siblings)
                with contextlib.suppress(Exception):  # it matters only to a cell that calls it
                    scope = solution.names()
                above.update(MARKER.sub("", solution.code).strip().encode())
    return items


def _exercise(
    scheme: Scheme, solution: Solution, digest: str, seed: int, siblings: list[str]
) -> Own:
    name, saved = solution.name, _saved(scheme, solution.name)
    if saved.get("spec") == digest:
        return Own(name, None, saved["item"], scheme.practice(name), digest)
    calls = saved["item"].cases[0].repeats if isinstance(saved.get("item"), Suite) else 0
    print(f"Drawing the cases of {name}", file=sys.stderr)
    spec = exercise.derive(solution, calls)
    graded, practice = exercise.suites(spec, seed, siblings)
    return Own(name, spec, graded, practice, digest, solution)


def _saved(scheme: Scheme, name: str) -> dict[str, Any]:
    return load(scheme.graded_path(name)) if scheme.graded_path(name).exists() else {}


def _data_digest(folder: Path) -> bytes:
    """Of the files beside the notebook, which a solution may read."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        skipped = any(x.startswith((".", "__pycache__", "partition_lab")) for x in parts)
        if path.is_file() and path.suffix != ".ipynb" and not skipped:
            digest.update(path.read_bytes())
    return digest.digest()


def expand(notebook: NotebookNode, lesson: str, own: dict[str, Own]) -> None:
    """Turn marked cells into nbgrader's cells, and bring questions up to date with their specs."""
    keys = {name: item.graded for name, item in own.items() if isinstance(item.graded, Key)}
    built = {task_name(cell): points(cell) for cell in notebook.cells if points(cell) is not None}
    keys = {name: key.worth(built.get(name, key.points) or 0.0) for name, key in keys.items()}
    made_ids = {cell.id for key in keys.values() for cell in question_cells(key)}
    defined = {layout.asks(cell) for cell in notebook.cells}
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        if name := layout.asks(cell):
            cells += [
                new_code_cell(cell.source, id=definition_id(name)),
                *question_cells(keys[name]),
            ]
        elif found := marker(cell):
            cells += _expanded(cell, found[0], own[found[1]])
        elif points(cell) is not None and (name := task_name(cell)) in keys:
            cells += [] if name in defined else question_cells(keys[name])
        elif cell.id not in made_ids and not _belongs_to(cell, keys):
            cells.append(cell)
    if any(key.form.variants for key in keys.values()) and "student_id" not in map(grade_id, cells):
        after = 1 + next(i for i, cell in enumerate(cells) if cell.id == "setup")
        cells[after:after] = id_cells()
    notebook.cells = cells


def _belongs_to(cell: NotebookNode, keys: dict[str, Key]) -> bool:
    return any(
        name == grade_id(cell) or cell.id in (f"ask_{name}", f"check_{name}") for name in keys
    )


def _expanded(cell: NotebookNode, kind: str, item: Own) -> list[NotebookNode]:
    if (kind == "question") != isinstance(item.graded, Key):
        raise UserError(f"{item.name} is marked as {kind}, but its spec is not that of one.")
    if isinstance(item.graded, Key):
        return question_cells(item.graded)
    return exercise_cells(item.name, MARKER.sub("", cell.source).strip(), item.graded.max_score)


def _add_setup(notebook: NotebookNode, lesson: str) -> None:
    """Make a notebook of the instructor's into a lesson, whose first code cell gets the helper."""
    notebook.metadata.setdefault("kernelspec", KERNEL)
    notebook.metadata.setdefault("partition_lab", {"format": FORMAT})["lesson"] = lesson
    if any(cell.id == "setup" for cell in notebook.cells):
        return
    at = next((i for i, cell in enumerate(notebook.cells) if cell.cell_type == "code"), 0)
    first = notebook.cells[at] if notebook.cells else new_markdown_cell()
    if first.cell_type != "code" or is_secret(first) or grade_id(first) or first.source[:2] == "%%":
        notebook.cells.insert(at, first := new_code_cell())
    first.id = "setup"
    if _IMPORTS not in first.source:
        finder = FIND_HELPER.replace("LESSON", lesson)
        first.source = f"{finder}{_IMPORTS}\n\n{first.source}".strip()


def _load(course: Course, lesson: str, name: str, siblings: list[str]) -> Own:
    path, scheme = course.specs / f"{name}.py", Scheme(course.scheme(lesson))
    if not path.is_file():
        raise UserError(
            f"{name} has no spec. Give an exercise's cell a ### BEGIN CASES block, or a question's "
            f"a PROMPT and an ANSWER. Or write {path}."
        )
    texts = (p.read_bytes() for p in [path, *sorted(course.specs.glob("_*.py"))])
    digest = hashlib.sha256(b"\0".join(texts)).hexdigest()
    saved = _saved(scheme, name)
    with as_users_error(path):
        spec = _import(path)
        if saved.get("spec") == digest:
            practice = scheme.practice(name) if isinstance(spec, Exercise) else None
            return Own(name, spec, saved["item"], practice, digest)
        if not isinstance(spec, Exercise):
            return Own(name, spec, freeze_key(spec), None, digest)
        graded = freeze(spec, saved_cases.seed(course, lesson, name), siblings)
        return Own(name, spec, graded, freeze(spec, PRACTICE_SEED, siblings), digest)


def _import(path: Path) -> Exercise | Question:
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for what several specs share, in files such as _laws.py
    loader = importlib.util.spec_from_file_location(f"course_specs.{path.stem}", path)
    assert loader
    sys.modules[loader.name] = module = importlib.util.module_from_spec(loader)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))  # no stale bytecode
    spec = getattr(module, "SPEC", None)
    if not isinstance(spec, Exercise | Question):
        raise UserError(f"{path} must set SPEC to an Exercise, a Choice, a Numeric or a Written.")
    if spec.name != path.stem:
        raise UserError(f"{path} is the spec of {spec.name}. The two names must be the same.")
    return spec


@contextlib.contextmanager
def as_users_error(spec: Path) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(spec)]
        where = f", line {own[-1].lineno}" if own else ""
        raise UserError(f"{spec}{where}: {type(error).__name__}: {error}") from None
