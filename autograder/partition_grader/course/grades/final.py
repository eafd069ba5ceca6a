"""The final grade, or why there is none yet. Every sheet, page and report shows what is here."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from partition_grader.course.config import Course
from partition_grader.course.grades import result_files
from partition_grader.course.grades.marks import auto_score, awaits_mark
from partition_grader.course.grades.result_files import Recorded
from partition_grader.course.nbgrader.gradebook import Grade, LessonBook, people
from partition_grader.course.nbgrader.lateness import late_rule
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.course.submissions import history
from partition_grader.course.submissions.doubts import doubts, on_time_before, withdrawn
from partition_grader.course.submissions.misplaced import misplaced
from partition_grader.files import TIMESTAMP
from partition_grader.grading.choosing import fingerprint
from partition_grader.grading.results import Item
from partition_grader.grading.scheme import Scheme
from partition_grader.lms.people import Person
from partition_grader.progress import counted

UNREADABLE_TIME = f"{TIMESTAMP} cannot be read, so lateness is not known."
_GRADE_AGAIN = "Run `partition-lab grade` again."


@dataclass(frozen=True)
class CellScore:
    cell: str
    score: float
    by_hand: bool
    awaited: bool  # it has no score yet, or its manual mark was for another answer
    max_score: float = 0.0
    comment: str = ""  # the marker's
    item: Item | None = None  # what grading found

    @property
    def name(self) -> str:
        return self.item.name if self.item else self.cell


@dataclass
class Standing:
    person: Person
    max_score: float
    result: Recorded | None = None
    marks: list[CellScore] = field(default_factory=list)  # in the lesson's order
    penalty: float = 0.0
    submitted: datetime | None = None  # in UTC
    due: datetime | None = None  # in UTC, with any extension
    holds: list[str] = field(default_factory=list)
    """Why the marks, such as they are, cannot be trusted."""
    doubts: list[str] = field(default_factory=list)
    """What needs attention but does not hold the grade back."""

    @property
    def points(self) -> float:
        """What has been earned so far, before any penalty."""
        return round(sum((mark.score for mark in self.marks), 0.0), 9)

    @property
    def score_so_far(self) -> float:
        return max(0.0, round(self.points - self.penalty, 9))

    @property
    def score(self) -> float | None:
        return None if self.waiting else self.score_so_far

    @property
    def waiting(self) -> str:
        """Why there is no score yet."""
        if self.holds or not self.unmarked:
            return self.problem
        return f"Waits for a manual mark: {', '.join(self.unmarked)}."

    @property
    def problem(self) -> str:
        return " ".join(self.holds)

    @property
    def attention(self) -> list[str]:
        return self.holds + self.doubts

    @property
    def unmarked(self) -> list[str]:
        return [mark.cell for mark in self.marks if mark.awaited]

    @property
    def comments(self) -> list[tuple[str, str]]:
        return [(mark.name, mark.comment) for mark in self.marks if mark.comment]

    @property
    def seconds_late(self) -> float:
        known = self.submitted and self.due and self.submitted - self.due
        return max(0.0, known.total_seconds()) if known else 0.0

    @property
    def marked_late(self) -> bool:
        return bool(self.person.entry and self.person.entry.late)

    @property
    def is_late(self) -> bool:
        """By its time and any extension if those are known, or else by the LMS's word."""
        return self.seconds_late > 0 if self.submitted and self.due else self.marked_late

    @property
    def remarks(self) -> list[str]:
        penalty = [f"Late: {self.penalty:g} points off."] if self.penalty else []
        return penalty + self.doubts


