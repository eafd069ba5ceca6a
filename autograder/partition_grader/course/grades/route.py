"""Choose where a course's submissions run.

with choose_route(course).launcher() as launcher:
    result, work = grade_folder(folder, scheme, launcher)
"""

from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.worker import Route, confinement_problem


def choose_route(course: Course, unconfined: bool = False) -> Route:
    """Raises UserError if there is no safe one."""
    if unconfined or course.config.PartitionLab.get("unconfined", False) is True:
        return Route(False, _private(course))
    if problem := confinement_problem():
        raise UserError(
            f"Students' code cannot be confined here: {problem} It could read the solutions and "
            "change grades, so nothing was graded. If you already grade inside a container, use "
            "`partition-lab grade --unconfined`, or put `c.PartitionLab.unconfined = True` in "
            "nbgrader_config.py."
        )
    return Route(True, _private(course))


def _private(course: Course) -> tuple[Path, ...]:
    """What students' code must not read. A course may keep any of it outside its own folder."""
    steps = ("source", "submitted", "autograded", "feedback")
    places = [course.root / course.setting(f"{step}_directory", step) for step in steps]
    places += [course.private, course.specs, course.root / course.config.Exchange.get("root", "")]
    if course.db_url.startswith("sqlite"):
        places.append(Path(course.db_url.partition(":///")[2]))
    outside = {p.resolve() for p in places if not p.resolve().is_relative_to(course.root)}
    return course.root, *sorted(outside)
