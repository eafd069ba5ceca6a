"""Check the ids that students typed, against each other and against the roster."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.lms.names import fold
from partition_lab.engine.forms import clean_id

MAX_BYTES = 20_000_000
Roster = dict[str, set[int]]
"""The rows in which each value stands. Columns do not matter, so any class list will do."""


def read_roster(path: Path) -> Roster | None:
    if not path.is_file():
        return None
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise UserError(f'{path.name} is not UTF-8 text. Save it as "CSV UTF-8".')
    roster: Roster = defaultdict(set)
    for number, line in enumerate(text.splitlines()):
        for separator in ",;\t|":
            values = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            for key in _keys(values):
                roster[key].add(number)
    roster.pop("", None)
    return dict(roster) or None


def id_flags(
    typed: Mapping[str, str | None],
    roster: Roster | None,
    known_as: Mapping[str, Sequence[str]] | None = None,
) -> dict[str, list[str]]:
    """For each student, what is amiss with the id that they typed.

    `known_as` gives what else than their folder's name the roster may call a student.
    """
    holders = defaultdict(list)
    for student, typed_id in typed.items():
        holders[_plain(typed_id or "")].append(student)
    flags: dict[str, list[str]] = {student: [] for student in typed}
    for student, typed_id in typed.items():
        if not typed_id:
            continue
        sharing = holders[_plain(typed_id)]
        if others := [other for other in sharing[:4] if other != student]:
            more = " and others" if len(sharing) > 4 else ""
            flags[student].append(
                f'The id "{typed_id}" was also typed by {", ".join(others)}{more}.'
            )
        if roster is not None:
            rows = roster.get(_plain(typed_id))
            own = _own_rows(roster, [student, *(known_as or {}).get(student, ())])
            if not rows:
                flags[student].append(f'The id "{typed_id}" is not on the roster.')
            elif own and rows.isdisjoint(own):
                flags[student].append(f'The roster gives the id "{typed_id}" to someone else.')
    return flags


def _own_rows(roster: Roster, names: Sequence[str]) -> set[int]:
    keys = (key for name in names for key in (_plain(name), _as_name(name)))
    return next((roster[key] for key in keys if key in roster), set())


def _keys(values: list[str]) -> Iterator[str]:
    for value in values:
        yield from (_plain(value), _plain(value.partition("@")[0]), _as_name(value))
    yield from (_as_name(first + last) for first, last in pairwise(values))


def _as_name(text: str) -> str:
    """The same for "Ann Lee", "Lee, Ann" and Canvas's "leeann". Empty for what is no name."""
    letters = fold(text)
    return f"\n{''.join(sorted(letters))}" if letters.isalpha() else ""


def _plain(value: str) -> str:
    """Without what a spreadsheet does to a number: it drops leading zeros, or adds ".0"."""
    value = clean_id(value).lstrip("'")
    whole = value.removesuffix(".0")
    return whole.lstrip("0") or "0" if whole.isdigit() else value
