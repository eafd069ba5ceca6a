"""What grading found in one submission."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

Status = Literal["passed", "failed", "unanswered", "attention", "manual"]

RULES = 2
"""Goes up when a new version can give the same work more points."""


@dataclass
class Item:
    name: str
    kind: Literal["exercise", "question"]
    status: Status
    """A written answer that was given is "manual". Its mark is in the gradebook, not here."""
    score: float
    max_score: float
    cell: str = ""  # the grade_id that its score is kept under
    aspects: dict[str, bool] = field(default_factory=dict)
    cause: str | None = None
    hint: str | None = None
    feedback: str = ""  # for the student: plain text for an exercise, our Markdown for a question
    digest: str = ""  # of the answer, to tell when a manual mark was for another one
    code: str = ""  # the statement that was judged, with the student's own helpers and imports
    place: int | None = None  # the index of the submission's cell that holds that statement
    given: list[str] = field(default_factory=list)
    """The earlier exercises that were replaced by correct ones, for follow-through credit."""
    note: str = ""  # plain text that is neither hint nor example, such as why it is held
    example: str = ""  # preformatted text: a practice case that fails, or why a cell did not run
    picture: str = ""  # SVG: a sampler's law on that case, beside the right one
    picture_alt: str = ""
    asked: str = ""  # Markdown: the question with this student's numbers, if it has such
    variant: int | None = None  # which set of numbers that is
    reply: str = ""  # a quiz answer as it was read, or as typed if it was not; or a written one
    why: str = ""  # Markdown: why a quiz answer is right or wrong


@dataclass
class Result:
    graded: bool
    """False for work that could not be graded at all. It has no score, not a score of zero."""
    items: list[Item] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)
    """The cells whose scores cannot be trusted until the instructor has marked them."""
    typed_id: str | None = None
    notebook: str | None = None  # the file that was graded, relative to the submission's folder
    missing: list[str] = field(default_factory=list)  # packages that its answers need
    image: str = ""  # of the container that lacked them, if it ran in one
    fingerprint: str = ""  # of what was graded and by what; empty if it should be tried again
    rules: int = 1  # the RULES that it was graded by; the first results do not say

    @property
    def could_rise(self) -> bool:
        """Whether it lost points under older rules, so that a regrade may give it more."""
        lost = (i for i in self.items if i.status != "manual" and i.score < i.max_score)
        return self.rules < RULES and any(lost)

    def hold_for(self, cell: str, reason: str) -> None:
        self.held += [cell] * (cell not in self.held)
        self.attention += [reason] * (reason not in self.attention)

    @property
    def hold(self) -> bool:
        return not self.graded or bool(self.held)

    @property
    def score(self) -> float:
        return sum(item.score for item in self.items)

    @property
    def max_score(self) -> float:
        return sum(item.max_score for item in self.items)


def digest(answer: str) -> str:
    return hashlib.sha256(answer.encode(errors="replace")).hexdigest()[:16]
