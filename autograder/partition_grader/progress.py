"""Show that a long command is at work: a bar in a terminal, and a line now and then in a log.

A command opens `progress`. Any loop below it can then say how far it is, with `counted`.
"""

import contextlib
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Show = Callable[[str, float, float | None], object]
"""Takes what is being done, how much of it is done, and of how much, if that is known."""

_FIRST, _THEN = 1.5, 5.0  # seconds until a line; the command has already taken some to start
_open: ContextVar[Show] = ContextVar("show", default=lambda doing, done, total: None)


@contextlib.contextmanager
def progress(doing: str, animated: bool = True) -> Iterator[Callable[[float, float], None]]:
    """Gives a function to call with how much is done, and of how much.

    A bar that is not `animated` is drawn only at those calls, and so disturbs no measurement.
    """
    with _bar(doing, animated) if sys.stderr.isatty() else _lines(doing) as show:

        def update(done: float, total: float) -> None:
            show(doing, done, total)

        token = _open.set(show)
        try:
            yield update
        finally:
            _open.reset(token)


def counted(doing: str, items: Collection[T]) -> Iterator[T]:
    """The items. With no `progress` open, as under nbgrader's commands, nothing is shown."""
    show = _open.get()
    for done, item in enumerate(items):
        show(doing, done, len(items))
        yield item


@contextlib.contextmanager
def _bar(doing: str, animated: bool) -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        auto_refresh=animated,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),  # or what is meant for a file would be shown here
    ) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda doing, done, total: bar.update(
            task, description=doing, completed=done, total=total, refresh=not animated
        )


@contextlib.contextmanager
def _lines(doing: str) -> Iterator[Show]:
    line, ended = f"{doing} ...", threading.Event()

    def show(doing: str, done: float, total: float | None) -> None:
        nonlocal line
        line = f"{doing} ... {done / (total or 1):.0%}"

    def print_changes() -> None:
        printed = ""
        while not ended.wait(_THEN if printed else _FIRST):
            if line != printed:
                print(printed := line, file=sys.stderr)

    threading.Thread(target=print_changes, daemon=True).start()
    try:
        yield show
    finally:
        ended.set()
