"""A student, as an LMS and as nbgrader know them."""

from dataclasses import dataclass, field

from partition_grader.lms.names import Lms, fold


@dataclass
class Entry:
    lms: Lms
    key: str
    name: str
    late: bool = False
    upload: int = 0
    digest: str = ""  # of the files as they came, so that the instructor's repairs to them stay
    replaced: list[str] = field(default_factory=list)  # the digests of earlier work
    time: str = ""
    refused: str = ""  # why the latest upload could not be taken
    refused_over: str = ""  # the work that stayed; once that changes, the refusal is dealt with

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

    def plain_keys(self) -> list[str]:
        """Never the id typed in the notebook: a student could type someone else's."""
        ids = [f"id:{x.casefold()}" for x in (self.id, self.lms_id, self.email) if x]
        return ids + [f"name:{fold(x)}" for x in (self.name, self.id) if fold(x)]
