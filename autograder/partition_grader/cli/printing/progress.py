"""Show that a long command is at work: a bar in a terminal, and a line now and then in a log."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator

_FIRST, _THEN = 2.0, 5.0  # seconds until a line


@contextlib.contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with how much is done, and of how much, if that is known."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            refresh_per_second=4,
            redirect_stdout=sys.stdout.isatty(),  # or what is meant for a file would be shown here
        ) as bar:
            task = bar.add_task(doing, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
        return

    line, ended = f"{doing} ...", threading.Event()

    def update(done: int, total: int) -> None:
        nonlocal line
        line = f"{doing} ... {done / max(total, 1):.0%}"

    def repeat() -> None:
        pause = _FIRST
        while not ended.wait(pause):
            print(line, file=sys.stderr)
            pause = _THEN

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield update
    finally:
        ended.set()
