"""What `course release`, `course points`, `course accept` and generate_assignment do."""

from collections.abc import Mapping
from dataclasses import astuple, replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from partition_grader.course.config import Course
from partition_grader.course.grades.marks import rescale
from partition_grader.course.nbgrader.cells import Entering, Marks, create_tables
from partition_grader.course.nbgrader.gradebook import find_assignment, is_released
from partition_grader.course.nbgrader.hooks import add_later_hooks
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.course.release import keys, private_items, proof, saved_cases, verifying
from partition_grader.course.release.draft import Draft, drafting
from partition_grader.course.release.keys import Amendment
from partition_grader.course.release.points import set_points
from partition_grader.errors import UserError
from partition_grader.files import only_writer
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons.cells import BLANK_TAG, question_cells
from partition_grader.notebooks.metadata import grade_id, points, task_name
from partition_grader.notebooks.reading import read_notebook
from partition_grader.questions import Key, Question, freeze_key
from partition_lab.tiers import unknown


def release(
    course: Course,
    name: str,
    discard_marks: bool = False,
    worth: Mapping[str, float] | None = None,
    total: float | None = None,
    scale_marks: bool = False,
    new_numbers: bool = False,
    amendment: Amendment | None = None,
) -> bool:
    """Whether the lesson was released. If not, or on any error, the course is as it was."""
    lesson = name if course.notebook("source", name).is_file() else _find(course, name)
    path = course.notebook("source", lesson)
    if new_numbers and course.students(lesson):
        raise UserError(f"Work on {lesson} has been handed in, so its numbers must stay.")
    with only_writer(course.private), drafting(course):
        draft, notebook = Draft.begin(course, lesson), read_source(path)
        require_own_gradebook(course, lesson)
        items = private_items.load_all(course, lesson, notebook)
        items = {n: _save(draft.scheme, item, notebook, new_numbers) for n, item in items.items()}
        if not items and not any('check("' in c.source for c in notebook.cells if points(c)):
            raise UserError(f"{path.name} has no cell that starts with `# exercise: NAME`.")
        private_items.expand(notebook, lesson, items)
        set_points(notebook, worth or {}, total)
        if amendment:
            _amend(draft.scheme, notebook, amendment)
        sound = verifying.verify(course, notebook, path.parent, items)
        if sound:
            with proof.own_launcher(course) as launcher:
                for flaw in draft.complete(course, notebook, launcher):
                    print(flaw)
                    sound = False
        if not sound:
            print(f"{lesson} was not released.")
            return False
        scale = scale_marks or (total is not None and not discard_marks)
        publish(course, draft, "scale" if scale else "discard" if discard_marks else "keep")
        add_later_hooks(course)
    tasks = Scheme(course.scheme(lesson)).tasks
    if by_hand := [task.cell for task in tasks if task.graded is None]:
        print(f"These cells have no spec, so they wait for a manual mark: {', '.join(by_hand)}.")
    most = sum(task.points for task in tasks)
    print(f"Released {lesson}, worth {most:g} points, to {course.folder('release', lesson)}.")
    return True


def publish(course: Course, draft: Draft, marks: Marks = "keep") -> None:
    """The gradebook and the files change together, or neither does."""
    with open_gradebook(course, create=True) as db:
        create_tables(db)
        entering = Entering(db, course, draft.lesson, marks)
        entering.enter(draft.cells)
        with draft.put_in_place():
            db.commit()
    if marks == "scale":
        return rescale(course, draft.lesson, entering.repointed)
    for cell, (old, new) in entering.repointed.items():
        print(
            f"The manual marks of {cell} were given out of {old:g}, so after the next `grade` they "
            f"wait for you to confirm them. To scale them instead, set its points back to {old:g}, "
            f"and then to {new:g} with --scale-marks."
        )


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


def _find(course: Course, name: str) -> str:
    try:
        return course.find_lesson(name)
    except UserError as error:
        own_path = course.notebook("source", Path(name).stem)
        if own_path.is_file():
            return own_path.stem
        raise UserError(f"{error} A lesson of your own belongs in {own_path}.") from None


def _save(
    scheme: Scheme, item: private_items.Own, notebook: NotebookNode, new_numbers: bool
) -> private_items.Own:
    """One of the instructor's own items, as it will be graded. Unchanged, it keeps its file."""
    saved, graded = saved_cases.saved(scheme, item.name), item.graded
    old = saved.get("item")
    if isinstance(old, Key):
        _require_untouched(notebook, old)
    if new_numbers and isinstance(item.spec, Question):
        graded, saved = freeze_key(item.spec), {}
    if saved.get("spec") == item.digest:
        return replace(item, graded=saved["item"])
    if not isinstance(graded, Key):
        saved_cases.save_item(scheme, item.name, graded, item.practice, item.digest)
        return item
    if isinstance(old, Key) and not new_numbers:
        fresh, graded = graded, keys.as_handed_out(item.spec, graded, old)
        if fresh.numbers != graded.numbers:
            print(f"{item.name} keeps the numbers that were handed out.")
    changes = [Amendment(*change) for change in saved.get("amendments", ())]
    for change in changes:
        print(f"{item.name} still takes {change.answer}, until `course accept` with --reset.")
    return replace(item, graded=_save_key(scheme, graded, changes, item.digest))


def _amend(scheme: Scheme, notebook: NotebookNode, change: Amendment) -> None:
    names = [task_name(cell) for cell in notebook.cells if points(cell) is not None]
    if change.question not in names:
        raise UserError(unknown(change.question, names))
    saved = saved_cases.saved(scheme, change.question)
    if not isinstance(saved.get("item"), Key):
        raise UserError(f"{change.question} is not a question with a key.")
    changes = [*(Amendment(*earlier) for earlier in saved.get("amendments", ())), change]
    base = saved.get("unamended", saved["item"])
    key = _save_key(scheme, base, [] if change.answer is None else changes, saved["spec"])
    for cell in _answer_cells(notebook.cells, key):
        cell.source = _answer_cells(question_cells(key), key)[0].source


def _save_key(scheme: Scheme, base: Key, changes: list[Amendment], spec: str) -> Key:
    key = keys.amended(base, changes)
    more = {"unamended": base, "amendments": [*map(astuple, changes)]} if changes else {}
    saved_cases.save_item(scheme, key.form.name, key, None, spec, **more)
    return key


def _require_untouched(notebook: NotebookNode, key: Key) -> None:
    """This cell is written afresh from the spec, so an edit to it would be lost in silence."""
    written = [cell.source for cell in _answer_cells(question_cells(key), key)]
    if any(cell.source.strip() not in written for cell in _answer_cells(notebook.cells, key)):
        raise UserError(
            f"The answer of {key.form.name} was edited in the notebook, but its key is elsewhere. "
            "Put it back, and change the question's spec or use `partition-lab course accept`."
        )


def _answer_cells(cells: list[NotebookNode], key: Key) -> list[NotebookNode]:
    ours = (cell for cell in cells if grade_id(cell) == key.form.name)
    return [cell for cell in ours if BLANK_TAG in cell.metadata.get("tags", ())]
