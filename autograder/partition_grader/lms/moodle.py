"""Moodle's grading worksheet, in any language. Its columns always stand in the same order:

identifier, [full name, other fields], status, [group], [marker], grade, maximum grade, [workflow],
can be changed, [last modified (submission)], [online text], last modified (grade), [comments]
"""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.lms.columns import GROUP, Column, Row
from partition_grader.lms.names import fold, words
from partition_grader.lms.people import Keys, Person
from partition_grader.lms.sheets import (
    Rows,
    Sheet,
    has_decimal_comma,
    number,
    one_line,
    plain_id,
    read_sheet,
)

EXPECTED = 'a Moodle grading worksheet: no column holds identifiers like "Participant 123"'

_PARTICIPANT = re.compile(r"\s*[^\W\d][^\d,;\t@]*?(\d{1,18})\s*")
_TIME = re.compile(r"\s*-\s*|.*\d[:.h]\s?\d\d\b.*", re.DOTALL)
_NO = set(
    words("no nein non não nee nej nei ei nie ne nem nu όχι hayır нет ні לא لا tidak 否 いいえ")
)
_OUR_COMMENTS = "Comments on your answers:"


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
    rows, last_time = list(_rows(sheet, grade)), max(_time_columns(sheet), default=0)
    changeable, comments = sheet.column("Grade can be changed"), sheet.column("Feedback comments")
    if not english:
        changeable = next(c for c in _time_columns(sheet) if c > grade + 2) - 1
        comments = last_time + 1 if last_time + 2 == len(sheet.header) else None
    for row in rows:
        if changeable is not None and fold(row.cells[changeable]) in _NO:
            row.closed = "Locked or overridden in Moodle's gradebook, so Moodle would skip it."
    return Column(sheet, grade, rows, number(shown), comma, capped=True, comments=comments)


def participants(sheet: Sheet) -> list[Row]:
    grade = sheet.column("Grade") or (_maximum(sheet) or time_column(sheet) or 1) - 1
    return list(_rows(sheet, grade))


def accounts(column: Column) -> dict[str, tuple[str, bool]]:
    """By participant number: any e-mail address, and whether another has the same name."""
    names = Counter(fold(row.name) for row in column.rows)

    def email(row: Row) -> str:
        cells = (cell.strip().casefold() for cell in row.cells[: column.index])
        return next((cell for cell in cells if re.fullmatch(r"\S+@\S+", cell)), "")

    return {row.id: (email(row), names[fold(row.name)] > 1) for row in column.rows}


def keys(person: Person) -> Keys:
    """A group's folder has the group's number, which some participant may have too.

    So a number counts only where the name bears it out, and a student's name never counts alone.
    """
    entry = person.entry
    if not entry or entry.lms != "moodle":
        return person.plain_keys()
    alike = {f"moodle:{entry.key}:{word}" for word in ("", *_name_words(entry.name))}
    return [{f"moodle:{entry.key}={fold(entry.name)}"}, {_group_key(entry.name)}, alike]


def is_within_extension(row: Row) -> bool:
    """By its status, in English. That also says "late" if the extension was overrun."""
    return any("Extension granted until" in cell and " late" not in cell for cell in row.cells)


def with_comments(cell: str, comments: Sequence[tuple[str, str]]) -> str:
    """What was typed in Moodle stays, and an earlier export's part is renewed. It is HTML."""
    typed, ours, _ = cell.partition(_OUR_COMMENTS)
    typed = typed.removesuffix("<br>") if ours else cell
    lines = (line for name, text in comments for line in f"{name}: {text}".splitlines())
    added = [html.escape(one_line(line), quote=False) for line in lines]
    return "<br>".join(filter(None, (typed, _OUR_COMMENTS, *added))) if added else typed


def _students(sheet: Sheet) -> list[tuple[str, list[str]]]:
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
    cells = [row[column].strip() for _, row in _students(sheet) if row[column].strip()]
    for cell in cells:
        if not number(cell) or number(cell) != number(cells[0]):
            raise UserError(f'{sheet.name}: the maximum grade, "{cell}", is not one clear number.')
    return cells[0] if cells else ""


def _is_student(cell: str) -> bool:
    return bool(_PARTICIPANT.fullmatch(cell))


def _time_columns(sheet: Sheet) -> list[int]:
    rows = [row for _, row in _students(sheet)]
    return [
        c
        for c in range(len(sheet.header))
        if all(_TIME.fullmatch(row[c]) and number(row[c]) is None for row in rows)
    ]


def _maximum(sheet: Sheet) -> int | None:
    """The last column to hold one number throughout, after grades and before the times."""
    rows = [row for _, row in _students(sheet)]

    def fits(c: int) -> bool:
        values = {number(row[c]) for row in rows if row[c].strip()}
        grades = all(not row[c - 1].strip() or number(row[c - 1]) is not None for row in rows)
        return len(values) == 1 and all(values) and grades

    times = _time_columns(sheet)
    found = [c for c in range(3, len(sheet.header)) if fits(c)]
    # Between the maximum and the first time stand "can be changed" and perhaps a workflow state.
    return next((c for c in reversed(found) if c + 2 in times or c + 3 in times), None)


def _rows(sheet: Sheet, grade: int) -> Iterator[Row]:
    identifier, group = sheet.column("Identifier") or 0, sheet.column("Group")
    english = sheet.column("Grade") is not None
    named = sheet.column("Full name")
    if named is None and not english and grade - identifier >= 3:
        named = identifier + 1
    fields = [c for c in range(grade) if c not in (identifier, named)]
    groups = [group] if group is not None else [] if english else fields[-3:]
    for key, cells in _students(sheet):
        hidden = cells[identifier].strip()  # blind marking names folders after this
        name = hidden if named is None else cells[named].strip()
        alike = _name_words(name) | {fold(hidden.removesuffix(key))}
        if not groups and (named is None or not words(name)):
            alike.add("")
        keys = {f"moodle:{key}={fold(name)}", *(f"moodle:{key}:{word}" for word in alike)}
        keys |= {f"name:{fold(name)}", *(f"id:{plain_id(cells[c])}" for c in fields)}
        keys |= {_group_key(cells[c]) for c in groups if cells[c].strip()}
        yield Row(cells, key, name or hidden, keys)


def _name_words(name: str) -> set[str]:
    """Also without their accented letters, which a sheet in another encoding garbles."""
    plain = unicodedata.normalize("NFC", name).encode("ascii", "ignore").decode()
    found = {fold(name), *words(name), *words(plain)}
    return {word for word in found if len(word) > 1 and not word.isdigit()}


def _group_key(name: str) -> str:
    """Without what Moodle takes out of a file's name."""
    name = re.sub(r"""[&<>"`|':\\/]""", "", unicodedata.normalize("NFC", name))
    return GROUP + " ".join(name.replace("_", " ").split())
