"""What `collect` and `export` print."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from partition_grader.course.exports.filling import Filled
from partition_grader.course.exports.sheets import Exported
from partition_grader.course.submissions.collect import Collected
from partition_grader.lms.columns import spell
from partition_grader.lms.sheets import SEPARATORS
from partition_grader.terminal import printable


def show_collected(collected: Collected, lesson: str) -> None:
    counts = Counter(collected.changes.values())
    changes = ", ".join(f"{counts[kind]} {kind}" for kind in ("new", "resubmitted", "unchanged"))
    timed = f"; {collected.timed} with a time of submission" if collected.timed else ""
    print(f"{lesson}, from {collected.lms.title()}: {changes}{timed}.")
    _section("Not placed", collected.unplaced)
    _section("Notes", collected.notes)
    late = [(student, "") for student in collected.late]
    _section("Marked late by Canvas, at no known time, so with no penalty from nbgrader", late)


def show_exported(exported: Exported, output: Path) -> None:
    column, sheet = exported.column, exported.column.sheet
    count = f"{exported.filled.count} of {len(column.rows)} rows"
    print(printable(f'Filled "{column.title}" in {count}, and wrote {output}.'))
    if column.maximum and column.maximum != exported.max_score:
        ours, theirs = spell(exported.max_score), spell(column.maximum)
        print(f"Scores are scaled from {ours} points to the sheet's {theirs}.")
    if not column.maximum:
        print(f"The sheet gives no maximum, so scores are out of {spell(exported.max_score)}.")
    if sheet.titles:
        print("What stood above the header was left out, or the upload would fail.")
    if sheet.separator != ",":
        print(f"The separator is still a {SEPARATORS[sheet.separator]}. Say so if the upload asks.")
    _lists(exported.filled, "Not filled")


def show_table(filled: Filled, output: Path) -> None:
    print(f"Wrote {output}, with {filled.count} final grade(s).")
    _lists(filled, "Left blank")


def show_bundle(filled: Filled, output: Path) -> None:
    print(f"Wrote {output}, with {filled.count} feedback page(s).")
    _lists(filled, "Left out")


def _lists(filled: Filled, left: str) -> None:
    _section(left, filled.left)
    _section("Unmatched: handed in, but not in the sheet", filled.unmatched)
    _section("Filled, but look at", filled.notes)


def _section(title: str, lines: Sequence[tuple[str, str]]) -> None:
    if lines:
        print(f"\n{title} ({len(lines)})")
        width = min(32, max(len(who) for who, _ in lines))
        for who, why in lines:
            print(printable(f"  {who:{width}}  {why}".rstrip()))
