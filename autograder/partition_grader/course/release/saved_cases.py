"""Draw a course's cases from its secret, and save them with the keys of its questions."""

import hmac
import os
import shutil

from partition_grader.course.config import Course
from partition_grader.grading.scheme import Scheme, load
from partition_grader.lessons import catalog
from partition_grader.lessons.helper import practice_path
from partition_grader.questions import Key
from partition_lab.engine import store
from partition_lab.engine.cases import Suite
from partition_lab.tiers import PRACTICE


def make_secret(course: Course) -> None:
    course.private.mkdir(0o770 if course.setting("groupshared", False) else 0o700, exist_ok=True)
    path = course.private / "secret"
    if not path.exists() or not path.stat().st_size:
        path.write_text(os.urandom(32).hex(), encoding="utf-8")


def seed(course: Course, lesson: str, name: str) -> int:
    secret = (course.private / "secret").read_bytes()
    return int.from_bytes(hmac.digest(secret, f"{lesson}/{name}".encode(), "sha256")[:16])


def saved(scheme: Scheme, name: str) -> dict:
    """The item, the hash of its spec if it is the instructor's own, and any changes to its key."""
    path = scheme.graded_path(name)
    return load(path) if path.exists() else {}


def save_item(
    scheme: Scheme,
    name: str,
    graded: Suite | Key,
    practice: Suite | None,
    spec: str,
    **more: object,
) -> None:
    given = graded.form if isinstance(graded, Key) else practice
    store.save(scheme.practice_path(name), {"item": given})
    store.save(scheme.graded_path(name), {"item": graded, "spec": spec, **more})


def draw_public(name: str, seed: int) -> Suite | Key:
    """One of Partition Lab's own exercises or questions."""
    home = catalog.lesson_of(name)
    return home.key(name) if name in home.questions else home.draw(name, seed)


def save_public(scheme: Scheme, name: str, item: Suite | Key) -> None:
    if isinstance(item, Key):
        return save_item(scheme, name, item, None, "")
    store.save(scheme.graded_path(name), {"item": item, "spec": ""})
    scheme.practice_path(name).parent.mkdir(exist_ok=True)
    shutil.copyfile(practice_path(PRACTICE.parent, name), scheme.practice_path(name))
