"""Canvas's exported gradebook: who each row is, and which column a lesson goes in."""

import re
from collections.abc import Sequence
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.lms.columns import Column, Row
from partition_grader.lms.names import fold, words
from partition_grader.lms.people import Person
from partition_grader.lms.sheets import Rows, Sheet, has_decimal_comma, number, plain_id, read_sheet

EXPECTED = 'a Canvas gradebook: no row has the headings "Student" and "ID"'

_ASSIGNMENT = re.compile(r"\s*(.*?)\s*\((\d+)\)\s*", re.DOTALL)
_IDS = ("SIS User ID", "SIS Login ID", "Integration ID")
_PERSONAL = ("Student", "LastName", "FirstName", "ID", *_IDS, "Root Account", "Section")
_TOTALS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")


def read_gradebook(path: Path) -> Sheet:
    return read_sheet(path, _find_header, EXPECTED)


def grade_column(sheet: Sheet, titles: Sequence[str], asked: str | None) -> Column:
    """The column that `asked` names, or else the one that is named like one of `titles`."""
    listed = list(sheet.filled_rows())
    points = next((row for row in listed if _is_points_row(sheet, row)), None)
    rows = [_row(sheet, cells) for cells in listed if cells is not points]
    rows = [row for row in rows if row.keys]  # the row of posting policies names nobody
    index = _choose(sheet, rows, titles, asked)
    shown = points[index] if points else ""
    if shown.strip() and number(shown) is None:
        raise UserError(f'{sheet.name}: the points possible, "{shown}", are not a clear number.')
    scores = (row[c] for row in listed for c in _assignments(sheet))
    return Column(sheet, index, rows, number(shown), any(map(has_decimal_comma, scores)))


def keys(person: Person) -> list[str]:
    if person.entry and person.entry.lms == "canvas":
        # Never the name of a row with another id: that is a namesake.
        return [f"canvas:{person.entry.key}", f"no id:{fold(person.entry.name)}"]
    return [*(f"canvas:{x}" for x in (person.lms_id, person.id) if x), *person.plain_keys()]


def _find_header(rows: Rows) -> int | None:
    folded = (set(map(fold, row)) for row in rows[:100])
    return next(
        (i for i, h in enumerate(folded) if "id" in h and h & {"student", "lastname"}), None
    )


def _cell(sheet: Sheet, cells: list[str], title: str) -> str:
    column = sheet.column(title)
    return "" if column is None else cells[column].strip()


def _is_points_row(sheet: Sheet, cells: list[str]) -> bool:
    label = _cell(sheet, cells, "Student") or _cell(sheet, cells, "LastName")
    return fold(label) == "pointspossible" and not _cell(sheet, cells, "ID")


def _row(sheet: Sheet, cells: list[str]) -> Row:
    split = filter(None, (_cell(sheet, cells, title) for title in ("LastName", "FirstName")))
    name = _cell(sheet, cells, "Student") or ", ".join(split)
    user = plain_id(_cell(sheet, cells, "ID"))
    keys = {f"id:{_cell(sheet, cells, title).casefold()}" for title in _IDS}
    keys |= {f"name:{fold(name)}", f"name:{fold(''.join(reversed(name.split(','))))}"}
    keys.add(f"canvas:{user}" if user else f"no id:{fold(name)}")
    return Row(cells, name or user, {key for key in keys if not key.endswith(":")})


def _assignments(sheet: Sheet) -> list[int]:
    personal = set(map(fold, _PERSONAL))
    return [
        c
        for c, title in enumerate(sheet.header)
        if title.strip() and fold(title) not in personal and not _TOTALS.search(title)
    ]


def _choose(sheet: Sheet, rows: list[Row], titles: Sequence[str], asked: str | None) -> int:
    columns = {c: sheet.header[c] for c in _assignments(sheet)}
    if asked is not None:
        exact = [c for c, title in columns.items() if fold(asked) in map(fold, _parts(title))]
        found = exact or [c for c, title in columns.items() if _holds(title, asked)]
    else:
        exact = [c for c, t in columns.items() if {*map(fold, titles)} & {*map(fold, _parts(t))}]
        found = exact or [c for c, t in columns.items() if any(_holds(t, x) for x in titles)]
        numbered = [c for c, title in columns.items() if _ASSIGNMENT.fullmatch(title)]
        if not found and len(numbered) == 1:
            marked = any(number(row.cells[numbered[0]]) is not None for row in rows)
            found = [] if marked else numbered
    if len(found) == 1:
        return found[0]
    choices = "; ".join(columns[c] for c in found or columns) or "it has no assignments"
    how = "Several columns" if found else "No column"
    raise UserError(
        f'{how} of {sheet.name} could be "{asked or titles[0]}". Name one with --column: {choices}'
    )


def _parts(heading: str) -> tuple[str, ...]:
    """The heading, and if it is like "Homework 1 (12345)", its title and its id."""
    match = _ASSIGNMENT.fullmatch(heading)
    return (heading, *match.groups()) if match else (heading,)


def _holds(heading: str, phrase: str) -> bool:
    def spaced(text: str) -> str:
        return f" {' '.join(word.lstrip('0') or '0' for word in words(text))} "

    title = _parts(heading)[-2:][0]
    return bool(words(phrase)) and spaced(phrase) in spaced(title)