def standings(
    course: Course,
    lesson: str,
    only: str | None = None,
    results: Mapping[str, Recorded] | None = None,
) -> dict[str, Standing]:
    """Everyone who has handed this lesson in, or only one of them.

    Marks and extensions given since `grade` count, and the gradebook's penalties follow them.
    """
    scheme = Scheme(course.scheme(lesson))
    results = results or result_files.read_all(course, lesson, only)
    with open_gradebook(course) as db:
        book = LessonBook(db, course, scheme, only)
        grades, comments, known = book.grades(), book.comments(), people(db)
        book.renew_penalties(grades)
        book.commit()
    # A deadline matters only where being late costs points.
    deadline = book.due_for if late_rule(course) else lambda student: None
    entries, handed_in = history.read(course, lesson), set(course.students(lesson))
    astray, unsure = misplaced(course, lesson), doubts(course, lesson, deadline)
    # An extension can be granted before there is any work.
    scored = {s for s, own in grades.items() if s in results or any(g.score for g in own)}
    left_out = course.excluded | withdrawn(course, lesson)
    students = {*handed_in, *scored, *astray, *unsure} - left_out
    found = {}
    for student in counted("Reading grades", sorted(students & {only} if only else students)):
        person, result = known.get(student) or Person(student), results.get(student)
        person.entry = entries.get(student)
        own = grades.get(student, [])
        standing = Standing(person, book.max_score, result, due=book.due_for(student))
        standing.marks = _marks(own, result, scheme, comments.get(student, {}))
        if submission := book.submissions.get(student):
            standing.submitted = submission.time
            standing.penalty = sum((p or 0.0 for p in submission.penalties.values()), 0.0)

        folder = course.folder("submitted", lesson, student)
        now = fingerprint(folder, scheme) if student in handed_in else None
        if stale := _why_stale(standing, own, now):
            if now or student not in unsure:  # or else the doubt says why there is no work
                standing.holds.append(astray.get(student, stale))
        elif result:
            _sort_reasons(standing, result, time_counts=deadline(student) is not None)
        if student in unsure:
            standing.holds.insert(0, unsure[student])
        found[student] = standing
    penalised = {student: one.due for student, one in found.items() if one.penalty and one.due}
    for student, advice in on_time_before(course, lesson, penalised).items():
        found[student].doubts.append(advice)
    return found


def is_in_gradebook(result: Recorded, grades: Iterable[Grade]) -> bool:
    """Not if the student, or a cell, was removed since."""
    scores = {grade.cell: grade.auto_score for grade in grades}
    return all(
        item.cell in scores and (scores[item.cell] is not None or auto_score(item) is None)
        for item in result.items
    )


def _marks(
    grades: list[Grade], result: Recorded | None, scheme: Scheme, comments: Mapping[str, str]
) -> list[CellScore]:
    items = {item.cell: item for item in result.items} if result else {}
    order = {task.cell: place for place, task in enumerate(scheme.tasks)}
    marks = []
    for grade in sorted(grades, key=lambda grade: order.get(grade.cell, len(order))):
        if grade.points or grade.extra_credit:
            item = items.get(grade.cell) if grade.notebook == scheme.lesson else None
            by_hand = grade.manual_score is not None
            awaited = bool(grade.points) and awaits_mark(grade, result)
            comment = comments.get(item.name if item else grade.cell, "")
            marks.append(
                CellScore(grade.cell, grade.score, by_hand, awaited, grade.points, comment, item)
            )
    return marks


def _why_stale(standing: Standing, grades: list[Grade], fingerprint: str | None) -> str:
    """Why the gradebook says nothing of the work that is there now."""
    result, marks = standing.result, standing.marks
    if result is None:
        by_hand = marks and all(mark.by_hand for mark in marks)
        return "" if by_hand else "Not graded yet. Run `partition-lab grade`."
    if fingerprint and result.fingerprint and fingerprint != result.fingerprint:
        return f"The work or its points have changed since it was graded. {_GRADE_AGAIN}"
    if result.fingerprint and not is_in_gradebook(result, grades):
        return f"Its grade is no longer in the gradebook. {_GRADE_AGAIN}"
    return ""


def _sort_reasons(standing: Standing, result: Recorded, time_counts: bool) -> None:
    """Enter each reason that grading gave as a hold or as a doubt, unless it has been settled.

    Marks by hand settle it: for the items that it names or, if it names none, for all held items.
    """
    open_cells = {mark.cell for mark in standing.marks if mark.awaited or not mark.by_hand}
    held = open_cells.intersection(result.held) if result.graded else open_cells
    is_held = bool(held) or not (result.graded or standing.marks)
    for reason in result.attention:
        words = set(re.findall(r"\w+", reason))
        named = {item.cell for item in result.items if {item.name, item.cell} & words}
        if reason in result.id_flags:
            standing.doubts.append(reason)
        elif reason == UNREADABLE_TIME:
            (standing.holds if time_counts else standing.doubts).append(reason)
        elif is_held and (named & held or not named or not result.graded):
            standing.holds.append(reason)
        elif named & open_cells or not (named or result.held):
            standing.doubts.append(reason)
    if is_held and not standing.holds:
        standing.holds.append("It could not be graded.")
