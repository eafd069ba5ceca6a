"""What `grade` prints."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator, Sequence

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table
from rich.text import Text

from partition_grader.course.config import Course
from partition_grader.course.grades.run import Tally
from partition_grader.terminal import printable


@contextlib.contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """A bar in a terminal, and a line every few seconds in a log."""
    console = Console(stderr=True)
    if console.is_terminal:
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        bar = Progress(*columns, console=console, transient=True, refresh_per_second=2)
        task = bar.add_task("Grading", total=None)

        def show_bar(done: int, total: int) -> None:
            bar.start()  # not sooner: a container's image may have to be built first
            bar.update(task, completed=done, total=total)

        with contextlib.ExitStack() as stack:
            stack.callback(bar.stop)
            yield show_bar
        return
    due = 0.0

    def line(done: int, total: int) -> None:
        nonlocal due
        if total and (done == total or time.monotonic() > due):
            print(f"Graded {done} of {total}", file=sys.stderr)
            due = time.monotonic() + 5

    yield line


def show(course: Course, summaries: Sequence[Tally]) -> None:
    handed_in = [s for s in summaries if s.graded or s.skipped]
    if not handed_in:
        where = course.folder("submitted", "LESSON", "STUDENT")
        print(f"Nothing has been handed in. Work belongs in {where}.")
    for s in handed_in:
        waiting = f", {s.awaiting} waiting for a manual mark" if s.awaiting else ""
        print(f"{s.lesson}: {s.graded} graded, {s.skipped} unchanged{waiting}.")
        if s.could_rise:
            print(
                f"  {s.could_rise} lost points under an earlier version of Partition Lab, and a "
                f"regrade could raise some: `partition-lab grade {s.lesson} --force`."
            )
    columns = (Column(title, overflow="fold") for title in ("Student", "Lesson", "Why"))
    table = Table(*columns, title="Needs attention", title_justify="left", box=None, pad_edge=False)
    for summary in summaries:
        for student, reasons in summary.attention.items():
            why = "\n".join(map(printable, reasons))
            table.add_row(*map(Text, (printable(student), summary.lesson, why)))
    if table.row_count:
        print()
        Console(width=None if sys.stdout.isatty() else 400).print(table)
