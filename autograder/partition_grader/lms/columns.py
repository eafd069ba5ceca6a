"""One column of grades in a sheet, and whose each row is."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from partition_grader.lms.people import Keys
from partition_grader.lms.sheets import Sheet

GROUP = "group:"


@dataclass(eq=False)
class Row:
    cells: list[str]  # the sheet's own list, which filling changes
    id: str  # the LMS's own
    name: str
    keys: set[str]
    closed: str = ""  # why the LMS would take no grade for it


@dataclass(frozen=True)
class Match:
    rows: list[Row]
    is_group: bool = False

    @property
    def is_unclear(self) -> bool:
        return not self.is_group and len({row.id or id(row) for row in self.rows}) > 1


class RowIndex:
    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = defaultdict(list)
        for row in rows:
            for key in row.keys:
                self._rows[key].append(row)

    def find(self, keys: Keys) -> Match:
        for rank in keys:
            if found := [key for key in rank if key in self._rows]:
                rows = dict.fromkeys(row for key in found for row in self._rows[key])
                return Match(list(rows), found[0].startswith(GROUP))
        return Match([])


@dataclass
class Column:
    sheet: Sheet
    index: int
    rows: list[Row]
    maximum: float | None
    decimal_comma: bool
    capped: bool = False  # the LMS skips a grade over the maximum without a word
    comments: int | None = None  # the column that takes the marker's comments

    @property
    def title(self) -> str:
        return self.sheet.header[self.index]


def spell(score: float) -> str:
    """To two decimal places, as both systems show it."""
    return f"{score:.2f}".rstrip("0").rstrip(".")
