"""Keep what grading found: in the gradebook, in autograded/ and in the result files."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.grades import result_files
from partition_grader.course.grades.final import UNREADABLE_TIME, Standing, standings
from partition_grader.course.grades.marks import auto_score, note_outdated
from partition_grader.course.grades.result_files import Recorded
from partition_grader.course.nbgrader.gradebook import LessonBook, give_names
from partition_grader.course.nbgrader.lateness import read_time
from partition_grader.course.submissions import history
from partition_grader.course.submissions.roster import Roster, id_flags
from partition_grader.files import SECRET, TIMESTAMP, write_text
from partition_grader.grading.choosing import fingerprint
from partition_grader.grading.pool import Graded

_NOTES = TIMESTAMP, SECRET  # nbgrader's exchange takes these from autograded/, to return feedback


def record(course: Course, book: LessonBook, batch: Sequence[Graded]) -> None:
    """The result files come last, so whatever a killed run left half done is graded again."""
    done = []
    for graded in batch:
        job = graded.job
        result = Recorded(**vars(graded.result), work=fingerprint(job.folder, None))
        files: dict[str, str] = {}
        if book.admits(job.student):
            files = {name: _note(job.folder / name) for name in _NOTES}
            files[f"{job.lesson}.ipynb"] = graded.marked
            book.enrol(job.student)
            _enter_time(course, book, job.student, result, files)
            _enter_scores(course, book, job.student, result)
        else:
            result.attention.append("Not in the gradebook, and this course does not add students.")
            result.graded, result.fingerprint = False, ""
        done.append((job.student, result, files))
    book.commit()
    for student, result, files in done:
        folder = course.folder("autograded", book.lesson, student)
        for name, text in files.items():
            write_text(folder / name, text) if text else (folder / name).unlink(missing_ok=True)
        if files:
            _share_with_group(course, folder)
        result_files.write(course, book.lesson, student, result)


def settle(course: Course, book: LessonBook, roster: Roster | None) -> dict[str, Standing]:
    """Renew what depends on the whole class, or on marks, and so changes with no regrade."""
    lesson = book.lesson
    collected, results = history.read(course, lesson), result_files.read_all(course, lesson)
    give_names(book.db, {student: entry.name for student, entry in collected.items()})
    book.commit()
    known_as = {student: entry.known_as for student, entry in collected.items()}
    flags = id_flags({s: result.typed_id for s, result in results.items()}, roster, known_as)
    for student, result in results.items():
        if result.id_flags != flags[student]:
            own = [reason for reason in result.attention if reason not in result.id_flags]
            result.attention, result.id_flags = own + flags[student], flags[student]
            result_files.write(course, lesson, student, result)

    found, changed = standings(course, lesson, results=results), {}
    for student, standing in found.items():
        if standing.result and standing.result.flagged != bool(standing.attention):
            changed[student] = standing.result
            standing.result.flagged = bool(standing.attention)
            book.flag(student, standing.result.flagged)
    book.commit()
    for student, result in changed.items():
        result_files.write(course, lesson, student, result)
    return found


def _enter_scores(course: Course, book: LessonBook, student: str, result: Recorded) -> None:
    """Manual scores and comments stay. `result` is told of those that need a second look."""
    grades = {g.cell: g for g in book.grades(student)[student] if g.notebook == book.lesson}
    if before := result_files.read(course, book.lesson, student):
        note_outdated(before, result, grades)
        result.flagged = before.flagged
    scores, comments = {}, {}
    for item in result.items:
        score, by_hand = auto_score(item), grades[item.cell].manual_score is not None
        needs_mark = item.cell in result.outdated if by_hand else score is None
        scores[item.cell] = {"auto_score": score, "needs_manual_grade": needs_mark}
        if book.takes_comment(item.name):
            said = "No response." if item.status == "unanswered" else None
            comments[item.name] = {"auto_comment": said}
    book.set_grades(student, scores)
    book.set_comments(student, comments)


def _enter_time(
    course: Course, book: LessonBook, student: str, result: Recorded, notes: dict[str, str]
) -> None:
    time = None
    try:
        time = read_time(notes[TIMESTAMP]) if notes[TIMESTAMP].strip() else None
    except ValueError:
        notes[TIMESTAMP] = ""
        result.attention.append(UNREADABLE_TIME)
    # An earlier upload's time goes with it. One that the instructor entered stays.
    if time or (course.folder("autograded", book.lesson, student) / TIMESTAMP).exists():
        book.set_time(student, time)


def _note(path: Path) -> str:
    with contextlib.suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(1_000)
    return ""


def _share_with_group(course: Course, folder: Path) -> None:
    if course.setting("groupshared", False):
        for path in folder.parent, folder, *folder.iterdir():
            with contextlib.suppress(PermissionError):
                path.chmod(path.stat().st_mode | (0o2770 if path.is_dir() else 0o660))
