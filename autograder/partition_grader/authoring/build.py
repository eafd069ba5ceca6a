"""Generate what a student receives: a notebook for each lesson, and the helper's practice cases."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from partition_grader.cases.drawing import freeze
from partition_grader.lessons.assembling import as_text, source_notebook, student_notebook
from partition_grader.lessons.catalog import PACKAGE, Lesson
from partition_grader.lessons.helper import PRACTICE_SEED, practice_path, save_practice
from partition_lab.engine import store

_ENGINE = (
    "bounds.py",
    "laws.py",
    "spec.py",
    "strategies.py",
    "questions.py",
    "chains/__init__.py",
    "chains/hard.py",
)


def stale_files(lesson: Lesson, exercises: Path) -> Iterator[Path]:
    notebook = exercises / f"{lesson.name}.ipynb"
    if not notebook.exists() or notebook.read_text(encoding="utf-8") != _student_text(lesson):
        yield notebook
    for name in lesson.exercises + lesson.questions:
        path = practice_path(exercises / "partition_lab", name)
        if not path.exists() or store.load(path)["fingerprint"] != _fingerprint(lesson, name):
            yield path


def build(lesson: Lesson, exercises: Path) -> list[Path]:
    """Rewrite the files that are out of date, and return them."""
    stale = list(stale_files(lesson, exercises))
    for path in stale:
        name = path.stem
        if path.suffix == ".ipynb":
            path.write_text(_student_text(lesson), encoding="utf-8", newline="\n")
        elif name in lesson.exercises:
            suite = freeze(lesson.exercise(name), PRACTICE_SEED, lesson.exercises)
            save_practice(exercises / "partition_lab", suite, _fingerprint(lesson, name))
        else:
            form = lesson.key(name).form
            save_practice(exercises / "partition_lab", form, _fingerprint(lesson, name))
    return stale


def orphans(lessons: Iterable[Lesson], exercises: Path) -> list[Path]:
    """Generated files whose lesson, exercise or question is gone."""
    names = {n for lesson in lessons for n in [lesson.name, *lesson.exercises, *lesson.questions]}
    files = [*exercises.glob("*.ipynb"), *exercises.glob("partition_lab/practice/*.cases")]
    return [path for path in files if path.stem not in names]


def _student_text(lesson: Lesson) -> str:
    return as_text(student_notebook(source_notebook(lesson)))


def _fingerprint(lesson: Lesson, name: str) -> str:
    """A hash of what the cases are made from. Hypothesis would not draw the same ones twice."""
    own = lesson.specs / f"{name if name in lesson.exercises else 'quiz'}.py"
    shared = [*lesson.specs.glob("_*.py"), *lesson.specs.parent.glob("_*.py")]
    files = [own, *sorted(shared), *(PACKAGE / file for file in _ENGINE)]
    texts = [*lesson.exercises, *(path.read_text(encoding="utf-8") for path in files)]
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()
