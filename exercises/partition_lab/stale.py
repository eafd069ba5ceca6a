"""Notice an answer that was worked out for other numbers than a question has now."""

import contextlib
import json
from pathlib import Path

from .engine.calls import Reply
from .engine.forms import is_blank

MEMORY = Path(__file__).parent.parent / ".partition-lab-answers.json"
"""Each question's latest answer and its set of numbers. A file, so that it outlasts a restart."""

shown: dict[str, int] = {}
"""The set of numbers that `ask` last showed for each question."""


def warning(name: str, index: int, reply: Reply) -> str:
    """What to say of this answer, now that the question is on set `index`. Empty if all is well."""
    if is_blank(reply) or _set_answered(name, shown.get(name, index), repr(reply)) == index:
        return ""
    return "Your answer is from before the numbers changed. Work it out again for the new ones."


def _set_answered(name: str, in_view: int, answer: str) -> int:
    known: dict[str, object] = {}
    with contextlib.suppress(OSError, ValueError, TypeError):
        known = dict(json.loads(MEMORY.read_bytes()))
    match known.get(name):
        case [int(index), earlier] if earlier == answer:
            return index
    with contextlib.suppress(OSError):  # a folder that is read-only costs just the warning
        MEMORY.write_text(json.dumps(known | {name: [in_view, answer]}), encoding="utf-8")
    return in_view
