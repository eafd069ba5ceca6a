"""Mark a quiz answer against its key."""

from dataclasses import dataclass
from typing import Literal

from partition_grader.questions import Key, fill, is_close
from partition_lab.engine.calls import Reply
from partition_lab.engine.feedback import MARKS
from partition_lab.engine.forms import Unclear, is_blank, read_letters, read_number

_ACCEPTED = "Your instructor accepts this answer too."


@dataclass(frozen=True)
class Mark:
    status: Literal["passed", "failed", "unanswered"]
    why: str = ""  # Markdown of ours; it never quotes the student
    cause: str | None = None  # the misconception, in a few words

    def render(self, key: Key) -> str:
        score = f"{key.points * (self.status == 'passed'):g} / {key.points:g}"
        score = "not answered yet" if self.status == "unanswered" else score
        return f"{MARKS[self.status]} `{key.form.name}`   {score}\n\n{self.why}".strip()


UNREADABLE = Mark("failed", "This answer could not be read.", "unreadable answer")
_TWO_WAYS = Mark("failed", "This is not one right answer, however it is read.", "unclear answer")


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
    if any(chosen == other[0] for other in key.accepted):
        return Mark("passed", _ACCEPTED)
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
        unreadable = _TWO_WAYS if unclear.is_understood else UNREADABLE
        return next((m for m in marks if m.status == "passed"), unreadable)


def _mark_number(key: Key, value: float, variant: int) -> Mark:
    numbers, (right, *slipped) = key.numbers[variant], key.values[variant]
    if is_close(value, right, key.rtol):
        return Mark("passed", fill(key.why, numbers))
    if any(is_close(value, other[variant], key.rtol) for other in key.accepted):
        return Mark("passed", _ACCEPTED)
    for (name, why), slip in zip(key.slips, slipped, strict=True):
        if is_close(value, slip, key.rtol):
            return Mark("failed", fill(why, numbers), name)
    if key.rtol and is_close(value, right, 5 * key.rtol):
        return Mark("failed", "That is close. Did you round along the way?", "rounded too early")
    return Mark("failed", "That is not it. Write down each step, and check them one at a time.")
