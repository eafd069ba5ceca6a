"""What a hidden test scores, inside the stock kernel that runs a submission."""

import contextlib
import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from partition_grader.course.config import PRIVATE, Course
from partition_grader.errors import UserError
from partition_grader.grading.choosing import read_work
from partition_grader.grading.quizzes import mark_reply, variant_seen
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.grading.solutions import Solutions, cells_for, ensure_solutions
from partition_grader.lessons import catalog
from partition_grader.lessons.worked import worked_cells
from partition_grader.notebooks.metadata import grade_id, points
from partition_grader.notebooks.quiz_cells import variant_shown
from partition_grader.questions import Key
from partition_grader.worker.inside.solutions import correct_functions
from partition_lab.engine.follow_through import followed
from partition_lab.engine.forms import ID_NAME, clean_id
from partition_lab.engine.judge import Verdict, judge
from partition_lab.engine.namespace import Namespace


def points_earned(name: str, names: dict[str, Any], here: Path) -> float:
    """`here` is the notebook's folder."""
    root = next((folder for folder in here.parents if (folder / PRIVATE).is_dir()), None)
    scheme = _scheme(name, root, here) if root else None
    item = scheme.tasks[scheme.names.index(name)].graded if scheme else _public_key(name)
    if isinstance(item, Key):
        answers = Namespace(names)
        shown = _shown(item, root, here) if root and item.form.variants else None
        variant = variant_seen(item, shown, clean_id(answers.reply(ID_NAME)))
        passed = mark_reply(item, answers.reply(name), variant).status == "passed"
        score, out_of = item.points * passed, item.points
    else:
        verdict = _saved(name, names, scheme) if scheme else _drawn(name, names)
        score, out_of = verdict.score, verdict.max_score
    worth = _points(name, here)
    return float(Task(name, "", out_of if worth is None else worth, None).share(score, out_of))


def _scheme(name: str, root: Path, here: Path) -> Scheme | None:
    for lesson in reversed(here.relative_to(root).parts):
        scheme = _open_scheme(root / PRIVATE / "lessons" / lesson)
        if scheme.graded_path(name).exists() and name in scheme.names:
            with contextlib.suppress(UserError, OSError):
                if not scheme.solutions_path.exists():
                    ensure_solutions(scheme, Course.configured(root).notebook("source", lesson))
            return scheme
    return None


_open_scheme = cache(Scheme)


def _public_key(name: str) -> Key | None:
    lesson = catalog.lesson_of(name)
    return lesson.key(name) if name in lesson.questions else None


def _saved(name: str, names: dict[str, Any], scheme: Scheme) -> Verdict:
    def verdict_of(exercise: str) -> Verdict:
        return judge(scheme.suites[exercise], Namespace(names))

    return _followed(name, names, scheme.exercises, verdict_of, scheme.solutions)


def _drawn(name: str, names: dict[str, Any]) -> Verdict:
    """Outside a course, the cases are drawn afresh."""
    from partition_grader.cases.full_tier import judge_fully

    lesson = catalog.lesson_of(name)

    def verdict_of(exercise: str) -> Verdict:
        spec = lesson.exercise(exercise)
        return judge_fully(spec, Namespace(names), None, lesson.exercises, shrink=False)

    return _followed(name, names, lesson.exercises, verdict_of, [*worked_cells(lesson).items()])


def _followed(
    name: str,
    names: dict[str, Any],
    order: Sequence[str],
    verdict_of: Callable[[str], Verdict],
    solutions: Solutions,
) -> Verdict:
    transform = names["get_ipython"]().transform_cell if "get_ipython" in names else str

    def correct(wanted: Sequence[str]) -> dict[str, Any]:
        return correct_functions(cells_for(solutions, wanted), wanted, transform)

    return followed(name, names, order, verdict_of, correct)


def _shown(key: Key, root: Path, here: Path) -> tuple[int, str] | None:
    """nbgrader has cleared the outputs of the copy that runs, so look at what was handed in."""
    with contextlib.suppress(UserError):
        course, parts = Course.configured(root), here.relative_to(root).parts
        for lesson, student in ((a, b) for a in parts for b in parts):
            if course.folder("autograded", lesson, student) == here:
                notebook = read_work(course.notebook("submitted", lesson, student))
                return variant_shown(notebook["cells"], key)
    return None


def _points(name: str, here: Path) -> float | None:
    """From the notebook that is running, into which nbgrader has put the gradebook's points."""
    for path in sorted(here.glob("*.ipynb"), key=lambda path: path.stem != here.name):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            cells = json.loads(path.read_bytes())["cells"]
            return [points(cell) for cell in cells if grade_id(cell) == f"test_{name}"][-1]
    return None
