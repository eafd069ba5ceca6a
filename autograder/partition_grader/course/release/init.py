"""What `partition-lab course init` does. It adds what is missing, and changes nothing else."""

import copy
import multiprocessing
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from importlib import import_module
from itertools import repeat
from multiprocessing.util import Finalize
from pathlib import Path

from partition_grader.course.config import CONFIG, PRIVATE, Course
from partition_grader.course.nbgrader import hooks
from partition_grader.course.nbgrader.cells import create_tables
from partition_grader.course.nbgrader.gradebook import is_released
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.course.release import proof, releasing, saved_cases
from partition_grader.course.release.draft import Draft, drafting
from partition_grader.errors import UserError
from partition_grader.files import only_writer, write_text
from partition_grader.grading.pool import cores
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons.assembling import source_notebook
from partition_grader.lessons.catalog import Lesson
from partition_grader.notebooks.reading import read_notebook
from partition_grader.questions import Key
from partition_grader.worker import Launcher

_SHARED_EXCHANGE = Path("/usr/local/share/nbgrader/exchange")  # nbgrader's default
_FEW = 3  # lessons that are not worth more processes
_QUIETLY = nullcontext(lambda done, total: None)
_LOSS = (
    f"This course has released {{}}, but {PRIVATE}/ is gone. It held the graded cases, changes to "
    "keys, earlier uploads, who is who in your LMS, and every result. Restore it from a backup if "
    "you can. Without it, new cases are drawn, all work must be collected and graded again, and "
    "scores may change. Manual marks stay."
)


def init(
    folder: Path,
    lessons: Sequence[Lesson],
    say: Callable[[str], None] = print,
    agrees: Callable[[str], bool] = lambda warning: False,
    showing: AbstractContextManager[Callable[[int, int], None]] = _QUIETLY,
) -> Course:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file, not a folder.")
    course = Course.configured(folder)
    for lesson in lessons:
        _require_free_name(course, lesson.name)
    hooks.require_room(course)
    if lost := _lost_lessons(course):
        warning = _LOSS.format(", ".join(lost))
        if not agrees(warning):
            raise UserError(f"{warning} To go on without it, add --start-afresh.")
    _configure(course, folder)
    course = Course.configured(folder)
    saved_cases.make_secret(course)
    again, new = dict.fromkeys(lost), []
    with only_writer(course.private), drafting(course):
        for lesson in lessons:
            if _is_whole(course, lesson.name):
                say(f"kept   {lesson.name}")
            elif course.notebook("source", lesson.name).exists():
                again[lesson.name] = None
            else:
                new.append(lesson)
        # In this order, so that no thread draws a bar while processes are forked.
        with _drafts(course, folder, new) as drafts, showing as progress:
            for done, draft in enumerate(drafts, 1):
                releasing.publish(course, draft)
                say(f"added  {draft.lesson}")
                progress(done, len(new))
    if failed := [name for name in again if not releasing.release(course, name)]:
        raise UserError(f"Mend {', '.join(failed)}, and run `partition-lab course release`.")
    if odd := re.search(r"[\[*]", str(course.root)):
        say(f"Some of nbgrader's own commands fail in a path with a {odd[0]}. Ours do not.")
    return course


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


def _configure(course: Course, folder: Path) -> None:
    """A new course gets an id and an exchange, unless the machine or a gradebook settles them."""
    path, here = folder / CONFIG, "Path(__file__).resolve().parent"
    usual = course.setting("root", "")
    is_another = usual and (folder / usual).resolve() != course.root
    own_root = [
        "# Your Jupyter configuration names another course, which this is not.",
        "from pathlib import Path",
        f"c.CourseDirectory.root = str({here})",
    ]
    if not path.exists():
        lines = [*own_root] if is_another else ["from pathlib import Path\n"]
        if is_another:
            lines.append(f'c.CourseDirectory.db_url = f"sqlite:///{{{here}}}/gradebook.db"')
        if is_another or not (course.course_id or (course.root / "gradebook.db").exists()):
            name = re.sub(r"[^A-Za-z0-9_-]+", "-", course.root.name).strip("-") or "course"
            lines.append(f'c.CourseDirectory.course_id = "{name}"')
        if "root" not in course.config.Exchange and not _SHARED_EXCHANGE.is_dir():
            (folder / "exchange").mkdir(parents=True, exist_ok=True)
            lines.append("# On a shared server, name a folder here that students can write to.")
            lines.append(f'c.Exchange.root = str({here} / "exchange")')
        write_text(path, "\n".join(["c = get_config()  # noqa: F821", *lines]))
    elif is_another:
        hooks.append_lines(path, own_root)
    hooks.add_hooks(course, path)


def _is_whole(course: Course, lesson: str) -> bool:
    releasing.require_own_gradebook(course, lesson)
    made = [course.notebook(step, lesson) for step in ("source", "release")]
    if not all(path.exists() for path in [*made, Scheme(course.scheme(lesson)).notebook_path]):
        return False
    with open_gradebook(course, create=True) as db:
        create_tables(db)
        return is_released(db, lesson)


@contextmanager
def _drafts(course: Course, folder: Path, lessons: list[Lesson]) -> Iterator[Iterator[Draft]]:
    if len(lessons) <= _FEW or cores() == 1:
        with proof.own_launcher(course) as launcher:
            yield (_draft(course, lesson, launcher) for lesson in lessons)
        return
    # A fork shares what has been imported, which is a fifth of the work.
    start = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    for module in "course.nbgrader.generate", "cases.drawing":
        import_module(f"partition_grader.{module}")
    pool = ProcessPoolExecutor(min(cores(), len(lessons)), start)
    try:
        yield pool.map(_draft_elsewhere, repeat(folder), lessons)
    finally:
        pool.shutdown(cancel_futures=True)


def _draft_elsewhere(folder: Path, lesson: Lesson) -> Draft:
    course, launcher = _opened(folder)
    return _draft(course, lesson, launcher)


@cache
def _opened(folder: Path) -> tuple[Course, Launcher]:
    """For the life of one process of the pool."""
    course = Course.configured(folder)
    launcher = proof.own_launcher(course).__enter__()
    Finalize(None, launcher.__exit__, exitpriority=0)
    return course, launcher


def _draft(course: Course, lesson: Lesson, launcher: Launcher) -> Draft:
    draft = Draft.begin(course, lesson.name)
    notebook = source_notebook(lesson, _fresh_keys(course, lesson, draft.scheme))
    course = copy.deepcopy(course)
    course.config.CheckCellMetadata.enabled = False  # slow, and these cells are ours
    if flaws := draft.complete(course, notebook, launcher):
        raise UserError("\n".join([f"{lesson.name} was not added.", *flaws]))
    return draft


def _fresh_keys(course: Course, lesson: Lesson, scheme: Scheme) -> dict[str, Key]:
    """Take today's version of each item, unless it was graded on or has students' numbers."""
    graded_on, found = course.results(lesson.name).is_dir(), {}
    for name in lesson.exercises + lesson.questions:
        saved = saved_cases.saved(scheme, name)
        item = saved.get("item")
        is_fixed = isinstance(item, Key) and (item.form.variants or "amendments" in saved)
        if not (item and (graded_on or is_fixed)):
            saved_cases.draw_public(course, lesson.name, scheme, name)
        if name in lesson.questions:
            found[name] = saved_cases.saved(scheme, name)["item"]
    return found
