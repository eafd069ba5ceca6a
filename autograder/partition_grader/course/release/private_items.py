"""The instructor's own exercises and questions: a marked cell, and a spec in COURSE/specs/."""

import contextlib
import hashlib
import importlib.util
import re
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from partition_grader.cases.drawing import freeze
from partition_grader.course.config import Course
from partition_grader.course.release import saved_cases
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme, load
from partition_grader.lessons.assembling import FIND_HELPER, FORMAT, KERNEL
from partition_grader.lessons.cells import exercise_cells, id_cells, question_cells
from partition_grader.lessons.helper import PRACTICE_SEED
from partition_grader.notebooks.metadata import grade_id, points, task_name
from partition_grader.questions import Key, Question, freeze_key
from partition_grader.spec import Exercise
from partition_lab.engine.cases import Suite

_MARKER = re.compile(
    r"""\A\s*#+[ %]*(exercise|question) *[:=] *["']?([A-Za-z_]\w*)["']?[ \t]*(?:\n|\Z)""", re.I
)
_IMPORTS = "from partition_lab import ask, check, nudge, solution"


@dataclass(frozen=True)
class Own:
    name: str
    spec: Exercise | Question
    graded: Suite | Key
    practice: Suite | None
    digest: str


def marker(cell: NotebookNode) -> tuple[str, str] | None:
    """("exercise", name) for a cell that starts with `# exercise: name`. A question is alike."""
    found = _MARKER.match(cell.source) if cell.cell_type == "code" else None
    return (found[1].lower(), found[2]) if found else None


def load_all(course: Course, lesson: str, notebook: NotebookNode) -> dict[str, Own]:
    """Each item that has a spec in the course. Its cases last until that spec changes."""
    marked = [found[1] for cell in notebook.cells if (found := marker(cell))]
    built = [task_name(c) for c in notebook.cells if points(c) is not None and not marker(c)]
    for name in marked:
        if name in built or marked.count(name) > 1:
            raise UserError(f"{lesson} already has a cell for {name}. Remove one, or rename it.")
    names = marked + [name for name in built if (course.specs / f"{name}.py").exists()]
    return {name: _load(course, lesson, name, marked + built) for name in names}


def expand(notebook: NotebookNode, lesson: str, own: dict[str, Own]) -> None:
    """Turn marked cells into nbgrader's cells, and bring questions up to date with their specs."""
    _add_setup(notebook, lesson)
    keys = {name: item.graded for name, item in own.items() if isinstance(item.graded, Key)}
    made = {name: question_cells(key) for name, key in keys.items()}
    made_ids = {cell.id for cells in made.values() for cell in cells}
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        if found := marker(cell):
            cells += _expanded(cell, found[0], own[found[1]])
        elif points(cell) is not None and (name := task_name(cell)) in keys:
            cells += question_cells(replace(keys[name], points=points(cell) or 0.0))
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
    try:
        return exercise_cells(
            item.name, _MARKER.sub("", cell.source).strip(), item.graded.max_score
        )
    except ValueError as error:
        raise UserError(f"{error}.") from None


def _add_setup(notebook: NotebookNode, lesson: str) -> None:
    """Make a notebook of the instructor's into a lesson, whose first code cell gets the helper."""
    notebook.metadata.setdefault("kernelspec", KERNEL)
    notebook.metadata.setdefault("partition_lab", {"format": FORMAT})["lesson"] = lesson
    if any(cell.id == "setup" for cell in notebook.cells):
        return
    at = next((i for i, cell in enumerate(notebook.cells) if cell.cell_type == "code"), 0)
    first = notebook.cells[at]
    if first.cell_type != "code" or marker(first) or grade_id(first) or first.source[:2] == "%%":
        notebook.cells.insert(at, first := new_code_cell())
    first.id = "setup"
    if _IMPORTS not in first.source:
        finder = FIND_HELPER.replace("LESSON", lesson)
        first.source = f"{finder}{_IMPORTS}\n\n{first.source}".strip()


def _load(course: Course, lesson: str, name: str, siblings: list[str]) -> Own:
    path, scheme = course.specs / f"{name}.py", Scheme(course.scheme(lesson))
    if not path.is_file():
        raise UserError(f"{name} has no spec. Write one in {path}.")
    texts = (p.read_bytes() for p in [path, *sorted(course.specs.glob("_*.py"))])
    digest = hashlib.sha256(b"\0".join(texts)).hexdigest()
    saved = load(scheme.graded_path(name)) if scheme.graded_path(name).exists() else {}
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
