"""A student, as an LMS and as nbgrader know them."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from partition_grader.errors import UserError
from partition_grader.lms.names import Lms, fold, spellings
from partition_grader.lms.sheets import plain_id

Keys = list[set[str]]
"""What may identify someone's row in a sheet, in ranks, the surest first."""


@dataclass
class Entry:
    lms: Lms
    key: str
    name: str
    late: bool = False
    upload: int = 0  # Canvas's number for the latest one
    other: str = ""  # see Sender
    group: bool | None = None  # on Moodle; None until a worksheet has told
    email: str = ""  # this and the next are from that worksheet too
    has_namesake: bool = False

    @property
    def known_as(self) -> list[str]:
        """What a class list may call this student, the surest first."""
        is_user_id = self.lms == "canvas" and self.key.isdigit()
        return [self.key, self.name] if is_user_id else [self.name]


@dataclass
class Person:
    id: str
    entry: Entry | None = None  # if `collect` took the work in
    enrolled_name: str = ""  # this and the next two are from nbgrader's list of students
    email: str = ""
    lms_id: str = ""

    @property
    def name(self) -> str:
        return self.enrolled_name or (self.entry.name if self.entry else "")

    def plain_keys(self) -> Keys:
        """Never the id typed in the notebook: a student could type someone else's."""
        ids = {f"id:{plain_id(x)}" for x in (self.id, self.lms_id, self.email) if x}
        return [ids, *({f"name:{fold(x)}"} for x in (self.name, self.id) if fold(x))]


def find_student(known: Iterable[Person], text: str, advice: str) -> str:
    """The id of the one student whom the text names. `advice` is given if nobody comes close."""
    names = {person.id: _names(person) for person in known}
    if text in names:
        return text
    wanted = fold(text)
    found = [student for student in names if wanted in names[student]]
    found = found or [student for student in names if names[student] & spellings(text)]
    if len(found) == 1:
        return found[0]
    alike = found or [student for student in names if any(wanted in x for x in names[student])]
    guesses = " or ".join(f'"{student}"' for student in alike[:5] or get_close_matches(text, names))
    hint = f"Did you mean {guesses}?" if guesses else advice
    raise UserError(f'"{text}" names {"several students" if found else "no student"}. {hint}')


def _names(person: Person) -> set[str]:
    in_lms = [*person.entry.known_as, person.entry.email] if person.entry else []
    return {fold(x) for x in (person.id, person.name, person.email, person.lms_id, *in_lms)} - {""}
