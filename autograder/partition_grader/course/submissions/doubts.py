"""Whose grade must wait because of the submission itself, whatever it scores."""

from collections.abc import Callable
from datetime import datetime

from partition_grader.course.config import Course
from partition_grader.course.submissions import history
from partition_grader.lms.unpacking import work_digest

Deadline = Callable[[str], datetime | None]
"""After when, in UTC, a student's work loses points. None if being late costs nothing."""


def doubts(course: Course, lesson: str, deadline: Deadline = lambda _: None) -> dict[str, str]:
    """The cause and the way to settle it, by student. Some of them may have no folder."""
    return {
        student: f"Could not be collected. {entry.refused}"
        for student, entry in history.read(course, lesson).items()
        if entry.refused
        and entry.refused_over == work_digest(course.folder("submitted", lesson, student))
    }


def withdrawn(course: Course, lesson: str) -> set[str]:
    """Those whose only work came by a collect that was undone. They have handed in nothing."""
    return set()
