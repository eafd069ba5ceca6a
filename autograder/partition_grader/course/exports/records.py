"""Which work, in different lessons, is one student's. Moodle numbers students anew for each."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from partition_grader.course.grades.final import Standing
from partition_grader.lms.names import ANONYMOUS, fold
from partition_grader.lms.people import Entry, Person
from partition_grader.lms.sheets import plain_id

_WORKSHEETS = "Run `partition-lab export moodle` for each lesson, with e-mail addresses."


@dataclass
class Record:
    parts: list[tuple[str, Standing]] = field(default_factory=list)  # each after its lesson
    doubts: list[str] = field(default_factory=list)  # why they may not be all of one student's


def records(classes: Mapping[str, Mapping[str, Standing]]) -> list[Record]:
    """`classes` holds the standings of each lesson."""
    parts = [(lesson, one) for lesson, found in classes.items() for one in found.values()]
    by_name = defaultdict(list)
    for _, one in parts:
        if (entry := one.person.entry) and entry.lms == "moodle":
            by_name[fold(entry.name)].append((entry, one))
    shared = {name for name, work in by_name.items() if _may_be_shared(work)}
    told_apart = {name for name in shared if all(entry.email for entry, _ in by_name[name])}

    found: dict[str, Record] = defaultdict(Record)
    loose: dict[str, set[str]] = defaultdict(set)  # by lesson: the names that fit no record surely
    unsure = set()
    for lesson, one in parts:
        key, name = _identify(one.person, shared, told_apart)
        found[key].parts.append((lesson, one))
        if name is not None:
            loose[lesson].add(name)
            unsure.add(key)

    for key, record in found.items():
        lessons, person = dict(record.parts), record.parts[-1][1].person
        if len(lessons) < len(record.parts):
            record.doubts.append("Has two folders for one lesson.")
        for lesson in (x for x in classes if x not in lessons):
            if key in unsure or loose[lesson] & {"", fold(person.name)}:
                record.doubts.append(f"{lesson}: The work may stand under another id.")
        if key in unsure and _moodle_name(person) in shared and len(classes) > 1:
            record.doubts.append(f"Two students may have this name. {_WORKSHEETS}")
    return sorted(found.values(), key=lambda record: record.parts[0][1].person.id)


def _may_be_shared(work: list[tuple[Entry, Standing]]) -> bool:
    """Whether the work under one Moodle name may be that of several students."""
    if any(e.has_namesake or one.person.id.endswith(f"_{e.key}") for e, one in work):
        return True
    if all(entry.group is not None for entry, _ in work):  # no worksheet showed a namesake
        return False
    typed = {plain_id(one.result.typed_id or "") for _, one in work if one.result}
    return len(typed - {""}) > 1


def _identify(person: Person, shared: set[str], told_apart: set[str]) -> tuple[str, str | None]:
    """The key that links their lessons, and how unsure that link is.

    The second is None for a sure link, a name if the work is one of that name's, and "" if it
    could be anyone's.
    """
    entry = person.entry
    if entry is None:
        return person.id, None
    if entry.lms == "canvas":  # work that was anonymous at first keeps its folder
        return f"canvas/{entry.key}", "" if entry.key.startswith(ANONYMOUS) else None
    name = fold(entry.name)
    if name in told_apart:
        return f"moodle/{entry.email}", None
    # Blind marking calls everyone by one word, such as "Participant".
    if entry.group or (name in shared and " " not in entry.name):
        return person.id, ""
    return person.id, name if name in shared else None


def _moodle_name(person: Person) -> str | None:
    entry = person.entry
    return fold(entry.name) if entry and entry.lms == "moodle" and not entry.group else None
