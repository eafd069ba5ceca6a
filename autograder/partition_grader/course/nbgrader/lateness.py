"""nbgrader's timestamps and late penalties. It is imported only when there is no other way."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from typing import Any

from partition_grader.course.config import Course
from partition_grader.errors import UserError

LateRule = Callable[[str, float, float], float | None]
"""The penalty for a student, a score and the seconds late."""


def late_rule(course: Course) -> LateRule | None:
    """None if lateness costs nothing in this course."""
    method = course.config.LateSubmissionPlugin.get("penalty_method", "none")
    if method == "none" and "plugin_class" not in course.config.AssignLatePenalties:
        return None

    @cache
    def plugin() -> Any:
        from nbgrader.preprocessors import AssignLatePenalties

        course.allow_imports()
        penalties = AssignLatePenalties(config=course.config)
        penalties.init_plugin()
        return penalties.plugin_inst

    def penalty(student: str, score: float, seconds: float) -> float | None:
        try:
            asked = plugin().late_submission_penalty(student, score, seconds)
            return None if asked is None else max(0.0, min(float(asked), score))
        except Exception as error:
            raise UserError(f"The course's late penalty does not work: {error}") from None

    return penalty


def read_time(text: str) -> datetime:
    """In UTC, as nbgrader reads a timestamp or a due date. Raises ValueError."""
    # nbgrader reads an offset such as " +0100" as 100 seconds, unless it follows with no space.
    text = re.sub(r" (?=[-+]\d\d:?\d\d$)", "", text.strip())
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:[\d:.]+( UTC|[-+][\d:]+)", text):
            time = datetime.fromisoformat(text.replace(" UTC", "Z"))
            return time.astimezone(UTC).replace(tzinfo=None)
        from nbgrader.utils import parse_utc

        time = parse_utc(text)
    except (OverflowError, OSError) as error:
        raise ValueError(str(error)) from None
    return time
