"""What `collect` and `submissions` print."""

import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from partition_grader.cli.printing.lists import section
from partition_grader.course.submissions.collect import Collected
from partition_grader.course.submissions.folders import Folders
from partition_grader.course.submissions.history import Step, Upload
from partition_grader.terminal import plural, printable


def show_collected(collected: Collected, lesson: str) -> None:
    counts = Counter(collected.changes.values())
    changes = ", ".join(f"{counts[kind]} {kind}" for kind in ("new", "resubmitted", "unchanged"))
    timed = f"; {collected.timed} with a time of submission" if collected.timed else ""
    print(f"{lesson}, from {collected.lms.title()}: {changes}{timed}.")
    section("Not placed", collected.unplaced)
    section("Held", collected.held)
    section("Notes", collected.notes)
    late = [(student, "") for student in collected.late]
    section("Marked late by Canvas, at no known time. A late penalty needs --times", late)


def show_undone(step: Step | None, lesson: str) -> None:
    if step is None:
        print("Finished the undo that was cut short.")
    else:
        students = plural(len(step.before), "student")
        print(printable(f"Undid the collect of {step.source} for {students}."))
    print(f"Its uploads are kept in earlier/. Run `partition-lab grade {lesson}` again.")


def show_histories(found: Mapping[str, Folders], held: Mapping[str, str], root: Path) -> None:
    if not found:
        print("Nothing has been handed in.")
    for student, folders in found.items():
        print(printable(student))
        for number, upload in sorted(folders.history.uploads.items()):
            is_current = number == folders.history.current
            place = folders.home if is_current else folders.kept(number)
            where = os.path.relpath(place, root) if place else "no copy"
            print(printable(f"  {'*' if is_current else ' '} {number}  {_about(upload)}  {where}"))
        if student in held:
            print(printable(f"  Held: {held[student]}"))


def _about(upload: Upload) -> str:
    when = f"{upload.time:%Y-%m-%d %H:%M} UTC" if upload.time else "time unknown"
    how = f"from {upload.source}" if upload.source else "by hand or exchange"
    how = f"{upload.repairs}, edited by hand" if upload.repairs else how
    return f"{when:20}  {how + ', late' * upload.late + ', undone' * upload.undone:28}"
