"""Put a lesson's grades in one column of the instructor's own sheet."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from partition_grader.course.grades.final import Standing
from partition_grader.lms.columns import Column, Row, spell
from partition_grader.lms.people import Person
from partition_grader.lms.sheets import number

_NOT_OURS = {"ex": "Excused.", "n/a": "Not assigned this work, or still anonymous."}


@dataclass
class Filled:
    count: int = 0
    matched: int = 0
    left: list[tuple[str, str]] = field(default_factory=list)  # who, and why
    unmatched: list[tuple[str, str]] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)


def fill(
    column: Column, standings: Mapping[str, Standing], keys: Callable[[Person], list[str]]
) -> Filled:
    """`keys` gives what may identify a person's row, the surest first."""
    filled = Filled()
    claims = _claims(column, standings, keys, filled)
    for row in column.rows:
        claimants = claims.get(row, [])
        filled.matched += bool(claimants)
        if why := _why_not(row.cells[column.index], claimants):
            kept = row.cells[column.index].strip()
            filled.left.append((row.name, f"{why} Still {kept}." if kept else why))
        else:
            filled.count += 1
            filled.notes += [(row.name, note) for note in _enter(column, row, claimants[0])]
    return filled


def _claims(
    column: Column,
    standings: Mapping[str, Standing],
    keys: Callable[[Person], list[str]],
    filled: Filled,
) -> dict[Row, list[Standing]]:
    index = defaultdict(list)
    for row in column.rows:
        for key in row.keys:
            index[key].append(row)
    claims = defaultdict(list)
    for student, standing in standings.items():
        key = next((key for key in keys(standing.person) if key in index), "")
        if not key:
            filled.unmatched.append((student, "No row is this student's."))
        elif len(index[key]) > 1 and not key.startswith(("group:", "canvas:", "moodle:")):
            filled.unmatched.append((student, f"{len(index[key])} rows could be this student's."))
        else:
            for row in index[key]:
                claims[row].append(standing)
    return claims


def _why_not(cell: str, claimants: list[Standing]) -> str:
    if cell.strip().casefold() in _NOT_OURS:
        return _NOT_OURS[cell.strip().casefold()]
    if len(claimants) > 1:
        return f"Could be any of {', '.join(s.person.id for s in claimants)}."
    return claimants[0].waiting if claimants else "No submission."


def _enter(column: Column, row: Row, standing: Standing) -> list[str]:
    assert standing.score is not None
    score, notes = standing.score, list(standing.remarks)
    if column.maximum and standing.max_score:
        score *= column.maximum / standing.max_score
    if column.capped and column.maximum and round(score, 2) > column.maximum:
        notes.append(f"{spell(score)} was cut to the maximum, or the upload would skip it.")
        score = column.maximum
    text = spell(score).replace(".", "," if column.decimal_comma else ".")
    before = row.cells[column.index].strip()
    if number(before) != number(text):
        row.cells[column.index] = text
        notes += [f"{before} was replaced by {text}."] if before else []
    return notes
