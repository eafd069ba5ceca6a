"""Find a submission's written answers, which the instructor marks."""

import re
from collections.abc import Collection
from dataclasses import replace
from urllib.parse import unquote

from partition_grader.grading.results import Item, Result, digest
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.notebooks.identity import checked_names
from partition_grader.notebooks.metadata import Notebook, grade_id, nbgrader_metadata
from partition_grader.notebooks.program import binds
from partition_grader.notebooks.quiz_cells import written_answer
from partition_grader.questions import Key

MAX_TEXT = 50_000
_LEAST_WORDS = 6  # fewer make a heading or a name
_GENERATED_ID = re.compile(r"[0-9a-f]{12}")  # of a lesson's prose, in any release
_HEADING = re.compile(r"^\*\*Question `\w+`\*\* \(.*\)$", re.MULTILINE)  # with any points


def is_written(task: Task) -> bool:
    return task.graded is None or (
        isinstance(task.graded, Key) and task.graded.form.kind == "written"
    )


def written_text(notebook: Notebook, scheme: Scheme, task: Task) -> str:
    """What the student wrote for a task that is marked by hand."""
    if task.graded is None:
        return "\n\n".join(c["source"] for c in notebook["cells"] if grade_id(c) == task.cell)
    # The lesson's own text is no answer, wherever it has been moved to.
    marks = (f"`{task.name}`", f'"{task.name}"')
    cells = [
        {**cell, "metadata": {"nbgrader": nbgrader_metadata(cell)}}
        for cell in notebook["cells"]
        if cell["source"].strip() not in scheme.texts or any(m in cell["source"] for m in marks)
    ]
    return written_answer(cells, task.name) or _written_nearby(notebook, scheme, marks)


def _written_nearby(notebook: Notebook, scheme: Scheme, marks: tuple[str, str]) -> str:
    """An answer typed into the question or its check, or in new text right after them."""
    lines, near = [], False
    for cell in notebook["cells"]:
        source = cell["source"]
        is_new_text = cell["cell_type"] != "code" and source.strip() not in scheme.texts
        near = any(mark in source for mark in marks) or (near and is_new_text)
        if near:
            lines += [x for x in source.splitlines() if not any(mark in x for mark in marks)]
    return "\n".join(line for line in lines if line.strip() and line.strip() not in scheme.lines)


def written_item(notebook: Notebook, scheme: Scheme, task: Task) -> Item:
    text = written_text(notebook, scheme, task)
    item = Item(task.name, "question", "unanswered", 0.0, task.points, task.cell)
    if not text and task.graded:
        return replace(item, feedback="No answer was given.")
    told = "Your instructor marks this."
    # A pasted picture keeps its name when another takes its place.
    attached = (pair for c in notebook["cells"] for pair in c.get("attachments", {}).items())
    links = unquote(text)
    pictures = "".join(str(data) for name, data in attached if f"attachment:{name}" in links)
    found = replace(item, status="manual", feedback=told, reply=text[:MAX_TEXT])
    return replace(found, digest=digest(text + pictures))


def note_doubts(notebook: Notebook, scheme: Scheme, result: Result) -> None:
    """Tell the instructor of answers that may stand elsewhere, or were never asked for."""
    text = "\n".join(cell["source"] for cell in notebook["cells"])
    unanswered = (item for item in result.items if item.status == "unanswered" and item.max_score)
    unseen = [item.name for item in unanswered if item.name not in text]
    if unseen and checked_names(notebook):
        result.attention.append(f"No trace of {', '.join(unseen)}. Is it an older handout?")
    cells = {task.cell for task in scheme.tasks if is_written(task) and task.points}
    items = [item for item in result.items if item.cell in cells]
    blank = [item.cell for item in items if item.status == "unanswered"]
    if blank and _has_other_prose(notebook, scheme, [item.reply for item in items]):
        reason = f"{', '.join(blank)} is blank, but text was added elsewhere."
        hold(result, blank, reason)


def hold(result: Result, cells: Collection[str], reason: str) -> None:
    """Leave written answers to the instructor, where finding none proves nothing."""
    for item in result.items:
        if item.cell in cells:
            item.status, item.feedback = "attention", reason
            result.hold_for(item.cell, reason)


def _has_other_prose(notebook: Notebook, scheme: Scheme, answers: Collection[str]) -> bool:
    names = scheme.answer_names.values()
    for cell in notebook["cells"]:
        source = _HEADING.sub("", cell["source"])
        if cell["cell_type"] == "code" or _GENERATED_ID.fullmatch(cell.get("id", "")):
            continue
        new = (line for line in map(str.strip, source.splitlines()) if line not in scheme.lines)
        prose = " ".join(line for line in new if not any(line in text for text in answers))
        words = re.sub(r"<[^<>]*>", " ", prose).split()  # Colab's badge is only tags
        if len(words) >= _LEAST_WORDS and not any(binds(source, name) for name in names):
            return True
    return False
