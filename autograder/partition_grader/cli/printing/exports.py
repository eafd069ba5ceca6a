"""What `export` prints."""

from pathlib import Path

from partition_grader.cli.printing.lists import section
from partition_grader.course.exports.outcome import Outcome
from partition_grader.course.exports.sheets import Exported
from partition_grader.lms.columns import spell
from partition_grader.lms.sheets import SEPARATORS
from partition_grader.terminal import plural, printable


def show_exported(exported: Exported, output: Path) -> None:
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
    if exported.filled.advice:
        print(exported.filled.advice)
    section("Not filled", exported.filled.left)
    section("Unmatched: handed in, but not in the sheet", exported.filled.unmatched)
    section("Filled, but look at", exported.filled.notes)


def show_table(written: Outcome, output: Path) -> None:
    print(f"Wrote {output}, with {plural(written.count, 'final grade')}.")
    section("Left blank", written.left)


def show_bundle(written: Outcome, output: Path) -> None:
    print(f"Wrote {output}, with {plural(written.count, 'feedback page')}.")
    if written.advice:
        print(written.advice)
    section("Left out", written.left)
