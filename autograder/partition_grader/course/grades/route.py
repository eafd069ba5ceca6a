"""Choose where a course's submissions run.

with choose_route(course).launcher() as launcher:
    result, work = grade_folder(folder, scheme, launcher)
"""

from pathlib import Path
from typing import Any

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.worker import ContainerRoute, Route, confinement_problem
from partition_grader.worker.container.engine import find_engine
from partition_grader.worker.container.image import DEFAULT_BASE, ensure_image

_SETTINGS: dict[str, tuple[Any, str]] = {  # in c.PartitionLab: the types of each, and an example
    "container": (bool, "True"),
    "container_engine": (str | list | tuple, '"podman"'),
    "container_image": (str, f'"{DEFAULT_BASE}"'),
    "container_packages": (list | tuple, '["pandas", "torch"]'),
}


def choose_route(course: Course, unconfined: bool = False) -> Route:
    """Builds the container's image if need be. Raises UserError if there is no safe route."""
    settings, hidden = _settings(course), _private(course)
    if unconfined or course.config.PartitionLab.get("unconfined", False) is True:
        return Route(False, hidden)
    problem = confinement_problem()
    if not problem and not settings.get("container"):
        return Route(True, hidden)
    wanted = settings.get("container_engine", ())
    try:
        engine = find_engine([wanted] if isinstance(wanted, str) else wanted)
    except UserError as error:
        why = problem or "nbgrader_config.py asks for one."
        raise UserError(f"Students' code must run in a container, because {why} {error}") from None
    base = settings.get("container_image", DEFAULT_BASE)
    packages = settings.get("container_packages", ())
    image = ensure_image(engine, base, packages)
    return ContainerRoute(True, hidden, engine=engine, image=image)


def _settings(course: Course) -> dict[str, Any]:
    found = {k: v for k, v in course.config.PartitionLab.items() if k.startswith("container")}
    for name, value in found.items():
        if name not in _SETTINGS:
            raise UserError(f"c.PartitionLab.{name} is no setting. Try {', '.join(_SETTINGS)}.")
        types, example = _SETTINGS[name]
        items = value if isinstance(value, list | tuple) else ()
        if not isinstance(value, types) or not all(isinstance(item, str) for item in items):
            raise UserError(f"c.PartitionLab.{name} cannot be {value!r}. Write it as {example}.")
    return found


def _private(course: Course) -> tuple[Path, ...]:
    """What students' code must not read. A course may keep any of it outside its own folder."""
    steps = ("source", "submitted", "autograded", "feedback")
    places = [course.root / course.setting(f"{step}_directory", step) for step in steps]
    places += [course.private, course.specs, course.root / course.config.Exchange.get("root", "")]
    if course.db_url.startswith("sqlite"):
        places.append(Path(course.db_url.partition(":///")[2]))
    outside = {p.resolve() for p in places if not p.resolve().is_relative_to(course.root)}
    return course.root, *sorted(outside)
