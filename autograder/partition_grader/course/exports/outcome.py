"""What an export has to tell the instructor."""

from dataclasses import dataclass, field


@dataclass
class Outcome:
    count: int = 0  # students who are in it
    left: list[tuple[str, str]] = field(default_factory=list)  # who is not, and why
    notes: list[tuple[str, str]] = field(default_factory=list)  # who is, but needs a look
    advice: str = ""  # on uploading it
