"""What `partition-lab course init` does. It adds what is missing, and changes nothing else."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from partition_grader.course.config import CONFIG, PRIVATE, Course
from partition_grader.course.nbgrader import hooks
from partition_grader.course.release import fresh_items, saved_cases
from partition_grader.course.release.configuring import configure
from partition_grader.errors import UserError
from partition_grader.files import only_writer
from partition_grader.lessons.catalog import Lesson
from partition_grader.notebooks.reading import read_notebook
from partition_grader.progress import counted, progress

_LOSS = (
    f"This course has released {{}}, but {PRIVATE}/ is gone. It held the graded cases, changes to "
    "keys, earlier uploads, who is who in your LMS, and every result. Restore it from a backup if "
    "you can. Without it, new cases are drawn, all work must be collected and graded again, and "
    "scores may change. Manual marks stay."
)


def init(
    folder: Path,
    lessons: Sequence[Lesson],
    agrees: Callable[[str], bool] = lambda warning: False,
) -> Course:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file, not a folder.")
    course = Course.configured(folder)
    _require_not_nested(course)
    for lesson in lessons:
        _require_free_name(course, lesson.name)
    hooks.require_room(course)
    if lost := _lost_lessons(course):
        warning = _LOSS.format(", ".join(lost))
        if not agrees(warning):
            raise UserError(f"{warning} To go on without it, add --start-afresh.")
    configure(course, folder)
    course = Course.configured(folder)
    saved_cases.make_secret(course)
    new = [x for x in lessons if not course.notebook("source", x.name).exists()]
    with (
        only_writer(course.private),
        fresh_items.drawing(course, new) as drawn,
        progress("Making lessons"),
    ):
        # These take a second to import, in which the cases are being drawn.
        from partition_grader.course.release import adding, draft, releasing

        again = dict.fromkeys(lost)
        for lesson in lessons:
            draft.require_own_gradebook(course, lesson.name)
            if adding.is_whole(course, lesson.name):
                print(f"kept   {lesson.name}")
            elif lesson not in new:
                again[lesson.name] = None
        for lesson, fresh in zip(counted("Making lessons", new), drawn, strict=True):
            adding.add(course, lesson, fresh)
            print(f"added  {lesson.name}")
    if failed := [name for name in again if not releasing.release(course, name)]:
        raise UserError(f"Mend {', '.join(failed)}, and run `partition-lab course release`.")
    if odd := re.search(r"[\[*]", str(course.root)):
        print(f"Some of nbgrader's own commands fail in a path with a {odd[0]}. Ours do not.")
    return course


def _require_not_nested(course: Course) -> None:
    """A folder that has a configuration already was made a course on purpose."""
    outer = next((folder for folder in course.root.parents if (folder / PRIVATE).is_dir()), None)
    if outer and not (course.root / CONFIG).exists():
        raise UserError(
            f"{course.root} would be a course inside the course {outer}. Name a folder outside it. "
            "To add lessons to that course, run `partition-lab course init .` in it."
        )


def _require_free_name(course: Course, lesson: str) -> None:
    path = course.notebook("source", lesson)
    is_taken = any(path.parent.glob("*.ipynb")) and not course.scheme(lesson).is_dir()
    if is_taken and not _is_ours(path):
        raise UserError(
            f"{path.parent} holds another assignment. Rename it, or leave {lesson} out."
        )


def _is_ours(notebook: Path) -> bool:
    try:
        return "partition_lab" in read_notebook(notebook)["metadata"]
    except (UserError, OSError):
        return False


def _lost_lessons(course: Course) -> list[str]:
    """Those that were in use, in a course that was restored without its hidden folder."""

    def was_in_use(lesson: str) -> bool:
        handed_out = course.folder("release", lesson).is_dir() or course.students(lesson)
        return bool(handed_out) and _is_ours(course.notebook("source", lesson))

    return [] if course.private.is_dir() else [*filter(was_in_use, course.assignments("source"))]
