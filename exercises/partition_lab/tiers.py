"""What `check` and its friends do in this folder. A setting decides, never what is installed."""

import json
import os
import pkgutil
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from .engine import store
from .engine.calls import Answers
from .engine.cases import Suite
from .engine.follow_through import blame, culprits
from .engine.forms import ID_NAME, Form, Unclear, as_read, clean_id, is_blank
from .engine.judge import Verdict, judge
from .engine.namespace import WORKED, Namespace
from .engine.trials import Progress

PRACTICE = Path(__file__).parent / "practice"
SETTINGS = "partition-lab.json"
"""The file that `partition-lab start` writes in a self-study folder."""
_FOLLOW_THROUGH = (
    "The grade will allow for an earlier mistake: if this answer is right given correct earlier "
    "exercises, it gets its points."
)
_OTHER_LESSON = (
    "If the name is right, this partition_lab folder came with another lesson: put this "
    "lesson's zip beside the notebook, and run the first cell again."
)


class Refusal(Exception):
    """A request that cannot be met. The student sees the message, and no traceback."""


class Practice:
    """Frozen cases, and quiz answers checked for their form only."""

    label = "practice tests"

    def item(self, name: str) -> Suite | Form:
        names = sorted(path.stem for path in PRACTICE.glob("*.cases"))
        if name not in names:
            raise Refusal(f"{unknown(name, names)} {_OTHER_LESSON}")
        try:
            item: Suite | Form = store.load(PRACTICE / f"{name}.cases")["item"]
        except ValueError as error:
            raise Refusal(f"{error}. Get a fresh copy of the partition_lab folder.") from None
        return item

    def verdict(self, suite: Suite, answers: Namespace, progress: Progress | None) -> Verdict:
        def verdict_of(name: str) -> Verdict | None:
            other = self.item(name) if (PRACTICE / f"{name}.cases").exists() else None
            return judge(other, answers, progress) if isinstance(other, Suite) else None

        verdict = judge(suite, answers, progress)
        return blame(verdict, culprits(verdict, verdict_of), _FOLLOW_THROUGH)

    def variant(self, form: Form, answers: Answers, new: bool = False) -> tuple[int, str]:
        """Which numbers this student gets, and a line that says so."""
        if new:
            raise Refusal("In a course your numbers are fixed. New ones are for self-study.")
        student_id = clean_id(answers.reply(ID_NAME))
        if not student_id:
            raise Refusal(
                f"This question has numbers of your own. Type your id in the {ID_NAME} cell "
                "near the top, run it, and then run this cell again."
            )
        index = form.variant_for(student_id)
        return index, f"Set {index} of {form.name}, for the id {student_id}"

    def mark(self, form: Form, answers: Answers) -> tuple[bool, str]:
        """Whether all is well with a quiz answer, and what to tell the student."""
        if form.kind == "written":
            return True, f"○ `{form.name}`   Your instructor marks this answer."
        reply = answers.reply(form.name)
        if is_blank(reply):
            return False, f"○ `{form.name}`   not answered yet"
        if form.variants:
            self.variant(form, answers)
        try:
            value = as_read(form, reply)
        except Unclear as error:
            return False, f"? `{form.name}`   {error}"
        return True, (
            f"● `{form.name}`   read as {value}   (form only: it is marked after you hand in)"
        )

    def solution(self, name: str, names: dict[str, Any]) -> str:
        """Put the worked answer among `names`, and return it as Markdown."""
        raise Refusal(f'Worked solutions are for self-study. Try nudge("{name}").')

    def last_resort(self, name: str) -> str:
        """What follows the last nudge."""
        return f'That was the last nudge. check("{name}") has a hint for what you have written.'

    def progress(self) -> None:
        raise Refusal("Progress is kept in self-study, in a folder from `partition-lab start`.")


class Silent(Practice):
    """While a notebook is being judged from outside, its own checks and demos do nothing."""

    worked: ClassVar[dict[str, str]] = {}

    def solution(self, name: str, names: dict[str, Any]) -> str:
        if name in self.worked:
            bind_worked(name, self.worked[name], names)
        return ""


def bind_worked(name: str, program: str, names: dict[str, Any]) -> None:
    # A namespace of its own, so that it works whatever state the earlier answers are in.
    own: dict[str, Any] = {"__name__": "worked_solution"}
    exec(program, own)
    setattr(own[name], WORKED, getattr(names.get(name), WORKED, names.get(name)))
    names[name] = own[name]


def unknown(name: object, names: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(str(name), names, n=1)
    guess = f' Did you mean "{close[0]}"?' if close else ""
    return f'There is no exercise or question called "{name}".{guess}'


@cache
def current() -> Practice:
    if (
        os.environ.get("PARTITION_LAB_WORKER")
        or os.environ.get("NBGRADER_EXECUTION") == "autograde"
    ):
        return Silent()
    settings = Path(__file__).parent.parent / SETTINGS
    if not settings.exists():
        return Practice()
    try:
        tier: Practice = pkgutil.resolve_name(json.loads(settings.read_bytes())["tier"])(settings)
    except Exception as error:
        raise Refusal(
            f"This is a self-study folder, but its full tests did not load ({error}). Open it with "
            f"`partition-lab start`, or delete {SETTINGS} to use the practice tests."
        ) from None
    return tier
