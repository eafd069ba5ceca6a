"""Manual marks. Each counts for the answer that it was given to, and for no other."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from partition_grader.course.config import Course
from partition_grader.course.grades import result_files
from partition_grader.course.grades.result_files import Basis, Recorded
from partition_grader.course.nbgrader.cells import scaled
from partition_grader.course.nbgrader.gradebook import Grade, LessonBook
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.errors import UserError
from partition_grader.grading.results import Item
from partition_grader.grading.scheme import Scheme


@dataclass(frozen=True)
class ManualMark:
    student: str
    cell: str
    score: float | None = None  # None leaves the score, or the comment, as it is
    comment: str | None = None  # "" removes it


def set_marks(course: Course, lesson: str, marks: Iterable[ManualMark]) -> None:
    """As formgrader would, for the answers as last graded. One bad mark stops them all."""
    scheme = Scheme(course.scheme(lesson))
    tasks = {task.cell: task for task in scheme.tasks}
    with open_gradebook(course) as db:
        book = LessonBook(db, course, scheme)
        for mark in marks:
            student, task = mark.student, tasks.get(mark.cell)
            if task is None or student not in book.submissions:
                raise UserError(f"{lesson} has no graded {mark.cell} of {student}.")
            if mark.score is not None:
                if not 0 <= mark.score <= task.points:
                    raise UserError(f"{mark.cell} is out of {task.points:g}, not {mark.score:g}.")
                given = {"manual_score": mark.score, "needs_manual_grade": False}
                book.set_grades(student, {task.cell: given})
            if mark.comment is not None:
                if not book.takes_comment(task.name):
                    raise UserError(f"{mark.cell} has no answer cell to hold a comment.")
                book.set_comments(student, {task.name: {"manual_comment": mark.comment or None}})
        book.renew_penalties(book.grades())
        book.commit()


def rescale(course: Course, lesson: str, cells: Mapping[str, tuple[float, float]]) -> None:
    """The marks of these cells were scaled from the old points to the new, so they still count."""
    for student, result in result_files.read_all(course, lesson).items() if cells else ():
        for item in result.items:
            old, new = cells.get(item.cell, (0.0, 0.0))
            if not old:
                continue
            if item.max_score == old:
                item.score, item.max_score = item.score * new / old, new
            if item.cell in result.outdated:
                result.outdated[item.cell] = scaled(result.outdated[item.cell], old, new)
            if (basis := result.marked_for.get(item.cell)) and basis.max_score == old:
                result.marked_for[item.cell] = basis._replace(max_score=new)
        result_files.write(course, lesson, student, result)


def auto_score(item: Item) -> float | None:
    """No score is not a score of zero: formgrader shows the cell as waiting for a mark."""
    return None if item.status in ("attention", "manual") and item.max_score > 0 else item.score


def awaits_mark(grade: Grade, result: Recorded | None) -> bool:
    """Formgrader clears `needs_manual_grade` with each mark, but nbgrader's API does not.

    So beside a manual score, the flag counts only if a regrade raised it for that very score.
    """
    if grade.manual_score is None:
        return grade.auto_score is None or grade.needs_manual_grade
    outdated = result is not None and result.outdated.get(grade.cell) == grade.manual_score
    return outdated and grade.needs_manual_grade


def note_outdated(before: Recorded, now: Recorded, grades: Mapping[str, Grade]) -> None:
    """Tell `now` of the marks that were given for something else. Going back revives them."""
    earlier = {item.cell: item for item in before.items}
    for item in now.items:
        grade, basis = grades[item.cell], _basis(item, now)
        if grade.manual_score is None or item.cell not in earlier:
            continue
        given_for: Basis | None = _basis(earlier[item.cell], before)
        if awaits_mark(grade, before):
            given_for = before.marked_for.get(item.cell)
        elif given_for and before.fingerprint == now.fingerprint:  # old results lack digests
            given_for = given_for._replace(answer=basis.answer)
        if not (given_for and _still_fits(grade.manual_score, given_for, basis)):
            now.outdated[item.cell] = grade.manual_score
            now.marked_for |= {item.cell: given_for} if given_for else {}


def _basis(item: Item, result: Recorded) -> Basis:
    score = auto_score(item)
    share = score and score / item.max_score
    return Basis(item.digest or result.work, share, item.max_score)


def _still_fits(mark: float, then: Basis, now: Basis) -> bool:
    """A new automatic score may mean that the mark is no longer wanted, unless the two agree."""
    if then.answer != now.answer or (mark and then.max_score != now.max_score):
        return False
    if now.share is None:
        return then.share is None
    agreeing = then.share, mark / (now.max_score or 1)
    return any(share is not None and abs(now.share - share) < 1e-4 for share in agreeing)
