"""When work was handed in. No download says: a zip's own times are those of its making."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from partition_grader.errors import UserError
from partition_grader.lms import moodle
from partition_grader.lms.dates import read_date
from partition_grader.lms.names import Sender, fold
from partition_grader.lms.sheets import Rows, Sheet, plain_id, read_sheet

EXPECTED = 'a Moodle grading worksheet, or a table with the columns "ID" and "Submitted"'

_WHO = ("ID", "User ID", "Student ID", "Student")
_WHEN = ("Submitted", "Submitted at", "Timestamp", "Time")


@dataclass(frozen=True)
class Times:
    source: str
    by_id: dict[str, datetime]

    def of(self, student: str, sender: Sender) -> datetime | None:
        return self.by_id.get(sender.key.casefold()) or self.by_id.get(student.casefold())


def read_times(path: Path, timezone: str | None) -> Times:
    zone = _zone(timezone) if timezone else None
    sheet = read_sheet(path, _find_header, EXPECTED)
    by_id: dict[str, datetime] = {}
    for key, text in _texts(sheet):
        if text.strip() in ("", "-"):
            continue
        try:
            time = read_date(text)
        except ValueError as error:
            raise UserError(
                f'{sheet.name}: the time of {key}, "{text}", cannot be read: {error}. '
                "Write it like 2027-03-25 17:30."
            ) from None
        if time.tzinfo is None and zone is None:
            raise UserError(
                f"{sheet.name} does not say which time zone its times are in. Add the one in "
                "your LMS profile, as in --timezone Europe/Berlin."
            )
        time, key = time if time.tzinfo else time.replace(tzinfo=zone), plain_id(key)
        by_id[key] = max(time, by_id.get(key, time))  # a download holds the last attempt
    return Times(sheet.name, by_id)


def _find_header(rows: Rows) -> int | None:
    who, when = set(map(fold, _WHO)), set(map(fold, _WHEN))
    folded = (set(map(fold, row)) for row in rows[:100])
    plain = next((i for i, titles in enumerate(folded) if titles & who and titles & when), None)
    return moodle.find_header(rows) if plain is None else plain


def _texts(sheet: Sheet) -> list[tuple[str, str]]:
    who, when = sheet.column(*_WHO), sheet.column(*_WHEN)
    if who is not None and when is not None:
        return [(row[who], row[when]) for row in sheet.filled_rows()]
    if (column := moodle.time_column(sheet)) is None:
        raise UserError(f"{sheet.name} has no column of submission times.")
    return [(key, row[column]) for key, row in moodle.students_of(sheet)]


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise UserError(f'There is no time zone "{name}". Name one like America/Chicago.') from None
