"""The hidden test of every graded cell, for a course that runs notebooks in a stock kernel."""

import contextlib
import io
import json
import warnings
from pathlib import Path
from typing import Any

from partition_grader.course.config import PRIVATE, Course
from partition_grader.errors import UserError
from partition_grader.grading.choosing import read_work
from partition_grader.grading.quizzes import mark_reply, variant_seen
from partition_grader.grading.scheme import Scheme, Task, load
from partition_grader.lessons import catalog
from partition_grader.notebooks.metadata import grade_id, points
from partition_grader.notebooks.quiz_cells import variant_shown
from partition_grader.questions import Key
from partition_lab.engine.cases import Suite
from partition_lab.engine.forms import ID_NAME, clean_id
from partition_lab.engine.judge import judge
from partition_lab.engine.namespace import Namespace


def hidden_test(name: str, names: dict[str, Any]) -> float:
    """The points earned. nbgrader scores any stderr as zero, and any other type as full marks."""
    with (
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stderr(io.StringIO()),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        here = _notebook_folder(names)
        score, out_of = _score(name, Namespace(names), here)
        worth = _points(name, here)
    return float(Task(name, "", out_of if worth is None else worth, None).share(score, out_of))


def _notebook_folder(names: dict[str, Any]) -> Path:
    """Where the kernel started, as IPython remembers it even if the notebook has moved on."""
    return Path((names.get("_dh") or [Path.cwd()])[0]).resolve()


def _score(name: str, answers: Namespace, here: Path) -> tuple[float, float]:
    root = next((folder for folder in here.parents if (folder / PRIVATE).is_dir()), None)
    saved = _saved(name, root, here) if root else None
    if isinstance(saved, Suite):
        return judge(saved, answers, mistakes=tuple).score, saved.max_score
    if saved is None:
        lesson = catalog.lesson_of(name)
        if name in lesson.exercises:
            from partition_grader.cases.full_tier import judge_fully

            verdict = judge_fully(lesson.exercise(name), answers, shrink=False)
            return verdict.score, verdict.max_score
        saved = lesson.key(name)
    shown = _shown(saved, root, here) if root and saved.form.variants else None
    variant = variant_seen(saved, shown, clean_id(answers.reply(ID_NAME)))
    passed = mark_reply(saved, answers.reply(name), variant).status == "passed"
    return saved.points * passed, saved.points


def _saved(name: str, root: Path, here: Path) -> Suite | Key | None:
    for lesson in reversed(here.relative_to(root).parts):
        path = Scheme(root / PRIVATE / "lessons" / lesson).graded_path(name)
        if path.exists():
            item: Suite | Key = load(path)["item"]
            return item
    return None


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
