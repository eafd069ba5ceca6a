"""Grade one submission. This needs a marking scheme and a launcher, but no nbgrader or course.

with Launcher(confined=True, hidden=[secrets]) as launcher:
    result, work = grade_folder(submission, Scheme(folder), launcher)
"""

import contextlib
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.grading import exercises, quizzes, written
from partition_grader.grading.choosing import Work, find_work, fingerprint, is_lesson, modules
from partition_grader.grading.results import RULES, Item, Result, digest
from partition_grader.grading.scheme import Scheme
from partition_grader.notebooks.metadata import Notebook
from partition_grader.notebooks.program import Program, program
from partition_grader.worker import Launcher
from partition_grader.worker.scratch import copy_side_files


def grade_folder(
    folder: Path, scheme: Scheme, launcher: Launcher, reveal: bool = False
) -> tuple[Result, Work | None]:
    """Whatever goes wrong comes back as a result that needs attention.

    With `reveal` its examples are graded cases, so it is for the instructor's eyes only.
    """
    work = None
    try:
        mark = fingerprint(folder, scheme)
        try:
            work = find_work(folder, scheme)
            result = _grade_work(work, scheme, launcher, reveal)
        except UserError as error:
            result = ungraded(scheme, str(error))
    except Exception as error:
        return our_fault(scheme, f"{type(error).__name__}: {error}"), work
    result.fingerprint, result.notebook = mark, work.name if work else None
    return result, work


def grade_notebook(
    notebook: Notebook,
    scheme: Scheme,
    launcher: Launcher,
    folder: Path | None = None,
    reveal: bool = False,
) -> Result:
    """`folder` holds the files that lay beside the notebook."""
    answers = list(scheme.answer_names.values())
    code, result = program(notebook, answers, scheme.setup, scheme.texts), Result(True, rules=RULES)
    with (
        _with_lesson_files(folder, scheme, launcher) as files,
        launcher.open(code.cells, files, None, scheme.setup) as session,
    ):
        # Quiz answers are shown, so they are read before the worker has seen any graded case.
        items = quizzes.mark_all(notebook, scheme, session, result)
        replies = [item for item in items.values() if item.name in answers]
        sources = session.sources([item.name for item in replies], answers)
        judged = exercises.judge_all(scheme, session)
    for item, spans in zip(replies, sources, strict=True):
        _locate(item, spans, code, scheme)
    for task in scheme.tasks:
        if task.name in judged:
            verdict, shown = judged[task.name]
            items[task.cell] = exercises.item(task, verdict, shown, code.cells, result, reveal)
            _locate(items[task.cell], shown.spans, code, scheme)
            items[task.cell].digest = _digest(items[task.cell], notebook, folder)
    result.items = [items[task.cell] for task in scheme.tasks]
    written.note_doubts(notebook, scheme, result)
    return result


def ungraded(scheme: Scheme, reason: str, shown: str | None = None) -> Result:
    """`shown` is what the student is told, if not the reason itself."""
    feedback = f"Not graded. {shown or reason}"
    items = [
        Item(task.name, task.kind, "attention", 0.0, task.points, task.cell, feedback=feedback)
        for task in scheme.tasks
    ]
    return Result(False, items, [reason], [task.cell for task in scheme.tasks], rules=RULES)


def our_fault(scheme: Scheme, detail: str) -> Result:
    reason = f"The grader failed, and the next run will try again. {detail}"
    return ungraded(scheme, reason, "The grader failed, through no fault of yours.")


def _grade_work(work: Work, scheme: Scheme, launcher: Launcher, reveal: bool) -> Result:
    result = grade_notebook(work.notebook, scheme, launcher, work.path.parent, reveal)
    wanting = [item for item in result.items if item.status not in ("passed", "manual")]
    solved = scheme.exercises and all(item.kind != "exercise" for item in wanting)
    if not solved and not is_lesson(work.notebook, scheme):
        raise UserError(f"{work.name} does not look like the lesson {scheme.lesson}.")
    for item in wanting if work.doubt else ():
        if item.max_score:
            item.status = "attention"
            result.hold_for(item.cell, work.doubt)
    if work.is_script:
        cells = [task.cell for task in scheme.tasks if written.is_written(task) and task.points]
        reason = f"{work.name} is a script, not a notebook. Look in it for the written answers."
        written.hold(result, cells, reason)
    return result


def _locate(item: Item, spans: Sequence[Sequence[int]], code: Program, scheme: Scheme) -> None:
    if spans and code.cells[spans[0][0]].strip() not in scheme.texts:
        item.code, item.place = code.quote(spans, scheme.texts), code.places[spans[0][0]]


def _digest(item: Item, notebook: Notebook, folder: Path | None) -> str:
    """Of all that a manual mark may be for: the code, its own modules, or else its cell."""
    if not item.code:
        return digest("".join(c["source"] for c in notebook["cells"] if c.get("id") == item.name))
    imported = re.findall(r"^[ \t]*(?:from|import|%run) +(\w+)", item.code, re.MULTILINE)
    return digest(item.code + (modules(folder, imported) if folder and imported else ""))


@contextlib.contextmanager
def _with_lesson_files(
    folder: Path | None, scheme: Scheme, launcher: Launcher
) -> Iterator[Path | None]:
    """As in nbgrader, the instructor's data files take the place of the student's copies."""
    if not scheme.files.is_dir():
        yield folder
        return
    with tempfile.TemporaryDirectory(prefix="partition-lab-") as both:
        if folder:
            copy_side_files(folder, Path(both), launcher.hidden, launcher.limits)
        shutil.copytree(scheme.files, both, dirs_exist_ok=True, copy_function=shutil.copyfile)
        yield Path(both)
