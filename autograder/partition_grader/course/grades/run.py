"""What `partition-lab grade` does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from partition_grader.course.config import Course
from partition_grader.course.grades import result_files
from partition_grader.course.grades.route import choose_route
from partition_grader.course.submissions.misplaced import misplaced
from partition_grader.course.submissions.roster import read_roster
from partition_grader.files import only_writer
from partition_grader.grading.choosing import fingerprint
from partition_grader.grading.pool import Job, Pool, cores
from partition_grader.grading.results import Result
from partition_grader.grading.scheme import Scheme
from partition_grader.worker import Route


@dataclass
class Tally:
    lesson: str
    graded: int = 0
    skipped: int = 0
    awaiting: int = 0  # submissions that wait for a manual mark
    attention: dict[str, list[str]] = field(default_factory=dict)


def grade(
    course: Course,
    lessons: Sequence[str],
    jobs: int | None = None,
    force: bool = False,
    unconfined: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Tally]:
    route = choose_route(course, unconfined)
    roster = read_roster(course.roster)
    summaries = {lesson: Tally(lesson) for lesson in lessons}
    students = {lesson: _students(course, summaries[lesson]) for lesson in lessons}
    schemes = {lesson: Scheme(course.scheme(lesson)) for lesson in lessons if students[lesson]}
    everything = [make_job(course, lesson, s) for lesson in lessons for s in students[lesson]]
    for scheme in schemes.values():
        _ = scheme.tasks  # a damaged scheme stops the run, before it can spoil every result

    with only_writer(course.private), Pool(jobs or cores(), route) as pool:
        done = []
        for job in everything:
            if force or is_due(course, job, schemes[job.lesson], route):
                pool.submit(job)
            else:
                done.append(job)
        progress(0, pool.waiting)

        # These import nbgrader, which takes seconds. The pool is at work meanwhile.
        from partition_grader.course.grades.recording import record, renew_id_flags
        from partition_grader.course.nbgrader.gradebook import LessonBook, open_gradebook

        with open_gradebook(course) as gradebook:
            books = {
                name: LessonBook(gradebook, course, scheme) for name, scheme in schemes.items()
            }
            for job in done:
                if job.student in books[job.lesson].submissions:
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
                book.apply_late_penalties(set(students[lesson]))
                found = result_files.read_all(course, lesson)
                renew_id_flags(course, book, found, roster)
                awaiting = book.awaiting(found)
                summaries[lesson].awaiting = len(awaiting)
                summaries[lesson].attention |= _unsettled(found, awaiting)
    return list(summaries.values())


def make_job(course: Course, lesson: str, student: str) -> Job:
    return Job(lesson, student, course.folder("submitted", lesson, student), course.scheme(lesson))


def _students(course: Course, summary: Tally) -> list[str]:
    students = [s for s in course.students(summary.lesson) if s not in course.excluded]
    summary.attention |= {s: [why] for s, why in misplaced(course, summary.lesson).items()}
    for student in students:
        if student.encode(errors="replace").decode() != student:
            summary.attention[student] = ["Not graded: its folder's name is not UTF-8. Rename it."]
    return [student for student in students if student not in summary.attention]


def is_due(course: Course, job: Job, scheme: Scheme, route: Route) -> bool:
    result = result_files.read(course, job.lesson, job.student)
    return (
        result is None
        or result.fingerprint != fingerprint(job.folder, scheme)
        or not course.notebook("autograded", job.lesson, job.student).exists()
        or any(route.may_have(package) for package in result.missing)
    )


def _unsettled(found: dict[str, Result], awaiting: dict[str, set[str]]) -> dict[str, list[str]]:
    """Who needs attention, but for those whose held cells have all been marked by hand."""

    def reasons(student: str, result: Result) -> list[str]:
        settled = result.held and awaiting.get(student, set()).isdisjoint(result.held)
        return result.id_flags if settled else result.attention

    return {student: why for student, result in found.items() if (why := reasons(student, result))}
