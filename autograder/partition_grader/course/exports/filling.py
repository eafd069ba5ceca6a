"""Put a lesson's grades in one column of the instructor's own sheet."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from partition_grader.course.exports.outcome import Outcome
from partition_grader.course.grades.final import Standing
from partition_grader.lms.columns import Column, Row, RowIndex, spell
from partition_grader.lms.moodle import with_comments
from partition_grader.lms.people import Keys, Person
from partition_grader.lms.sheets import number


@dataclass
class Filled(Outcome):
    matched: int = 0  # rows that some work belongs to
    rows: list[Row] = field(default_factory=list)  # those that were filled
    groups: bool = False  # whether some work was found to be a group's
    names: dict[str, str] = field(default_factory=dict)  # by student, as the sheet has them
    unmatched: list[tuple[str, str]] = field(default_factory=list)


def fill(
    column: Column, standings: Mapping[str, Standing], keys: Callable[[Person], Keys]
) -> Filled:
    filled, index, claims = Filled(), RowIndex(column.rows), defaultdict(list)
    for student, standing in standings.items():
        match = index.find(keys(standing.person))
        filled.groups |= match.is_group
        if not match.rows:
            filled.unmatched.append((student, "No row is this student's."))
        elif match.is_unclear:
            filled.unmatched.append((student, f"{len(match.rows)} rows could be this student's."))
        else:
            for row in match.rows:
                claims[row].append(standing)
                filled.names[student] = row.name
    filled.matched = len(claims)
    for row in column.rows:
        if why := row.closed or _why_not(claims[row]):
            kept = row.cells[column.index].strip()
            filled.left.append((row.name, f"{why} Still {kept}." if kept else why))
        else:
            filled.count += 1
            filled.rows.append(row)
            filled.notes += [(row.name, note) for note in _enter(column, row, claims[row][0])]
    return filled


def _why_not(claimants: list[Standing]) -> str:
    if len(claimants) > 1:
        students = ", ".join(standing.person.id for standing in claimants)
        return f"Could be any of {students}. Leave all but one out with student_id_exclude."
    return claimants[0].waiting if claimants else "No submission."


def _enter(column: Column, row: Row, standing: Standing) -> list[str]:
    assert standing.score is not None
    score, notes = standing.score, list(standing.remarks)
    entry = standing.person.entry
    if standing.penalty and entry and entry.lms == "canvas" and not entry.late:
        notes.append("Canvas does not call it late. Was there an extension?")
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
    if column.comments is not None:
        row.cells[column.comments] = with_comments(row.cells[column.comments], standing.comments)
    return notes
