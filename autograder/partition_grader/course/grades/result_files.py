"""The file that keeps what grading found in one submission."""

import json
from dataclasses import asdict, fields
from typing import Any

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.files import write_text
from partition_grader.grading.results import Item, Result

FORMAT = 1


def write(course: Course, lesson: str, student: str, result: Result) -> None:
    data = {"format": FORMAT, "hold": result.hold, **asdict(result)}
    write_text(course.results(lesson) / f"{student}.json", json.dumps(data))


def read(course: Course, lesson: str, student: str) -> Result | None:
    """None if this student's work has not been graded."""
    path = course.results(lesson) / f"{student}.json"
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise UserError(f"{path} was written by a newer Partition Lab. Upgrade this one.")
        data["items"] = [Item(**_known(Item, item)) for item in data.get("items", ())]
        return Result(**_known(Result, data))
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None  # a damaged file is as good as none: the next run grades the work again


def read_all(course: Course, lesson: str) -> dict[str, Result]:
    students = sorted(path.stem for path in course.results(lesson).glob("*.json"))
    return {s: result for s in students if (result := read(course, lesson, s))}


def _known(cls: type, data: dict[str, Any]) -> dict[str, Any]:
    return {f.name: data[f.name] for f in fields(cls) if f.name in data}
