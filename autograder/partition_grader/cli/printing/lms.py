"""What `export` prints."""

from collections.abc import Sequence
from pathlib import Path

from partition_grader.course.exports.filling import Filled
from partition_grader.course.exports.sheets import Exported
from partition_grader.lms.columns import spell
from partition_grader.lms.sheets import SEPARATORS
from partition_grader.terminal import printable

MOODLE_ORDER = (
    "Upload it before the feedback zip. Moodle skips a row whose grade or feedback has changed "
    "since the worksheet was downloaded."
)


def show_exported(exported: Exported, output: Path, then: str = "") -> None:
    column, sheet = exported.column, exported.written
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
    if then:
        print(then)
    _lists(exported.filled, "Not filled")


def show_table(filled: Filled, output: Path) -> None:
    print(f"Wrote {output}, with {filled.count} final grade(s).")
    _lists(filled, "Left blank")


def show_bundle(filled: Filled, output: Path) -> None:
    print(f"Wrote {output}, with {filled.count} feedback page(s).")
    print("On Moodle, upload the worksheet first, and this after it.")
    _lists(filled, "Left out")


def _lists(filled: Filled, left: str) -> None:
    section(left, filled.left)
    section("Unmatched: handed in, but not in the sheet", filled.unmatched)
    section("Filled, but look at", filled.notes)


def section(title: str, lines: Sequence[tuple[str, str]]) -> None:
    if lines:
        print(f"\n{title} ({len(lines)})")
        width = min(32, max(len(who) for who, _ in lines))
        for who, why in lines:
            print(printable(f"  {who:{width}}  {why}".rstrip()))
