"""What `grade` prints."""

import sys
from collections.abc import Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from partition_grader.course.config import Course
from partition_grader.course.grades.run import Tally
from partition_grader.terminal import printable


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
