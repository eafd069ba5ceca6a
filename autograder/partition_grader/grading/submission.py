"""Grade one submission. This needs a marking scheme and a launcher, but no nbgrader or course.

with Launcher(confined=True, hidden=[secrets]) as launcher:
    result, work = grade_folder(submission, Scheme(folder), launcher)
"""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.grading import exercises, quizzes, written
from partition_grader.grading.choosing import Work, find_work, fingerprint, is_lesson
from partition_grader.grading.program import program
from partition_grader.grading.results import RULES, Item, Result
from partition_grader.grading.scheme import Scheme
from partition_grader.notebooks.metadata import Notebook
from partition_grader.worker import Launcher
from partition_grader.worker.scratch import copy_side_files
from partition_lab.engine.cases import Suite
from partition_lab.engine.trials import FATAL


def grade_folder(folder: Path, scheme: Scheme, launcher: Launcher) -> tuple[Result, Work | None]:
    """Whatever goes wrong comes back as a result that needs attention."""
    work = None
    try:
        mark = fingerprint(folder, scheme)
        try:
            work = find_work(folder, scheme)
            result = _grade_work(work, scheme, launcher)
        except UserError as error:
            result = ungraded(scheme, str(error))
    except Exception as error:
        return our_fault(scheme, f"{type(error).__name__}: {error}"), work
    result.fingerprint, result.notebook = mark, work.name if work else None
    return result, work


def grade_notebook(
    notebook: Notebook, scheme: Scheme, launcher: Launcher, folder: Path | None = None
) -> Result:
    """`folder` holds the files that lay beside the notebook."""
    cells, result = program(notebook, scheme), Result(graded=True, rules=RULES)
    with _with_lesson_files(folder, scheme, launcher) as folder:
        with launcher.open(cells, folder) as session:
            # Whatever may be shown is read before the worker has seen any graded case.
            answers = exercises.Described(session, scheme.exercises)
            _require_a_run(answers, scheme)
            items = quizzes.mark_all(notebook, scheme, session, result)
            verdicts = exercises.judge_all(scheme, answers)
        # A fresh worker, so that no graded case can come back in an example's message or output.
        examples = exercises.find_examples(scheme, verdicts, lambda: launcher.open(cells, folder))
    for task in scheme.tasks:
        if isinstance(task.graded, Suite):
            verdict, example = verdicts[task.name], examples.get(task.name)
            result.items.append(exercises.item(task, verdict, example, cells, result))
        else:
            result.items.append(items[task.cell])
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


def _grade_work(work: Work, scheme: Scheme, launcher: Launcher) -> Result:
    result = grade_notebook(work.notebook, scheme, launcher, work.path.parent)
    wanting = [item for item in result.items if item.status not in ("passed", "manual")]
    solved = scheme.exercises and all(item.kind != "exercise" for item in wanting)
    if not solved and not is_lesson(work.notebook, scheme):
        raise UserError(f"{work.name} does not look like the lesson {scheme.lesson}.")
    if work.doubt and wanting:
        result.attention.append(work.doubt)
    if work.is_script:
        cells = [task.cell for task in scheme.tasks if written.is_written(task) and task.points]
        reason = f"{work.name} is a script, not a notebook. Look in it for the written answers."
        written.hold(result, cells, reason)
    return result


def _require_a_run(answers: exercises.Described, scheme: Scheme) -> None:
    definitions = [answers.describe(name) for name in scheme.exercises]
    faults = [d.fault for d in definitions if d.state == "missing" and d.fault]
    if faults and len(faults) == len(definitions) and all(f.kind in FATAL for f in faults):
        raise UserError(f"The notebook could not be run to its end. {faults[0].message}")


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
