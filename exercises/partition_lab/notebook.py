"""The commands that a student runs in a notebook."""

import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import tiers
from .engine.cases import Suite
from .engine.feedback import render
from .engine.forms import Form
from .engine.judge import Verdict
from .engine.namespace import Namespace
from .tiers import Refusal

_nudges_shown: Counter[str] = Counter()


def check(name: str | Callable[..., Any]) -> None:
    """Test your answer to an exercise or a quiz question, and say what is wrong with it."""
    answers, passed = Namespace(_callers_names()), True
    with _refusals():
        if item := _item(name):
            tier = tiers.current()
            if isinstance(item, Form):
                passed, text = tier.mark(item, answers)
                _show(text)
            else:
                verdict = _verdict(item, answers)
                passed, text = verdict.status == "passed", render(verdict, tier.label)
                print(text)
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


def solution(name: str | Callable[..., Any]) -> None:
    """In self-study, show the worked answer and let later cells use it."""
    with _refusals():
        if text := tiers.current().solution(_name(name), _callers_names()):
            _show(text)


def ask(name: str, new: bool = False) -> None:
    """Show a question with your own numbers. In self-study, `new=True` draws others."""
    with _refusals():
        item = _item(name)
        if isinstance(item, Form) and item.variants:
            index, caption = tiers.current().variant(item, Namespace(_callers_names()), new)
            _show(item.variants[index])
            print(caption)
        elif item:
            raise Refusal(f"{name} is the same for everyone. It is in the text above its cell.")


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


def _verdict(suite: Suite, answers: Namespace) -> Verdict:
    tier, start, shown = tiers.current(), time.monotonic(), False

    def progress(done: int, total: int) -> None:
        nonlocal shown
        if time.monotonic() - start > 0.5:
            print(f"\rChecking {suite.name}: case {done + 1} of {total} ", end="", flush=True)
            shown = True

    verdict = tier.verdict(suite, answers, progress)
    if shown:
        print("\r" + " " * 72, end="\r")
    return verdict


def _show(markdown: str) -> None:
    from IPython.display import display

    display({"text/markdown": markdown, "text/plain": markdown}, raw=True)
