"""A CSV file as an LMS or a spreadsheet saved it, to be written back with only a column changed."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.lms.names import fold
from partition_lab.engine.forms import clean_id

Rows = list[list[str]]

MAX_BYTES = 50 * 10**6
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab"}

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_EXPONENT = re.compile(r"(\d)[.,](\d+)e\+(\d\d)", re.IGNORECASE)
_NUMBER = re.compile(r"(\d{1,9})(?:[.,](\d{1,2}|\d{4,20}|000))?|(\d{1,3}(?:[., ]\d{3})+)[.,](\d\d)")


@dataclass
class Sheet:
    name: str
    header: list[str]
    rows: Rows  # all that stands below the header, empty rows too
    titles: Rows = field(default_factory=list)  # what stood above the header. No LMS takes it.
    separator: str = ","
    newline: str = "\r\n"
    bom: bool = True  # with it, Excel shows accents as they are

    def column(self, *titles: str) -> int | None:
        """The first of `titles` that heads a column."""
        folded = [fold(cell) for cell in self.header]
        return next((folded.index(fold(t)) for t in titles if fold(t) in folded), None)

    def filled_rows(self) -> Iterator[list[str]]:
        """The rows that hold something, but for repeats of the header."""
        return (row for row in self.rows if "".join(row).strip() and row != self.header)

    def as_bytes(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.newline)
        writer.writerows([self.header, *self.rows])
        return text.getvalue().encode("utf-8-sig" if self.bom else "utf-8", "surrogateescape")


def read_sheet(path: Path, find_header: Callable[[Rows], int | None], expected: str) -> Sheet:
    """Read with the separator under which `find_header` finds the header's row."""
    data = read_bytes(path)
    text = decoded(data)
    for separator in SEPARATORS:
        rows = split(text, separator)
        if (top := find_header(rows)) is None:
            continue
        _check_quotes(path, text, separator)
        newline = "\r\n" if "\r\n" in text else "\n"
        titles = [row for row in rows[:top] if "".join(row).strip()]
        bom = data.startswith(codecs.BOM_UTF8)
        sheet = Sheet(path.name, rows[top], rows[top + 1 :], titles, separator, newline, bom)
        _square(sheet)
        return sheet
    raise UserError(f"{path.name} is not {expected}.")


def decoded(data: bytes) -> str:
    """Bytes that are not UTF-8 pass through untouched: ids and numbers are ASCII."""
    return data.decode("utf-8-sig", "surrogateescape")


def split(text: str, separator: str) -> Rows:
    csv.field_size_limit(MAX_BYTES)
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


def number(cell: str) -> float | None:
    """A score with either decimal mark. None for all else, and for "1,250", which may be either."""
    if _EXPONENT.fullmatch(cell.strip()):
        return float(cell.replace(",", "."))
    match = _NUMBER.fullmatch(cell.strip())
    if not match or (match[2] == "000" and len(match[1]) == 1):
        return None
    whole = re.sub(r"\D", "", match[1] or match[3])
    return float(f"{whole}.{match[2] or match[4] or 0}")


def plain_id(cell: str) -> str:
    """Without what a spreadsheet does to a number: 0012345 may become 12345.0 or 12,345."""
    cell = clean_id(cell).lstrip("'")
    if (match := _EXPONENT.fullmatch(cell)) and len(match[2]) == int(match[3]):  # no digit is lost
        return match[1] + match[2]
    whole = re.fullmatch(r"(\d{1,3}(?:[.,' ]\d{3})+|\d+)(?:[.,]00?)?", cell)
    return re.sub(r"\D", "", whole[1]).lstrip("0") or "0" if whole else cell


def has_decimal_comma(cell: str) -> bool:
    return bool(re.fullmatch(r"[\d. ]+,\d+", cell.strip()))


def one_line(text: str) -> str:
    """With no control character, which could steer the terminal that shows the file."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "?", text)


def as_text(cell: str) -> str:
    """What a spreadsheet would run as a formula, marked as text."""
    return one_line(f"'{cell}" if re.match(r"\s*[=+\-@]", cell) else cell)


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    data = path.read_bytes()
    if b"\0" in data:
        raise UserError(f'{path.name} is a workbook or UTF-16 text. Save it as "CSV UTF-8".')
    return data


def _check_quotes(path: Path, text: str, separator: str) -> None:
    """An unclosed quote would swallow the students below it."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    line = 1
    try:
        for _ in reader:
            line = reader.line_num + 1
    except csv.Error:
        raise UserError(f"{path.name}, line {line}: a quote is out of place.") from None


def _square(sheet: Sheet) -> None:
    width = len(sheet.header)
    for row in sheet.filled_rows():
        if "".join(row[width:]).strip():
            raise UserError(f'{sheet.name}: the row of "{row[0]}" has more cells than the header.')
        row += [""] * (width - len(row))
