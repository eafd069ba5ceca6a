"""A student, as an LMS and as nbgrader know them."""

from dataclasses import dataclass

from partition_grader.lms.names import Lms, fold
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
