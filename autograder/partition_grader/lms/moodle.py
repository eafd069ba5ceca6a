"""Moodle's grading worksheet, in any language. Its columns always stand in the same order:

identifier, [full name, other fields], status, [group], [marker], grade, maximum grade, [workflow],
can be changed, [last modified (submission)], [online text], last modified (grade), [comments]
"""

import re
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.lms.columns import Column, Row
from partition_grader.lms.names import fold
from partition_grader.lms.people import Person
from partition_grader.lms.sheets import Rows, Sheet, has_decimal_comma, number, read_sheet

EXPECTED = 'a Moodle grading worksheet: no column holds identifiers like "Participant 123"'

_PARTICIPANT = re.compile(r"\s*[^\W\d][^\d,;\t@]*?(\d{1,18})\s*")
_TIME = re.compile(r"\s*-\s*|.*\d[:.h]\s?\d\d\b.*", re.DOTALL)


def read_worksheet(path: Path) -> Sheet:
    return read_sheet(path, find_header, EXPECTED)


def find_header(rows: Rows) -> int | None:
    wide = [i for i, row in enumerate(rows) if sum(map(bool, row)) >= 3]
    if not wide:
        return None
    english = (i for i in wide if {"identifier", "grade"} <= set(map(fold, rows[i])))
    above = (i for i, below in zip(wide, wide[1:], strict=False) if _is_student(rows[below][0]))
    return next(english, next(above, None))


def grade_column(sheet: Sheet) -> Column:
    grade, maximum = sheet.column("Grade"), sheet.column("Maximum grade")
    english = grade is not None
    if sheet.column("Scale") is not None or (not english and _maximum(sheet) is None):
        raise UserError(
            f"{sheet.name} has no column with one maximum grade throughout. In the assignment's "
            'settings, set the grade\'s type to "Point", and download the worksheet again.'
        )
    if grade is None:
        maximum = _maximum(sheet)
        grade = (maximum or 0) - 1
    shown = "" if maximum is None else _one_maximum(sheet, maximum)
    # Moodle reads a point in any language, but an English site would cut "7,5" down to 7.
    comma = has_decimal_comma(shown) and not english
    rows = [_row(sheet, key, cells, grade) for key, cells in students_of(sheet)]
    return Column(sheet, grade, rows, number(shown), comma, capped=True)


def keys(person: Person) -> list[str]:
    if person.entry and person.entry.lms == "moodle":
        # A group's folder carries the group's id, which may equal some participant's number.
        return [f"group:{fold(person.entry.name)}", f"moodle:{person.entry.key}"]
    return person.plain_keys()


def students_of(sheet: Sheet) -> list[tuple[str, list[str]]]:
    """Each participant's number, and their row."""
    column = sheet.column("Identifier") or 0
    matches = ((_PARTICIPANT.fullmatch(row[column]), row) for row in sheet.filled_rows())
    return [(match[1], row) for match, row in matches if match]


def time_column(sheet: Sheet) -> int | None:
    if (english := sheet.column("Last modified (submission)")) is not None:
        return english
    start = _maximum(sheet)
    later = [c for c in _time_columns(sheet) if start is not None and c > start]
    return later[0] if len(later) > 1 else None


def _one_maximum(sheet: Sheet, column: int) -> str:
    cells = [row[column].strip() for _, row in students_of(sheet) if row[column].strip()]
    for cell in cells:
        if not number(cell) or number(cell) != number(cells[0]):
            raise UserError(f'{sheet.name}: the maximum grade, "{cell}", is not one clear number.')
    return cells[0] if cells else ""


def _is_student(cell: str) -> bool:
    return bool(_PARTICIPANT.fullmatch(cell))


def _time_columns(sheet: Sheet) -> list[int]:
    rows = [row for _, row in students_of(sheet)]
    return [
        c
        for c in range(len(sheet.header))
        if all(_TIME.fullmatch(row[c]) and number(row[c]) is None for row in rows)
    ]


def _maximum(sheet: Sheet) -> int | None:
    """The last column to hold one number throughout, after grades and before the times."""
    rows = [row for _, row in students_of(sheet)]

    def fits(c: int) -> bool:
        values = {number(row[c]) for row in rows if row[c].strip()}
        grades = all(not row[c - 1].strip() or number(row[c - 1]) is not None for row in rows)
        return len(values) == 1 and all(values) and grades

    times = _time_columns(sheet)
    found = [c for c in range(3, len(sheet.header)) if fits(c)]
    # Between the maximum and the first time stand "can be changed" and perhaps a workflow state.
    return next((c for c in reversed(found) if c + 2 in times or c + 3 in times), None)


def _row(sheet: Sheet, key: str, cells: list[str], grade: int) -> Row:
    identifier = sheet.column("Identifier") or 0
    blind = grade - identifier < 3
    name = sheet.column("Full name") or (identifier if blind else identifier + 1)
    fields = [cell.strip() for c, cell in enumerate(cells[:grade]) if c not in (identifier, name)]
    keys = {f"moodle:{key}", f"name:{fold(cells[name])}"}
    keys |= {f"id:{field.casefold()}" for field in fields if field}
    keys |= {f"group:{fold(field)}" for field in fields[-2:] if fold(field)}
    return Row(cells, cells[name].strip(), keys)
