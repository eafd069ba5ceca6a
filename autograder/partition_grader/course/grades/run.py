"""What `partition-lab grade` does."""

import importlib.machinery
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.grades import result_files
from partition_grader.course.submissions.misplaced import misplaced
from partition_grader.course.submissions.roster import read_roster
from partition_grader.errors import UserError
from partition_grader.files import only_writer
from partition_grader.grading.choosing import fingerprint
from partition_grader.grading.pool import Job, Pool, cores
from partition_grader.grading.results import Result
from partition_grader.grading.scheme import Scheme
from partition_grader.worker import confinement_problem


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
    confined = must_confine(course, unconfined)
    roster = read_roster(course.roster)
    summaries = {lesson: Tally(lesson) for lesson in lessons}
    students = {lesson: _students(course, summaries[lesson]) for lesson in lessons}
    schemes = {lesson: Scheme(course.scheme(lesson)) for lesson in lessons if students[lesson]}
    everything = [make_job(course, lesson, s) for lesson in lessons for s in students[lesson]]
    for scheme in schemes.values():
        _ = scheme.tasks  # a damaged scheme stops the run, before it can spoil every result

    with only_writer(course.private), Pool(jobs or cores(), confined, private(course)) as pool:
        done = []
        for job in everything:
            if force or is_due(course, job, schemes[job.lesson]):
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


def must_confine(course: Course, unconfined: bool = False) -> bool:
    if unconfined or course.config.PartitionLab.get("unconfined", False) is True:
        return False
    if problem := confinement_problem():
        raise UserError(
            f"Students' code cannot be confined here: {problem} It could read the solutions and "
            "change grades, so nothing was graded. If you already grade inside a container, use "
            "`partition-lab grade --unconfined`, or put `c.PartitionLab.unconfined = True` in "
            "nbgrader_config.py."
        )
    return True


def private(course: Course) -> list[Path]:
    """What students' code must not read. A course may keep any of it outside its own folder."""
    steps = ("source", "submitted", "autograded", "feedback")
    places = [course.root / course.setting(f"{step}_directory", step) for step in steps]
    places += [course.private, course.specs, course.root / course.config.Exchange.get("root", "")]
    if course.db_url.startswith("sqlite"):
        places.append(Path(course.db_url.partition(":///")[2]))
    outside = {p.resolve() for p in places if not p.resolve().is_relative_to(course.root)}
    return [course.root, *sorted(outside)]


def make_job(course: Course, lesson: str, student: str) -> Job:
    return Job(lesson, student, course.folder("submitted", lesson, student), course.scheme(lesson))


def _students(course: Course, summary: Tally) -> list[str]:
    students = [s for s in course.students(summary.lesson) if s not in course.excluded]
    summary.attention |= {s: [why] for s, why in misplaced(course, summary.lesson).items()}
    for student in students:
        if student.encode(errors="replace").decode() != student:
            summary.attention[student] = ["Not graded: its folder's name is not UTF-8. Rename it."]
    return [student for student in students if student not in summary.attention]


def is_due(course: Course, job: Job, scheme: Scheme) -> bool:
    result = result_files.read(course, job.lesson, job.student)
    return (
        result is None
        or result.fingerprint != fingerprint(job.folder, scheme)
        or not course.notebook("autograded", job.lesson, job.student).exists()
        or any(_is_installed(package) for package in result.missing)
    )


def _is_installed(module: str) -> bool:
    """Found with no import, because the name comes from a student."""
    path = None
    for part in module.split("."):
        spec = importlib.machinery.PathFinder.find_spec(part, path)
        if spec is None:
            return False
        path = list(spec.submodule_search_locations or ())
    return True


def _unsettled(found: dict[str, Result], awaiting: dict[str, set[str]]) -> dict[str, list[str]]:
    """Who needs attention, but for those whose held cells have all been marked by hand."""

    def reasons(student: str, result: Result) -> list[str]:
        settled = result.held and awaiting.get(student, set()).isdisjoint(result.held)
        return result.id_flags if settled else result.attention

    return {student: why for student, result in found.items() if (why := reasons(student, result))}
