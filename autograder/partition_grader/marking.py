"""Mark a quiz answer against its key, and find what a student saw and wrote in a notebook."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from partition_grader.questions import Key, fill, is_close
from partition_lab.engine.calls import Reply
from partition_lab.engine.feedback import MARKS
from partition_lab.engine.forms import Unclear, is_blank, read_letters, read_number

Cell = Mapping[str, Any]

WRITTEN_STUB = "YOUR ANSWER HERE"


@dataclass(frozen=True)
class Mark:
    status: Literal["passed", "failed", "unanswered"]
    why: str = ""  # Markdown of ours; it never quotes the student
    cause: str | None = None  # the misconception, in a few words

    def render(self, key: Key) -> str:
        score = f"{key.points * (self.status == 'passed'):g} / {key.points:g}"
        score = "not answered yet" if self.status == "unanswered" else score
        return f"{MARKS[self.status]} `{key.form.name}`   {score}\n\n{self.why}".strip()


def mark(key: Key, reply: Reply, variant: int = 0) -> Mark:
    """Mark a numeric or choice answer. Raises Unclear if it cannot be read."""
    if is_blank(reply):
        return Mark("unanswered")
    if key.form.kind == "number":
        return _mark_number(key, read_number(reply), variant)
    chosen = read_letters(key.form, reply)
    options = dict(zip(key.form.letters, key.options, strict=True))
    if chosen == key.right_letters:
        return Mark("passed", "\n\n".join(f"**{x}.** {options[x].why}" for x in chosen))
    wrong = [letter for letter in chosen if not options[letter].right]
    if not wrong:
        return Mark("failed", "What you chose is true, but it is not all.", "left out an option")
    why = "\n\n".join(f"**Not {x}.** {options[x].why}" for x in wrong)
    return Mark("failed", why, f"chose {wrong[0]}: {options[wrong[0]].text}")


def mark_finally(key: Key, reply: Reply, variant: int = 0) -> Mark:
    """As `mark`, when the student can no longer be asked: an ambiguous number may be right."""
    try:
        return mark(key, reply, variant)
    except Unclear as unclear:
        marks = (_mark_number(key, reading, variant) for reading in unclear.readings)
        unreadable = Mark("failed", "This answer could not be read.", "unreadable answer")
        return next((m for m in marks if m.status == "passed"), unreadable)


def _mark_number(key: Key, value: float, variant: int) -> Mark:
    numbers, (right, *slipped) = key.numbers[variant], key.values[variant]
    if is_close(value, right, key.rtol):
        return Mark("passed", fill(key.why, numbers))
    for (name, why), slip in zip(key.slips, slipped, strict=True):
        if is_close(value, slip, key.rtol):
            return Mark("failed", fill(why, numbers), name)
    if key.rtol and is_close(value, right, 5 * key.rtol):
        return Mark("failed", "That is close. Did you round along the way?", "rounded too early")
    return Mark("failed", "That is not it. Write down each step, and check them one at a time.")


def variant_shown(cells: Sequence[Cell], key: Key) -> tuple[int, str] | None:
    """The set of numbers in the notebook's saved output, and the id that it was drawn for."""
    caption = re.compile(rf"^Set (\d{{1,9}}) of {key.form.name}, for the id (.+)$", re.MULTILINE)
    texts = ("".join(out.get("text", "")) for cell in cells for out in cell.get("outputs", ()))
    shown = [(int(m[1]), m[2].strip()) for text in texts for m in caption.finditer(text)]
    return next((s for s in reversed(shown) if s[0] == key.form.variant_for(s[1])), None)


def written_label(name: str) -> str:
    return f"**Your answer to `{name}`:**"


def written_answer(cells: Sequence[Cell], name: str) -> str:
    """A written answer's text, even if an editor has dropped the cell's id and metadata.

    It is whatever stands between the question and its check, or else in the answer's own cell.
    """
    texts = ["".join(cell["source"]) for cell in cells]
    label = written_label(name)
    own = [
        i
        for i, cell in enumerate(cells)
        if label in texts[i]
        or name in (cell.get("id"), cell.get("metadata", {}).get("nbgrader", {}).get("grade_id"))
    ]
    prompt = next((i for i, text in enumerate(texts) if f"**Question `{name}`**" in text), None)
    check = next((i for i, text in enumerate(texts) if f'check("{name}")' in text), None)
    between = range(prompt + 1, check) if prompt is not None and check is not None else ()
    found = (
        texts[i].replace(label, "").replace(WRITTEN_STUB, "") for i in sorted({*own, *between})
    )
    return "\n\n".join(dict.fromkeys(text.strip() for text in found if text.strip()))
