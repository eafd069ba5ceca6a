"""The file that keeps what grading found in one submission."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.files import write_text
from partition_grader.grading.results import Item, Result

FORMAT = 1


class Basis(NamedTuple):
    """What a marker had before them."""

    answer: str  # its digest
    share: float | None  # of the points, that it earned automatically
    max_score: float


@dataclass
class Recorded(Result):
    """A result, with what the course knows of it."""

    id_flags: list[str] = field(default_factory=list)
    """Those of `attention` that come from the roster or from others' ids. Each run renews them."""
    outdated: dict[str, float] = field(default_factory=dict)
    """The manual marks, by cell, that were given to an earlier answer."""
    marked_for: dict[str, Basis] = field(default_factory=dict)  # for each of those
    work: str = ""  # a digest of the whole submission, for an item that has none of its own
    flagged: bool = False  # whether we raised formgrader's flag. Else it is the instructor's.


def write(course: Course, lesson: str, student: str, result: Recorded) -> None:
    data = {
        "format": FORMAT,
        "hold": result.hold,
        **vars(result),
        "items": [*map(vars, result.items)],
    }
    write_text(course.results(lesson) / f"{student}.json", json.dumps(data))


def read(course: Course, lesson: str, student: str) -> Recorded | None:
    """None if this student's work has not been graded."""
    path = course.results(lesson) / f"{student}.json"
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise UserError(f"{path} was written by a newer Partition Lab. Upgrade this one.")
        data = {"flagged": bool(data.get("attention")), **data}
        data["items"] = [Item(**_known(Item, item)) for item in data.get("items", ())]
        data["marked_for"] = {cell: Basis(*b) for cell, b in data.get("marked_for", {}).items()}
        return Recorded(**_known(Recorded, data))
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None  # a damaged file is as good as none: the next run grades the work again


def read_all(course: Course, lesson: str, only: str | None = None) -> dict[str, Recorded]:
    students = [only] if only else sorted(p.stem for p in course.results(lesson).glob("*.json"))
    return {s: result for s in students if (result := read(course, lesson, s))}


def _known(cls: Any, data: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in data.items() if name in cls.__dataclass_fields__}
