"""The file that a marker sends back, and the course's record of the marks taken from such files."""

import json
import math
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.files import write_text
from partition_grader.pages.markup import clean

FORMAT = 1
MAX_BYTES = 50_000_000
MAX_COMMENT = 20_000


@dataclass(frozen=True)
class Given:
    """One marker's mark for one answer."""

    answer: str  # the student's alias
    version: str  # of the answer that the marker saw
    score: float
    comment: str
    ticks: dict[str, float]  # the share given of each rubric line, by its id
    at: float  # when, by the marker's clock
    marker: str
    browser: str  # tells apart two people who were sent the same page


@dataclass(frozen=True)
class MarksFile:
    lesson: str
    question: str
    points: float
    marks: list[Given]

    def out_of(self, points: float) -> list[Given]:
        return [replace(x, score=round(x.score / self.points * points, 6)) for x in self.marks]


def read_marks(path: Path) -> MarksFile:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB for a file of marks.")
    try:
        data = json.loads(path.read_bytes())
        if _typed(data["format"], int) > FORMAT:
            raise UserError(f"{path} was written by a newer Partition Lab. Upgrade this one.")
        who = _typed(data["marker"], str) or path.name, _typed(data["browser"], str)
        marks = [_given(mark, *who) for mark in data["marks"] if mark["score"] is not None]
        names = _typed(data["lesson"], str), _typed(data["question"], str)
        if not 0 < (points := float(data["points"])) < math.inf:
            raise ValueError(points)
        return MarksFile(*names, points, marks)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise UserError(
            f'{path} is damaged, or is not the file that "Save marks" on a marking page gives. '
            "Nothing was imported."
        ) from None


def read_taken(course: Course, lesson: str) -> dict[str, dict[str, list[Given]]]:
    """For each cell and student, the marks that stand behind the one in the gradebook."""
    try:
        cells = json.loads(_record(course, lesson).read_bytes())["cells"]
        return {
            cell: {student: [Given(**mark) for mark in marks] for student, marks in found.items()}
            for cell, found in cells.items()
        }
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}  # then each mark in the gradebook counts as the instructor's, and is kept


def write_taken(course: Course, lesson: str, taken: dict[str, dict[str, list[Given]]]) -> None:
    write_text(
        _record(course, lesson), json.dumps({"format": FORMAT, "cells": taken}, default=asdict)
    )


def _record(course: Course, lesson: str) -> Path:
    return course.private / "marking" / f"{lesson}.json"


def _given(mark: dict[str, Any], marker: str, browser: str) -> Given:
    answer, version, comment = (_typed(mark[x], str) for x in ("answer", "version", "comment"))
    score, at = (float(_typed(mark[x], int, float)) for x in ("score", "at"))
    ticks = {line: float(share) for line, share in _typed(mark["ticks"], dict).items()}
    return Given(answer, version, score, clean(comment).strip(), ticks, at, marker, browser)


def _typed(value: Any, *kinds: type) -> Any:
    if type(value) not in kinds:
        raise TypeError(value)
    return value
