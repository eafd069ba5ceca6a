"""What `partition-lab course init` does. It adds what is missing, and changes nothing else."""

import json
import multiprocessing
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from partition_grader.course.config import CONFIG, Course
from partition_grader.course.release import saved_cases
from partition_grader.errors import UserError
from partition_grader.files import only_writer, write_text
from partition_grader.grading.pool import cores
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons.catalog import Lesson
from partition_grader.notebooks.reading import read_notebook

_PLUGIN = "partition_grader.course.plugin"
_HOOKS = [
    ("GenerateAssignment", "exporter_class", f"{_PLUGIN}.Release"),
    ("Autograde", "exporter_class", f"{_PLUGIN}.Grade"),
    ("ExportApp", "plugin_class", f"{_PLUGIN}.Export"),
    ("GenerateFeedback", "exporter_class", f"{_PLUGIN}.FeedbackPage"),
    ("TemplateExporter", "preprocessors", [f"{_PLUGIN}.Formgrade"]),
]
_SHARED_EXCHANGE = Path("/usr/local/share/nbgrader/exchange")  # nbgrader's default


def init(folder: Path, lessons: Sequence[Lesson], say: Callable[[str], None] = print) -> Course:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file, not a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    course = Course.configured(folder)
    for lesson in lessons:
        _require_free_name(course, lesson.name)
    _configure(folder, course)
    course = Course.configured(folder)
    saved_cases.make_secret(course)
    spawn = multiprocessing.get_context("spawn")
    with only_writer(course.private), ProcessPoolExecutor(min(cores(), 8), spawn) as pool:
        try:
            drawn = {
                lesson: [
                    pool.submit(saved_cases.freeze_public, *a) for a in _to_draw(course, lesson)
                ]
                for lesson in lessons
            }
            for lesson, futures in drawn.items():
                added = _add(course, lesson, [future.result for future in futures])
                say(f"{'added' if added else 'kept '}  {lesson.name}")
        finally:
            pool.shutdown(cancel_futures=True)
    return course


def _require_free_name(course: Course, lesson: str) -> None:
    path = course.notebook("source", lesson)
    others = list(path.parent.glob("*.ipynb"))
    if not others or course.scheme(lesson).is_dir():
        return
    if not path.exists() or "partition_lab" not in read_notebook(path)["metadata"]:
        raise UserError(
            f"{path.parent} holds another assignment. Rename it, or leave {lesson} out."
        )


def _configure(folder: Path, course: Course) -> None:
    path, lines = folder / CONFIG, []
    for section, name, ours in _HOOKS:
        theirs = course.config[section].get(name)
        if theirs is None:
            lines.append(f"c.{section}.{name} = {json.dumps(ours)}")
        elif section in ("GenerateAssignment", "Autograde") and not _extends(theirs, str(ours)):
            raise UserError(
                f"This course sets c.{section}.{name}, which Partition Lab needs. "
                f"Derive your class from {ours}, and run this again."
            )
    if not path.exists():
        write_text(path, _new_config(course))
    if lines:
        with path.open("a", encoding="utf-8") as file:  # what is there stays, byte for byte
            file.write(
                "\n".join(["\n\n# Partition Lab. Other assignments grade as before.", *lines, ""])
            )


def _extends(theirs: object, ours: str) -> bool:
    if theirs == ours:
        return True
    from traitlets.utils.importstring import import_item

    found = import_item(theirs) if isinstance(theirs, str) else theirs
    return isinstance(found, type) and issubclass(found, import_item(ours))


def _new_config(course: Course) -> str:
    """An id and an exchange, unless the machine or an earlier gradebook has settled them."""
    lines = ["c = get_config()  # noqa: F821"]
    if not course.course_id and not (course.root / "gradebook.db").exists():
        name = re.sub(r"[^A-Za-z0-9_-]+", "-", course.root.name).strip("-") or "course"
        lines.append(f'c.CourseDirectory.course_id = "{name}"')
    if "root" not in course.config.Exchange and not _SHARED_EXCHANGE.is_dir():
        (course.root / "exchange").mkdir(exist_ok=True)
        lines.insert(0, "from pathlib import Path\n")
        lines.append("# On a shared server, name a folder here that students can write to.")
        lines.append('c.Exchange.root = str(Path(__file__).resolve().parent / "exchange")')
    return "\n".join(lines)


def _to_draw(course: Course, lesson: Lesson) -> list[tuple[Path, str, int]]:
    """Cases that any work has been graded on, or that a notebook was made for, are kept."""
    scheme = Scheme(course.scheme(lesson.name))
    has_source = course.notebook("source", lesson.name).exists()
    if has_source and scheme.notebook_path.exists():
        return []
    keep = has_source or course.results(lesson.name).is_dir()
    return [
        (scheme.folder, name, saved_cases.seed(course, lesson.name, name))
        for name in lesson.exercises + lesson.questions
        if not (keep and scheme.graded_path(name).exists())
    ]


def _add(course: Course, lesson: Lesson, waits: Sequence[Callable[[], None]]) -> bool:
    # These take seconds to import, while the cases are being drawn.
    from partition_grader.course.nbgrader.cells import create_tables
    from partition_grader.course.nbgrader.generate import generate
    from partition_grader.course.nbgrader.gradebook import find_assignment
    from partition_grader.course.nbgrader.tables import open_gradebook
    from partition_grader.lessons.assembling import as_text, source_notebook
    from partition_grader.lessons.helper import copy_helper

    create_tables(course)
    with open_gradebook(course) as db:
        listed = find_assignment(db, course, lesson.name)
    source = course.notebook("source", lesson.name)
    made = [
        source,
        course.notebook("release", lesson.name),
        Scheme(course.scheme(lesson.name)).notebook_path,
    ]
    if listed and all(path.exists() for path in made):
        return False
    for wait in waits:
        wait()
    if not source.exists():
        copy_helper(source.parent, lesson.exercises + lesson.questions)
        write_text(source, as_text(source_notebook(lesson)))
    generate(course, lesson.name)
    return True
