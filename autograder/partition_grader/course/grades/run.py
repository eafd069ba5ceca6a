"""What `partition-lab grade` does."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from itertools import groupby

from partition_grader.course.config import Course
from partition_grader.course.grades import result_files
from partition_grader.course.grades.result_files import Recorded
from partition_grader.course.grades.route import choose_route
from partition_grader.course.nbgrader.hooks import add_later_hooks
from partition_grader.course.submissions import history
from partition_grader.course.submissions.misplaced import misplaced
from partition_grader.course.submissions.roster import read_roster
from partition_grader.files import only_writer
from partition_grader.grading.choosing import fingerprint
from partition_grader.grading.pool import Job, Pool, cores
from partition_grader.grading.scheme import Scheme
from partition_grader.grading.solutions import ensure_solutions
from partition_grader.worker import Route

_QUIETLY = nullcontext(lambda done, total: None)


@dataclass
class Tally:
    lesson: str
    graded: int = 0
    skipped: int = 0
    awaiting: int = 0  # submissions that wait for a manual mark
    held: int = 0  # and those that wait for something else
    penalised: int = 0
    could_rise: int = 0  # results of an earlier version that a regrade may raise
    attention: dict[str, list[str]] = field(default_factory=dict)
    scores: list[float] = field(default_factory=list)  # so far, of the work that is not held
    max_score: float = 0.0


def grade(
    course: Course,
    lessons: Sequence[str],
    jobs: int | None = None,
    force: bool = False,
    unconfined: bool = False,
    showing: AbstractContextManager[Callable[[int, int], None]] = _QUIETLY,
) -> list[Tally]:
    route = choose_route(course, unconfined)  # before any bar: it may build an image, and say so
    roster = read_roster(course.roster)
    summaries = {lesson: Tally(lesson) for lesson in lessons}
    with only_writer(course.private), Pool(jobs or cores(), route) as pool, showing as progress:
        students = {lesson: _students(course, summaries[lesson]) for lesson in lessons}
        in_use = (x for x in lessons if students[x] or history.read(course, x))
        schemes = {lesson: ready_scheme(course, lesson) for lesson in in_use}
        everything = [make_job(course, lesson, s) for lesson in lessons for s in students[lesson]]
        done = {}
        for job in everything:
            if not force and (result := current_result(course, job, schemes[job.lesson], route)):
                done[job] = result
            else:
                pool.submit(job)
        progress(0, pool.waiting)

        # SQLAlchemy is slow to import. The pool is at work meanwhile.
        from partition_grader.course.grades.final import is_in_gradebook
        from partition_grader.course.grades.recording import record, settle
        from partition_grader.course.nbgrader.gradebook import LessonBook
        from partition_grader.course.nbgrader.tables import open_gradebook

        with open_gradebook(course) as db:
            books = {name: LessonBook(db, course, scheme) for name, scheme in schemes.items()}
            grades = {name: book.grades() for name, book in books.items()}
            for job, result in done.items():
                if is_in_gradebook(result, grades[job.lesson][job.student]):
                    summaries[job.lesson].skipped += 1
                else:
                    pool.submit(job)
            total = pool.waiting
            while pool.waiting:
                for lesson, group in groupby(pool.take(), lambda graded: graded.job.lesson):
                    record(course, books[lesson], batch := list(group))
                    summaries[lesson].graded += len(batch)
                progress(total - pool.waiting, total)
            for lesson, book in books.items():
                tally = summaries[lesson]
                tally.max_score = book.max_score
                for student, standing in settle(course, book, roster).items():
                    tally.awaiting += bool(standing.unmarked and not standing.holds)
                    tally.held += bool(standing.holds)
                    tally.penalised += bool(standing.penalty)
                    tally.could_rise += bool(standing.result and standing.result.could_rise)
                    if not standing.holds:
                        tally.scores.append(standing.score_so_far)
                    if standing.attention:
                        tally.attention.setdefault(student, standing.attention)
    return list(summaries.values())


def ready_scheme(course: Course, lesson: str) -> Scheme:
    scheme = Scheme(course.scheme(lesson))
    add_later_hooks(course)
    _ = scheme.tasks  # a damaged scheme stops the run, before it can spoil every result
    ensure_solutions(scheme, course.notebook("source", lesson))
    return scheme


def make_job(course: Course, lesson: str, student: str) -> Job:
    return Job(lesson, student, course.folder("submitted", lesson, student), course.scheme(lesson))


def _students(course: Course, summary: Tally) -> list[str]:
    students = [s for s in course.students(summary.lesson) if s not in course.excluded]
    summary.attention |= {s: [why] for s, why in misplaced(course, summary.lesson).items()}
    for student in students:
        if student.encode(errors="replace").decode() != student:
            summary.attention[student] = ["Not graded: its folder's name is not UTF-8. Rename it."]
    return [student for student in students if student not in summary.attention]


def current_result(course: Course, job: Job, scheme: Scheme, route: Route) -> Recorded | None:
    """None if the work is due to be graded."""
    result = result_files.read(course, job.lesson, job.student)
    is_due = (
        result is None
        or result.fingerprint != fingerprint(job.folder, scheme)
        or not course.notebook("autograded", job.lesson, job.student).exists()
        or any(route.may_have(package, result.image) for package in result.missing)
    )
    return None if is_due else result
