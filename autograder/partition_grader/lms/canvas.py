"""Canvas's exported gradebook: who each row is, and which column a lesson goes in."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.lms.columns import Column, Row
from partition_grader.lms.names import fold, words
from partition_grader.lms.people import Keys, Person
from partition_grader.lms.sheets import Rows, Sheet, has_decimal_comma, number, plain_id, read_sheet

EXPECTED = 'a Canvas gradebook: no row has the headings "Student" and "ID"'

_ASSIGNMENT = re.compile(r"\s*(.*?)\s*\((\d+)\)\s*", re.DOTALL)
_IDS = ("SIS User ID", "SIS Login ID", "Integration ID")
_PERSONAL = ("Student", "LastName", "FirstName", "ID", *_IDS, "Root Account", "Section")
_TOTALS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
_CLOSED = {"ex": "Excused.", "n/a": "Not assigned this work, or still anonymous."}
# What a heading may say besides the lesson's name, and still mean the lesson's own assignment.
_PLAIN_WORDS = re.compile(
    r"(homework|hw|assignment|lab|partition|notebook|problem|set|ps|exercises?|week|lesson)?\d*"
)


def read_gradebook(path: Path) -> Sheet:
    return read_sheet(path, _find_header, EXPECTED)


def grade_column(sheet: Sheet, titles: Sequence[str], asked: str | None) -> Column:
    """The column that `asked` names, or else the one that is named like one of `titles`."""
    listed = list(sheet.filled_rows())
    named = list(zip(listed, _personal_cells(sheet, listed), strict=True))
    points = next((cells for cells, who in named if _is_points_row(who)), None)
    rows = [_row(cells, who) for cells, who in named if cells is not points]
    rows = [row for row in rows if row.keys]  # the row of posting policies names nobody
    index = _choose(sheet, rows, titles, asked)
    for row in rows:
        row.closed = _CLOSED.get(row.cells[index].strip().casefold(), "")
    shown = points[index] if points else ""
    if shown.strip() and number(shown) is None:
        raise UserError(f'{sheet.name}: the points possible, "{shown}", are not a clear number.')
    scores = (row[c] for c in _assignments(sheet) for row in listed)
    return Column(sheet, index, rows, number(shown), any(map(has_decimal_comma, scores)))


def for_import(column: Column, filled: Collection[Row]) -> Sheet:
    """Only our grades, and whose they are. Canvas would take any other cell, even a blank one."""
    sheet, user = column.sheet, column.sheet.column("ID") or 0
    for row in column.rows:
        row.cells[user] = row.id  # Canvas would read "1,001" as user 1
    kept = [c for c, title in enumerate(sheet.header) if c == column.index or _is_personal(title)]
    others = {id(row.cells) for row in set(column.rows).difference(filled)}
    listed = (cells for cells in sheet.filled_rows() if id(cells) not in others)
    header, *rows = ([row[c] for c in kept] for row in (sheet.header, *listed))
    separator = sheet.separator.replace("\t", ",")  # Canvas reads no tabs
    return replace(sheet, header=header, rows=[r for r in rows if any(r)], separator=separator)


def keys(person: Person) -> Keys:
    entry = person.entry
    if entry and entry.lms == "canvas":
        # Never the name of a row with another id: that is a namesake.
        ids = {f"canvas:{key}" for key in (entry.key, entry.other) if key}
        return [{f"canvas:{entry.key}:{fold(entry.name)}"}, ids, {f"no id:{fold(entry.name)}"}]
    ids, *names = person.plain_keys()
    return [{f"canvas:{person.lms_id}"}, {f"canvas:{person.id}", *ids}, *names]


def _find_header(rows: Rows) -> int | None:
    folded = (set(map(fold, row)) for row in rows[:100])
    return next(
        (i for i, h in enumerate(folded) if "id" in h and h & {"student", "lastname"}), None
    )


def _personal_cells(sheet: Sheet, rows: Rows) -> Iterator[dict[str, str]]:
    columns = {title: sheet.column(title) for title in _PERSONAL}
    for cells in rows:
        yield {title: "" if c is None else cells[c].strip() for title, c in columns.items()}


def _is_points_row(who: dict[str, str]) -> bool:
    return not who["ID"] and fold(who["Student"] or who["LastName"]) == "pointspossible"


def _row(cells: list[str], who: dict[str, str]) -> Row:
    name = who["Student"] or ", ".join(filter(None, (who["LastName"], who["FirstName"])))
    user = plain_id(who["ID"])
    keys = {f"id:{plain_id(who[title])}" for title in _IDS}
    keys |= {f"name:{fold(name)}", f"name:{fold(''.join(reversed(name.split(','))))}"}
    keys |= {f"canvas:{user}", f"canvas:{user}:{fold(name)}"} if user else {f"no id:{fold(name)}"}
    return Row(cells, user, name or user, {key for key in keys if not key.endswith(":")})


def _is_personal(heading: str) -> bool:
    return fold(heading) in map(fold, _PERSONAL)


def _assignments(sheet: Sheet) -> list[int]:
    return [
        c
        for c, title in enumerate(sheet.header)
        if title.strip() and not _is_personal(title) and not _TOTALS.search(title)
    ]


def _choose(sheet: Sheet, rows: list[Row], titles: Sequence[str], asked: str | None) -> int:
    columns = {c: sheet.header[c] for c in _assignments(sheet)}
    if asked is not None:
        exact = [c for c, title in columns.items() if fold(asked) in map(fold, _parts(title))]
        found = exact or [c for c, title in columns.items() if _holds(title, asked)]
    else:
        found = [c for c, title in columns.items() if _is_named(title, titles)]
        numbered = [c for c, title in columns.items() if _ASSIGNMENT.fullmatch(title)]
        if not found and len(numbered) == 1:
            marked = any(number(row.cells[numbered[0]]) is not None for row in rows)
            found = [] if marked else numbered
    if len(found) == 1:
        return found[0]
    choices = "; ".join(columns[c] for c in found or columns) or "it has no assignments"
    how = "Several columns of {} could be" if found else "No column of {} is named like"
    raise UserError(
        f'{how.format(sheet.name)} "{asked or titles[0]}". Name one with --column: {choices}'
    )


def _is_named(heading: str, titles: Sequence[str]) -> bool:
    """Like "HW 1: Normalizing scores", but not like "Lesson 1 Reading Quiz"."""
    if {*map(fold, titles)} & {*map(fold, _parts(heading))}:
        return True
    rest = set(words(_title(heading))) - {word for title in titles for word in words(title)}
    is_plain = all(_PLAIN_WORDS.fullmatch(word) for word in rest)
    return is_plain and any(_holds(heading, title) for title in titles)


def _title(heading: str) -> str:
    return _parts(heading)[-2:][0]


def _parts(heading: str) -> tuple[str, ...]:
    """The heading, and if it is like "Homework 1 (12345)", its title and its id."""
    match = _ASSIGNMENT.fullmatch(heading)
    return (heading, *match.groups()) if match else (heading,)


def _holds(heading: str, phrase: str) -> bool:
    def spaced(text: str) -> str:
        return f" {' '.join(word.lstrip('0') or '0' for word in words(text))} "

    return bool(words(phrase)) and spaced(phrase) in spaced(_title(heading))
