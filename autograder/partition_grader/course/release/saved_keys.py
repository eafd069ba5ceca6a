"""Keep a question's saved key, the changes to it, and its answer in the source notebook in step."""

from dataclasses import astuple
from typing import Any

from nbformat import NotebookNode

from partition_grader.course.release import keys, saved_cases
from partition_grader.course.release.keys import Amendment
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons.cells import question_cells
from partition_grader.lessons.markers import BLANK_TAG
from partition_grader.notebooks.metadata import grade_id, points, task_name
from partition_grader.questions import Key
from partition_lab.tiers import unknown


def amendments(saved: dict[str, Any]) -> list[Amendment]:
    return [Amendment(*change) for change in saved.get("amendments", ())]


def save_key(scheme: Scheme, base: Key, changes: list[Amendment], spec: str) -> Key:
    key = keys.amended(base, changes)
    more = {"unamended": base, "amendments": [*map(astuple, changes)]} if changes else {}
    saved_cases.save_item(scheme, key.form.name, key, None, spec, **more)
    return key


def amend(scheme: Scheme, notebook: NotebookNode, change: Amendment) -> None:
    names = [task_name(cell) for cell in notebook.cells if points(cell) is not None]
    if change.question not in names:
        raise UserError(unknown(change.question, names))
    saved = saved_cases.saved(scheme, change.question)
    if not isinstance(saved.get("item"), Key):
        raise UserError(f"{change.question} is not a question with a key.")
    changes = [] if change.answer is None else [*amendments(saved), change]
    _set_changes(scheme, notebook, saved, changes)


def inherit(scheme: Scheme, notebook: NotebookNode, name: str, home: Scheme) -> None:
    """A question that is taken from another lesson brings its key, with the changes to it.

    If it was released here before, it keeps the numbers and the changes that it had here too.
    """
    theirs, ours = saved_cases.saved(home, name), saved_cases.saved(scheme, name)
    if isinstance(theirs.get("item"), Key):
        brought = amendments(theirs)
        changes = [*brought, *(change for change in amendments(ours) if change not in brought)]
        is_handed_out = isinstance(ours.get("item"), Key) and ours["item"].form.variants
        _set_changes(scheme, notebook, ours if is_handed_out else theirs, changes)
        for change in brought:
            print(f"{name} takes {change.answer}, as it does in {home.lesson}.")


def _set_changes(
    scheme: Scheme, notebook: NotebookNode, saved: dict[str, Any], changes: list[Amendment]
) -> None:
    key = save_key(scheme, saved.get("unamended", saved["item"]), changes, saved["spec"])
    for cell in _answer_cells(notebook.cells, key):
        cell.source = _answer_cells(question_cells(key), key)[0].source


def require_untouched(notebook: NotebookNode, key: Key) -> None:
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
