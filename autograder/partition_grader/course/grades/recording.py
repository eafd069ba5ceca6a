"""Keep what grading found: in the gradebook, in autograded/ and in the result files."""

import contextlib
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from partition_grader.course.config import Course
from partition_grader.course.grades import result_files
from partition_grader.course.nbgrader.gradebook import LessonBook
from partition_grader.course.submissions.history import read as read_collected
from partition_grader.course.submissions.roster import Roster, id_flags
from partition_grader.files import TIMESTAMP, write_text
from partition_grader.grading.pool import Graded
from partition_grader.grading.results import Result

SECRET = "submission_secret.txt"
"""nbgrader's exchange takes this and the timestamp from autograded/, to return feedback."""


def record(course: Course, book: LessonBook, batch: Sequence[Graded]) -> None:
    """The result files come last, so whatever a killed run left half done is graded again."""
    notes = []
    for graded in batch:
        job, result = graded.job, graded.result
        notes.append({n: text for n in (TIMESTAMP, SECRET) if (text := _note(job.folder / n))})
        time = _time(notes[-1], result)
        before = result_files.read(course, job.lesson, job.student)
        if not book.admits(job.student):
            result.attention.append("Not in the gradebook, and this course does not add students.")
            result.graded, result.fingerprint = False, ""
            continue
        book.record(job.student, result, time, before)
        if result.attention or (before and before.attention):  # else the flag is the instructor's
            book.flag(job.student, bool(result.attention))
    book.commit()
    for graded, files in zip(batch, notes, strict=True):
        job = graded.job
        if book.admits(job.student):
            folder = course.folder("autograded", job.lesson, job.student)
            for name, text in (files | {f"{job.lesson}.ipynb": graded.marked}).items():
                write_text(folder / name, text)
            _share_with_group(course, folder)
        result_files.write(course, job.lesson, job.student, graded.result)


def renew_id_flags(
    course: Course, book: LessonBook, found: dict[str, Result], roster: Roster | None
) -> None:
    """These depend on the whole class and on the roster, so they change with no regrade."""
    collected = read_collected(course, book.lesson) if roster else {}
    known_as = {student: entry.known_as for student, entry in collected.items()}
    flags = id_flags({s: result.typed_id for s, result in found.items()}, roster, known_as)
    stale = {student: r for student, r in found.items() if r.id_flags != flags[student]}
    for student, result in stale.items():
        own = [reason for reason in result.attention if reason not in result.id_flags]
        result.attention, result.id_flags = own + flags[student], flags[student]
        book.flag(student, bool(result.attention))
    book.commit()
    for student, result in stale.items():
        result_files.write(course, book.lesson, student, result)


def _note(path: Path) -> str:
    with contextlib.suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(1_000)
    return ""


def _time(notes: dict[str, str], result: Result) -> datetime | None:
    # nbgrader reads an offset such as " +0100" as 100 seconds, unless it follows with no space.
    text = re.sub(r" (?=[-+]\d\d:?\d\d$)", "", notes.get(TIMESTAMP, "").strip())
    try:
        time: datetime | None = parse_utc(text or None)
    except (ValueError, OverflowError, OSError):
        del notes[TIMESTAMP]
        result.attention.append(f"{TIMESTAMP} cannot be read, so lateness is not known.")
        return None
    return time


def _share_with_group(course: Course, folder: Path) -> None:
    if course.setting("groupshared", False):
        for path in folder.parent, folder, *folder.iterdir():
            with contextlib.suppress(PermissionError):
                path.chmod(path.stat().st_mode | (0o2770 if path.is_dir() else 0o660))
