"""The commands that a student runs in a notebook."""

import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import cards, stale, tiers
from .engine.cases import Suite
from .engine.feedback import render
from .engine.forms import Form
from .engine.namespace import Namespace
from .engine.optional import optional
from .tiers import Refusal

_nudges_shown: Counter[str] = Counter()


def check(name: str | Callable[..., Any]) -> None:
    """Test your answer to an exercise or a quiz question, and say what is wrong with it."""
    answers, passed = Namespace(_callers_names()), True
    with _refusals():
        if item := _item(name):
            if isinstance(item, Form):
                passed, text = _check_question(item, answers)
            else:
                passed, text = _check_exercise(item, answers)
    # nbgrader's Validate reports success for every cell that does not raise.
    if not passed and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise AssertionError(text) from None


def nudge(name: str | Callable[..., Any]) -> None:
    """Get a push in the right direction. Ask again for a stronger one."""
    with _refusals():
        item = _item(name)
        if isinstance(item, Form):
            raise Refusal(
                "Nudges are for coding exercises. Read the text above the question again."
            )
        if item:
            _nudges_shown[item.name] += 1
            for number, text in enumerate(item.nudges[: _nudges_shown[item.name]], 1):
                print(f"Nudge {number} of {len(item.nudges)}: {text}")
            if _nudges_shown[item.name] >= len(item.nudges):
                print(tiers.current().last_resort(item.name))


def solution(name: str | Callable[..., Any]) -> None:
    """In self-study, show the worked answer and let later cells use it."""
    with _refusals():
        if text := tiers.current().solution(_name(name), _callers_names()):
            _show(text, markdown=text)


def ask(name: str, new: bool = False) -> None:
    """Show a question with your own numbers. In self-study, `new=True` draws others."""
    with _refusals():
        item = _item(name)
        if isinstance(item, Form) and item.variants:
            answers = Namespace(_callers_names())
            index, caption = tiers.current().variant(item, answers, new)
            _show(item.variants[index], markdown=item.variants[index])
            print(caption)
            if warning := stale.warning(item.name, index, answers.reply(item.name)):
                _show(warning, markdown=cards.framed(f"? {warning}"))
            stale.shown[item.name] = index
        elif item:
            raise Refusal(f"{name} is the same for everyone. It is in the text above its cell.")


def progress() -> None:
    """In self-study, show how far you are in every lesson, and offer to reset one."""
    with _refusals():
        tiers.current().progress()


def _name(name: object) -> str:
    return str(getattr(name, "__name__", name))


def _item(name: object) -> Suite | Form | None:
    tier = tiers.current()
    return None if isinstance(tier, tiers.Silent) else tier.item(_name(name))


def _callers_names() -> dict[str, Any]:
    return sys._getframe(2).f_globals


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        print(refusal)


def _check_question(form: Form, answers: Namespace) -> tuple[bool, str]:
    tier = tiers.current()
    passed, text = tier.mark(form, answers)
    if form.variants and not text.startswith(("✓", "○")):
        index = tier.variant(form, answers)[0]
        if warning := stale.warning(form.name, index, answers.reply(form.name)):
            text = f'? `{form.name}`   {warning} `ask("{form.name}")` shows them.\n\n{text}'
    _show(text, markdown=cards.framed(text))
    return passed, text


def _check_exercise(suite: Suite, answers: Namespace) -> tuple[bool, str]:
    tier, due, line = tiers.current(), time.monotonic() + 0.5, None

    def count(done: int, total: int) -> None:
        nonlocal due, line
        if time.monotonic() > due and hasattr(_shell(), "kernel"):
            line = _show(f"Checking {suite.name}: case {done + 1} of {total}", line)
            due = time.monotonic() + 0.2

    verdict = tier.verdict(suite, answers, count)
    text = render(verdict, tier.label)
    _show(text, line, html=optional(lambda: cards.card(verdict, tier.label), ""))
    return verdict.status == "passed", text


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _show(text: str, instead_of: Any = None, **richer: str) -> Any:
    """Show text, or its `html` or `markdown` form where that works. Returns the output's handle."""
    if not _shell():
        return print(text)
    from IPython.display import DisplayHandle

    forms = {"text/plain": text} | {f"text/{kind}": form for kind, form in richer.items() if form}
    handle = instead_of or DisplayHandle()
    (handle.update if instead_of else handle.display)(forms, raw=True)
    return handle
