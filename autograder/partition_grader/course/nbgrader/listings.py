"""Formgrader's lists, with the late penalty taken off our lessons as it is on every sheet.

They come from NbGraderAPI, which has no plug-ins. So its methods are wrapped.
"""

import contextlib
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from nbgrader.apps.api import NbGraderAPI

from partition_grader.course.config import Course
from partition_grader.course.nbgrader.claiming import course_of
from partition_grader.course.nbgrader.export import Final
from partition_grader.course.nbgrader.lateness import late_rule
from partition_grader.errors import UserError

Finals = Callable[[Course, str, str | None], Mapping[str, Final]]
"""Of a lesson: everyone's, or only one student's."""

# Each method, and which of its first arguments name the lesson and the student.
_LISTS = {
    "get_submission": ("assignment_id", "student_id"),
    "get_submissions": ("assignment_id",),
    "get_notebook_submissions": ("assignment_id", "notebook_id"),
    "get_student_notebook_submissions": ("student_id", "assignment_id"),
    "get_student": ("student_id",),
    "get_students": (),
}


def show_penalties(finals: Finals) -> None:
    for name, parameters in _LISTS.items():
        setattr(NbGraderAPI, name, _wrapped(getattr(NbGraderAPI, name), parameters, finals))


def _wrapped(stock: Any, parameters: tuple[str, ...], finals: Finals) -> Any:
    @wraps(stock)
    def method(api: Any, *args: Any, **options: Any) -> Any:
        if getattr(api, "_is_listing", False):  # these methods call one another
            return stock(api, *args, **options)
        api._is_listing = True
        try:
            found = stock(api, *args, **options)
        finally:
            api._is_listing = False
        asked = dict(zip(parameters, args, strict=False)) | options
        course, rows = course_of(api), found if isinstance(found, list) else [found] * bool(found)
        for lesson in course.lessons if late_rule(course) else ():
            if {asked.get("assignment_id", lesson), asked.get("notebook_id", lesson)} == {lesson}:
                with contextlib.suppress(UserError):  # every export says what is wrong
                    known = finals(course, lesson, asked.get("student_id"))
                    _take_off(rows, lesson, known)
        return found

    return method


def _take_off(rows: list[dict[str, Any]], lesson: str, finals: Mapping[str, Final]) -> None:
    """A row is a submission's, a notebook's, or a student's total over all assignments."""
    for row in rows:
        final = finals.get(row.get("student", row["id"]))
        if final and row.get("name", lesson) == lesson:
            row["score"] = max(0.0, round(row["score"] - final.penalty, 9))
