"""Whose grade must wait because of the submission itself, whatever it scores."""

import shlex
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.submissions import history
from partition_grader.course.submissions.history import History, in_utc
from partition_grader.files import TIMESTAMP
from partition_grader.lms.unpacking import work_digest

Deadline = Callable[[str], datetime | None]
"""After when, in UTC, a student's work loses points. None if being late costs nothing."""


def doubts(course: Course, lesson: str, deadline: Deadline = lambda _: None) -> dict[str, str]:
    """The cause and the way to settle it, by student. Some of them may have no folder."""
    found = {}
    for student, one in history.load(course, lesson).students.items():
        home, command = course.folder("submitted", lesson, student), _command(lesson, student)
        if one.moving:
            found[student] = "A change of submission was cut short. Run that command again."
        elif one.doubt and (not one.doubt_over or one.doubt_over == work_digest(home)):
            found[student] = with_remedy(one, lesson, student)
        elif (due := deadline(student)) and (why := _lateness(one, in_utc(due), home, command)):
            found[student] = why
    return found


def on_time_before(course: Course, lesson: str, late: Mapping[str, datetime]) -> dict[str, str]:
    """Of the `late` students, each with a due date, those with an earlier upload that was not."""
    found, students = {}, history.load(course, lesson).students if late else {}
    for student in late.keys() & students.keys():
        due, one = in_utc(late[student]), students[student]
        timely = [n for n, u in one.uploads.items() if not u.undone and u.time and u.time <= due]
        if timely and one.current not in timely:
            found[student] = (
                "A late upload replaced one that was on time. To count that one, run "
                f"`{_command(lesson, student)} --use {max(timely)}`."
            )
    return found


def withdrawn(course: Course, lesson: str) -> set[str]:
    """Those whose only work came by a collect that was undone. They have handed in nothing."""
    return {
        student
        for student, one in history.load(course, lesson).students.items()
        if not one.entry and not course.folder("submitted", lesson, student).exists()
    }


def with_remedy(one: History, lesson: str, student: str) -> str:
    choose = f"`{_command(lesson, student)} --use NUMBER`"
    if not one.doubt_over:
        return f"{one.doubt} Choose with {choose}."
    otherwise = f", or choose an upload with {choose}" if one.uploads else ""
    return f"{one.doubt} Put the right work in submitted/{otherwise}."


def _command(lesson: str, student: str) -> str:
    return shlex.join(["partition-lab", "submissions", lesson, student])


def _lateness(one: History, due: datetime, home: Path, command: str) -> str:
    upload = one.uploads.get(one.current)
    if not (one.entry and upload):
        return ""
    if upload.extended and upload.time and upload.time > due:
        return "Moodle shows an extension. Grant it here too: `partition-lab course extend`."
    is_known = (home / TIMESTAMP).exists() or (one.entry.lms == "canvas" and not upload.late)
    if is_known or not upload.collected or datetime.fromisoformat(upload.collected) <= due:
        return ""
    return (
        "It may be late, and its time is not known. Collect it again with --times, or run "
        f"`{command} --time WHEN`."
    )
