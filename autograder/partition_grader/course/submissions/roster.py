"""Check the ids that students typed, against each other and against the roster."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from partition_grader.lms.names import fold
from partition_grader.lms.sheets import SEPARATORS, decoded, plain_id, read_bytes, split

Roster = dict[str, set[int]]
"""The rows in which each value stands. Columns do not matter, so any class list will do."""


def read_roster(path: Path) -> Roster | None:
    if not path.is_file():
        return None
    text = decoded(read_bytes(path))
    # There may be no header to tell the separator. Commas come last, since names hold them too.
    tables = (split(text, separator) for separator in ("|", *reversed(SEPARATORS)))
    roster: Roster = defaultdict(set)
    for number, row in enumerate(max(tables, key=lambda rows: sum(len(r) > 1 for r in rows))):
        for key in _keys([cell.strip(' "') for cell in row]):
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
        holders[plain_id(typed_id or "")].append(student)
    flags: dict[str, list[str]] = {student: [] for student in typed}
    for student, typed_id in typed.items():
        if not typed_id:
            continue
        sharing = holders[plain_id(typed_id)]
        if others := [other for other in sharing[:4] if other != student]:
            more = " and others" if len(sharing) > 4 else ""
            flags[student].append(
                f'The id "{typed_id}" was also typed by {", ".join(others)}{more}.'
            )
        if roster is not None:
            rows = roster.get(plain_id(typed_id))
            own = _own_rows(roster, [student, *(known_as or {}).get(student, ())])
            if not rows:
                flags[student].append(f'The id "{typed_id}" is not on the roster.')
            elif own and rows.isdisjoint(own):
                flags[student].append(f'The roster gives the id "{typed_id}" to someone else.')
    return flags


def _own_rows(roster: Roster, names: Sequence[str]) -> set[int]:
    keys = (key for name in names for key in (plain_id(name), _as_name(name)))
    return next((roster[key] for key in keys if key in roster), set())


def _keys(values: list[str]) -> Iterator[str]:
    for value in values:
        yield from (plain_id(value), plain_id(value.partition("@")[0]), _as_name(value))
    yield from (_as_name(first + last) for first, last in pairwise(values))


def _as_name(text: str) -> str:
    """The same for "Ann Lee", "Lee, Ann" and Canvas's "leeann". Empty for what is no name."""
    letters = fold(text)
    return f"\n{''.join(sorted(letters))}" if letters.isalpha() else ""
