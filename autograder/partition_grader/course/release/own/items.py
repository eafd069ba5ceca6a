"""Each private item of a notebook, with its cases or its key."""

import contextlib
import hashlib
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat import NotebookNode

from partition_grader.cases.drawing import freeze
from partition_grader.course.config import Course
from partition_grader.course.release import keys, saved_cases, saved_keys
from partition_grader.course.release.own import exercise, layout, question, running, spec_files
from partition_grader.course.release.own.running import Flaw
from partition_grader.course.release.own.solution import Solution
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons.helper import PRACTICE_SEED
from partition_grader.lessons.markers import MARKER, marker
from partition_grader.notebooks.metadata import points, task_name
from partition_grader.questions import Key, Question, freeze_key
from partition_grader.spec import Exercise
from partition_lab.engine.cases import Suite
from partition_lab.engine.codec import encode


@dataclass(frozen=True)
class Own:
    name: str
    spec: Exercise | Question | None  # None for an exercise whose cell and saved cases still agree
    graded: Suite | Key
    practice: Suite | None
    digest: str  # of all that it was made from
    solution: Solution | None = None  # if the spec was derived from it


def load_all(course: Course, lesson: str, notebook: NotebookNode) -> dict[str, Own]:
    """Each private item. Its cases last until something that they were made from changes."""
    layout.add_setup(notebook, lesson)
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
    filed = [name for name in filed if name not in items]
    return items | {name: _from_file(course, lesson, name, marked + built) for name in filed}


def save(scheme: Scheme, item: Own, notebook: NotebookNode, new_numbers: bool) -> Own:
    """Returns the item as it will be graded. Unchanged, it keeps its file."""
    saved, graded = saved_cases.saved(scheme, item.name), item.graded
    old = saved.get("item")
    if isinstance(old, Key):
        saved_keys.require_untouched(notebook, old)
    if new_numbers and isinstance(item.spec, Question):
        graded, old = freeze_key(item.spec), None
    elif saved.get("spec") == item.digest:
        return replace(item, graded=saved["item"])
    if not isinstance(graded, Key):
        saved_cases.save_item(scheme, item.name, graded, item.practice, item.digest)
        return item
    if isinstance(old, Key):
        fresh, graded = graded, keys.as_handed_out(item.spec, graded, old)
        if fresh.numbers != graded.numbers:
            print(f"{item.name} keeps the numbers that were handed out.")
    changes = saved_keys.amendments(saved)
    for change in changes:
        print(f"{item.name} still takes {change.answer}, until `course accept` with --reset.")
    return replace(item, graded=saved_keys.save_key(scheme, graded, changes, item.digest))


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
                    raise Flaw(f"specs/{name}.py is its spec too. Remove the one or the other.")
                if layout.asks(cell):
                    spec = question.derive(name, cell.source, scope)
                    key = freeze_key(spec)
                    digest = hashlib.sha256(encode(key)).hexdigest()
                    items[name] = Own(name, spec, key, None, digest)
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
    name, saved = solution.name, saved_cases.saved(scheme, solution.name)
    if saved.get("spec") == digest:
        return Own(name, None, saved["item"], scheme.practice(name), digest)
    calls = saved["item"].cases[0].repeats if isinstance(saved.get("item"), Suite) else 0
    print(f"Drawing the cases of {name}", file=sys.stderr)
    spec = exercise.derive(solution, calls)
    graded, practice = exercise.suites(spec, seed, siblings)
    return Own(name, spec, graded, practice, digest, solution)


def _data_digest(folder: Path) -> bytes:
    """Of the files beside the notebook, which a solution may read."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        skipped = any(x.startswith((".", "__pycache__", "partition_lab")) for x in parts)
        if path.is_file() and path.suffix != ".ipynb" and not skipped:
            digest.update(path.read_bytes())
    return digest.digest()


def _from_file(course: Course, lesson: str, name: str, siblings: list[str]) -> Own:
    path, scheme = course.specs / f"{name}.py", Scheme(course.scheme(lesson))
    if not path.is_file():
        raise UserError(
            f"{name} has no spec. Give an exercise's cell a ### BEGIN CASES block, or a question's "
            f"a PROMPT and an ANSWER. Or write {path}."
        )
    digest, saved = spec_files.digest(path), saved_cases.saved(scheme, name)
    with spec_files.as_users_error(path):
        spec = spec_files.load(path)
        if saved.get("spec") == digest:
            practice = scheme.practice(name) if isinstance(spec, Exercise) else None
            return Own(name, spec, saved["item"], practice, digest)
        if not isinstance(spec, Exercise):
            return Own(name, spec, freeze_key(spec), None, digest)
        graded = freeze(spec, saved_cases.seed(course, lesson, name), siblings)
        return Own(name, spec, graded, freeze(spec, PRACTICE_SEED, siblings), digest)
