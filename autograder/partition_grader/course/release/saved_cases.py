"""Draw a course's cases from its secret, and save them with the keys of its questions."""

import hmac
import os
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons import catalog
from partition_grader.questions import Key
from partition_lab.engine import store
from partition_lab.engine.cases import Suite


def make_secret(course: Course) -> None:
    course.private.mkdir(0o770 if course.setting("groupshared", False) else 0o700, exist_ok=True)
    path = course.private / "secret"
    if not path.exists() or not path.stat().st_size:
        path.write_text(os.urandom(32).hex(), encoding="utf-8")


def seed(course: Course, lesson: str, name: str) -> int:
    secret = (course.private / "secret").read_bytes()
    return int.from_bytes(hmac.digest(secret, f"{lesson}/{name}".encode(), "sha256")[:16])


def save_item(
    scheme: Scheme, name: str, graded: Suite | Key, practice: Suite | None, spec: str = ""
) -> None:
    """`spec` is a hash of the instructor's own spec, if the item has one."""
    given = graded.form if isinstance(graded, Key) else practice
    store.save(scheme.practice_path(name), {"item": given})
    store.save(scheme.graded_path(name), {"item": graded, "spec": spec})


def freeze_public(folder: Path, name: str, seed: int) -> None:
    """Save one of Partition Lab's own exercises or questions in the scheme in `folder`."""
    from partition_grader.cases.drawing import freeze
    from partition_lab.tiers import PRACTICE

    lesson = catalog.lesson_of(name)
    if name in lesson.exercises:
        practice = store.load(PRACTICE / f"{name}.cases")["item"]
        suite = freeze(lesson.exercise(name), seed, lesson.exercises)
        save_item(Scheme(folder), name, suite, practice)
    else:
        save_item(Scheme(folder), name, lesson.key(name), None)
