"""One column of grades in a sheet, and whose each row is."""

from dataclasses import dataclass

from partition_grader.lms.sheets import Sheet


@dataclass(eq=False)
class Row:
    cells: list[str]  # the sheet's own list, which filling changes
    name: str
    keys: set[str]


@dataclass
class Column:
    sheet: Sheet
    index: int
    rows: list[Row]
    maximum: float | None
    decimal_comma: bool
    capped: bool = False  # the LMS skips a grade over the maximum without a word

    @property
    def title(self) -> str:
        return self.sheet.header[self.index]


def spell(score: float) -> str:
    """To two decimal places, as both systems show it."""
    return f"{score:.2f}".rstrip("0").rstrip(".")
