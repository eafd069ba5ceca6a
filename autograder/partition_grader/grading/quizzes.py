"""Mark a submission's quiz answers, each against the numbers that the student saw."""

import re
from dataclasses import replace

from partition_grader.grading.quiz_marks import UNREADABLE, Mark, mark_finally
from partition_grader.grading.results import Item, Result, digest
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.grading.written import is_written, written_item
from partition_grader.notebooks.metadata import Notebook
from partition_grader.notebooks.quiz_cells import variant_shown
from partition_grader.questions import Key
from partition_lab.engine.calls import Answers, Reply
from partition_lab.engine.feedback import fault_text
from partition_lab.engine.forms import ID_NAME, Unclear, as_read, clean_id, is_blank
from partition_lab.engine.removed import is_removed
from partition_lab.engine.trials import FATAL

_NO_ID = Mark("failed", "With no id, there is no telling which numbers you had.", "no id")
_HELD = "Your instructor will look at this answer."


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
            items[task.cell] = written_item(notebook, scheme, task)
        elif isinstance(task.graded, Key):
            variant = variant_seen(task.graded, shown.get(task.name), result.typed_id)
            items[task.cell] = _answered(task, task.graded, answers, variant, result)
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


def _answered(task: Task, key: Key, answers: Answers, variant: int | None, result: Result) -> Item:
    reply = answers.reply(task.name)
    mark = mark_reply(key, reply, variant)
    fault = None if mark.status == "passed" else answers.describe(task.name).fault
    asked = key.form.variants[variant] if key.form.variants and variant is not None else ""
    item = Item(
        task.name,
        "question",
        mark.status,
        task.points if mark.status == "passed" else 0.0,
        task.points,
        task.cell,
        cause=mark.cause,
        hint=mark.why if mark.status == "failed" else None,
        feedback=f"{asked}\n\n{mark.render(replace(key, points=task.points))}".strip(),
        asked=asked,
        variant=variant,
        reply=_as_text(key, reply),
        why=mark.why,
        example=fault_text(fault) if fault and mark.cause in (None, UNREADABLE.cause) else "",
    )
    item.digest = digest(f"{variant} {item.reply} {item.example}")

    doubt = ""
    if fault and fault.kind == "import" and is_removed(fault.origin):
        doubt = f"uses {fault.origin}, and may be right. Mark it by hand."
    elif fault and fault.kind == "import":
        doubt = f"needs the package {fault.origin}, which is not installed."
        result.missing.append(fault.origin)
    elif fault and fault.kind in FATAL:
        doubt = f"could not be computed. {fault.message}"
    elif mark is _NO_ID:
        doubt = "takes its numbers from the student's id, and no id was typed."
    elif mark is UNREADABLE and _may_be_right(key, reply):
        doubt = "could not be read, and may be right."
    if not doubt or not task.points:
        return item
    result.hold_for(task.cell, f"{task.name} {doubt}")
    why = f"{'Your answer could not be computed here.' if item.example else mark.why} {_HELD}"
    told = f"{asked}\n\n`{task.name}`: {why}".strip()
    return replace(item, status="attention", hint=None, why=why, feedback=told)


def _as_text(key: Key, reply: Reply) -> str:
    try:
        return "" if is_blank(reply) else as_read(key.form, reply)
    except Unclear:
        return str(reply)


def _may_be_right(key: Key, reply: Reply) -> bool:
    """Whether text that could not be read has a number in it, or names an option.

    Not whether it names the right one: on Gradescope a student sees at once what is held.
    """
    if not isinstance(reply, str):
        return False
    if key.form.kind == "number":
        return bool(re.search(r"\d", reply))
    words = re.findall(r"\w+", reply.upper())
    quoted = (" ".join(re.findall(r"\w+", o.text.upper())[:4]) for o in key.options)
    return bool(set(key.form.letters) & set(words)) or any(x in " ".join(words) for x in quoted)
