"""When work was handed in. No download says: a zip's own times are those of its making."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from partition_grader.errors import UserError
from partition_grader.lms import moodle
from partition_grader.lms.columns import Row, RowIndex
from partition_grader.lms.dates import read_date
from partition_grader.lms.names import fold
from partition_grader.lms.people import Keys, Person
from partition_grader.lms.sheets import Rows, plain_id, read_sheet

EXPECTED = 'a Moodle grading worksheet, or a table with the columns "ID" and "Submitted"'

_WHO = ("ID", "User ID", "Student ID", "Student")
_WHEN = ("Submitted", "Submitted at", "Timestamp", "Time")


@dataclass(frozen=True)
class Times:
    source: str
    index: RowIndex
    by_row: dict[Row, datetime]
    keys: Callable[[Person], Keys]

    def of(self, person: Person) -> datetime | None:
        """The latest, if there are several: a download holds the last attempt."""
        match = self.index.find(self.keys(person))
        known = [self.by_row[row] for row in match.rows if row in self.by_row]
        return None if match.is_unclear else max(known, default=None)

    def is_extended(self, person: Person) -> bool:
        return any(map(moodle.is_within_extension, self.index.find(self.keys(person)).rows))


def read_times(path: Path, timezone: str | None) -> Times:
    sheet = read_sheet(path, _find_header, EXPECTED)
    who, when = sheet.column(*_WHO), sheet.column(*_WHEN)
    if who is not None and when is not None:
        ids = ((cells, plain_id(cells[who])) for cells in sheet.filled_rows())
        rows, keys = [Row(cells, key, key, {key}) for cells, key in ids], _plain_keys
    elif (when := moodle.time_column(sheet)) is not None:
        rows, keys = moodle.participants(sheet), moodle.keys
    else:
        raise UserError(f"{sheet.name} has no column of submission times.")
    by_row, zone = {}, time_zone(timezone)
    for row in rows:
        if row.cells[when].strip() not in ("", "-"):
            by_row[row] = read_time(row.cells[when], zone, f"{sheet.name}: the time of {row.name}")
    return Times(sheet.name, RowIndex(rows), by_row, keys)


def read_time(text: str, zone: ZoneInfo | None, what: str = "The time") -> datetime:
    try:
        time = read_date(text)
    except ValueError as error:
        raise UserError(
            f'{what}, "{text}", cannot be read: {error}. Write it like 2027-03-25 17:30.'
        ) from None
    if time.tzinfo is None and zone is None:
        raise UserError(
            f'{what}, "{text}", has no time zone. Add the one in your LMS profile, as in '
            "--timezone Europe/Berlin."
        )
    return time if time.tzinfo else time.replace(tzinfo=zone)


def _plain_keys(person: Person) -> Keys:
    return [{plain_id(key)} for key in (person.entry and person.entry.key, person.id) if key]


def _find_header(rows: Rows) -> int | None:
    who, when = set(map(fold, _WHO)), set(map(fold, _WHEN))
    folded = (set(map(fold, row)) for row in rows[:100])
    plain = next((i for i, titles in enumerate(folded) if titles & who and titles & when), None)
    return moodle.find_header(rows) if plain is None else plain


def time_zone(name: str | None) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError):
        raise UserError(f'There is no time zone "{name}". Name one like America/Chicago.') from None
