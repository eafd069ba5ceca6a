"""Mark a submission's quiz answers, each against the numbers that the student saw."""

from dataclasses import replace

from partition_grader.grading.quiz_marks import Mark, mark_finally
from partition_grader.grading.results import Item, Result
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.grading.written import is_written, written_item, written_text
from partition_grader.notebooks.metadata import Notebook
from partition_grader.notebooks.quiz_cells import variant_shown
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
            items[task.cell] = written_item(task, written_text(notebook, scheme, task))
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
