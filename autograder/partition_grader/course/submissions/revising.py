"""What an instructor does with the histories: read them, choose an upload, undo a collect."""

from collections.abc import Mapping
from datetime import UTC, datetime

from partition_grader.course.config import Course
from partition_grader.course.submissions import history
from partition_grader.course.submissions.folders import Folders, changing
from partition_grader.course.submissions.history import (
    History,
    Ledger,
    Step,
    as_stamp,
    authors,
    find_author,
)
from partition_grader.errors import UserError
from partition_grader.progress import counted


def histories(course: Course, lesson: str, student: str | None = None) -> dict[str, Folders]:
    """Everyone's, or one student's, however the work came."""
    ledger = history.load(course, lesson)
    chosen = [find_author(course, lesson, student)] if student else authors(course, lesson, ledger)
    return {s: _open(course, lesson, ledger, s) for s in counted("Reading uploads", chosen)}


def choose(
    course: Course, lesson: str, student: str, number: int | None, time: datetime | None
) -> None:
    """Make an upload the current one until a new one comes, or say when it came, or both."""
    with changing(course, lesson) as (ledger, _):
        student = find_author(course, lesson, student)
        folders = _open(course, lesson, ledger, student)
        one = folders.history
        if number is not None:
            _check(folders, student, number)
            if one.rival and number != one.latest:
                # The rival was handed in again, so the time of its first arrival does not count.
                upload, one.latest = one.uploads[one.rival], one.rival
                upload.stamp, upload.collected = "", datetime.now(UTC).isoformat()
            one.current = number
            one.settle()
        if time:
            if not one.current:
                raise UserError(f"{student} has no current upload. Choose one with --use.")
            one.uploads[one.current].stamp = as_stamp(time)
        one.moving = "chosen"


def undo(course: Course, lesson: str) -> Step | None:
    """Take back the last collect that changed something. None if this only finished an undo."""
    with changing(course, lesson) as (ledger, finished):
        if "undone" in finished.values():
            return None
        if not ledger.steps:
            raise UserError(f"There is no collect of {lesson} to undo.")
        step = ledger.steps.pop()
        for student, before in counted("Undoing", step.before.items()):
            now = _open(course, lesson, ledger, student).history
            if now.latest == before.latest and before.current:
                before.current = now.current  # the collect left it, so later repairs stay
            for number, upload in now.uploads.items():
                if number not in before.uploads:
                    before.uploads[number], upload.undone = upload, bool(upload.source)
            if before.current:
                _check(Folders(course, lesson, student, before), student, before.current)
            ledger.students[student], before.moving = before, "undone"
    return step


def note_worksheet(
    course: Course, lesson: str, groups: bool, accounts: Mapping[str, tuple[str, bool]]
) -> None:
    """Remember what only a Moodle worksheet shows: whose the uploads are."""
    ledger = history.load(course, lesson)
    known = {} if groups else {**ledger.accounts, **accounts}
    if ledger.students and (ledger.groups, ledger.accounts) != (groups, known):
        with changing(course, lesson) as (ledger, _):
            ledger.groups, ledger.accounts = groups, known


def _open(course: Course, lesson: str, ledger: Ledger, student: str) -> Folders:
    folders = Folders(course, lesson, student, ledger.students.setdefault(student, History()))
    if not folders.history.moving:
        folders.notice()
    return folders


def _check(folders: Folders, student: str, number: int) -> None:
    if number not in folders.history.uploads:
        known = ", ".join(map(str, folders.history.uploads)) or "none"
        raise UserError(f"{student} has no upload {number}, only: {known}.")
    if not folders.can_restore(number):
        raise UserError(
            f"Upload {number} of {student} is not in {folders.shelf}. Put it back, or collect "
            "its download again. Nothing was changed."
        )
