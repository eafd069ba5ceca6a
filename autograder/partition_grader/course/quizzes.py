"""Mark a submission's quiz answers, each against the numbers that the student saw."""

import hashlib
from dataclasses import replace

from partition_grader.course.results import Item, Result
from partition_grader.course.scheme import Notebook, Scheme, Task, grade_id, nbgrader_metadata
from partition_grader.marking import Mark, mark_finally, variant_shown, written_answer
from partition_grader.questions import Key
from partition_lab.engine.calls import Answers, Reply
from partition_lab.engine.forms import ID_NAME, clean_id, is_blank

_NO_ID = Mark("failed", "With no id, there is no telling which numbers you had.", "no id")


def mark_all(
    notebook: Notebook, scheme: Scheme, answers: Answers, result: Result
) -> dict[str, Item]:
    """An item for each task but the exercises. `result` gets the id, and what needs attention."""
    keys = [task.graded for task in scheme.tasks if isinstance(task.graded, Key)]
    typed = clean_id(answers.reply(ID_NAME))
    shown = {k.form.name: variant_shown(notebook["cells"], k) for k in keys if k.form.variants}
    seen_for = sorted({seen[1] for seen in shown.values() if seen})
    result.typed_id = typed or next(iter(seen_for), None)
    if others := [other for other in seen_for if other != result.typed_id]:
        result.attention.append(
            f'The id is "{result.typed_id}", but the numbers shown, and graded, '
            f'are those of "{others[0]}".'
        )

    items = {}
    for task in scheme.tasks:
        if is_written(task):
            items[task.cell] = _written(task, written_text(notebook, scheme, task))
        elif isinstance(task.graded, Key):
            variant = variant_seen(task.graded, shown.get(task.name), result.typed_id)
            items[task.cell] = _answered(task, task.graded, answers.reply(task.name), variant)
    if lost := [item.name for item in items.values() if item.cause == _NO_ID.cause]:
        result.attention.append(f"No id was typed, so {', '.join(lost)} could not earn points.")
    return items


def variant_seen(key: Key, shown: tuple[int, str] | None, typed_id: str | None) -> int | None:
    """The set of numbers in the saved output, or else the id's. None if there is no telling."""
    if shown or not key.form.variants:
        return shown[0] if shown else 0
    return key.form.variant_for(typed_id) if typed_id else None


def mark_reply(key: Key, reply: Reply, variant: int | None) -> Mark:
    if variant is None:
        return Mark("unanswered") if is_blank(reply) else _NO_ID
    return mark_finally(key, reply, variant)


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
    given = {line.strip() for text in scheme.texts for line in text.splitlines()}
    lines, near = [], False
    for cell in notebook["cells"]:
        source = cell["source"]
        is_new_text = cell["cell_type"] != "code" and source.strip() not in scheme.texts
        near = any(mark in source for mark in marks) or (near and is_new_text)
        if near:
            lines += [x for x in source.splitlines() if not any(mark in x for mark in marks)]
    return "\n".join(line for line in lines if line.strip() and line.strip() not in given)


def hold_written(result: Result, scheme: Scheme, reason: str) -> None:
    """Leave written answers to the instructor, where finding none proves nothing."""
    written = {task.cell for task in scheme.tasks if is_written(task) and task.points}
    for item in result.items:
        if item.cell in written:
            item.status, item.feedback = "attention", "Your instructor marks this answer."
            result.held.append(item.cell)
    if written:
        result.attention.append(f"{reason} Look in it for the written answers.")


def _written(task: Task, text: str) -> Item:
    item = Item(task.name, "question", "unanswered", 0.0, task.points, task.cell)
    if not text and task.graded:
        return replace(item, feedback="No answer was given.")
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    return replace(item, status="manual", feedback="Your instructor marks this.", digest=digest)


def _answered(task: Task, key: Key, reply: Reply, variant: int | None) -> Item:
    mark = mark_reply(key, reply, variant)
    asked = key.form.variants[variant] if key.form.variants and variant is not None else ""
    return Item(
        task.name,
        "question",
        mark.status,
        task.points if mark.status == "passed" else 0.0,
        task.points,
        task.cell,
        cause=mark.cause,
        hint=mark.why if mark.status == "failed" else None,
        feedback=f"{asked}\n\n{mark.render(replace(key, points=task.points))}".strip(),
    )
