"""Generate what a student receives: a notebook for each lesson, and the helper's practice cases."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import partition_lab
from partition_grader.authoring.notebooks import as_text, source_notebook, student_notebook
from partition_grader.catalog import PACKAGE, Lesson
from partition_grader.drawing import freeze
from partition_lab.engine import store
from partition_lab.engine.cases import Suite
from partition_lab.engine.forms import Form

PRACTICE_SEED = 0
_ENGINE = ("bounds.py", "laws.py", "spec.py", "strategies.py", "questions.py")


def save_practice(helper: Path, item: Suite | Form, fingerprint: str = "") -> None:
    store.save(_practice_path(helper, item.name), {"item": item, "fingerprint": fingerprint})


def copy_helper(folder: Path, names: Iterable[str] | None = None) -> None:
    """Put the helper in a folder, with the practice cases of `names`, or of everything."""
    wanted = None if names is None else {f"{name}.cases" for name in names}

    def skipped(_: str, files: list[str]) -> list[str]:
        others = [
            f for f in files if f.endswith(".cases") and wanted is not None and f not in wanted
        ]
        return ["__pycache__", *others]

    source, target = Path(partition_lab.__file__).parent, folder / "partition_lab"
    if source.resolve() != target.resolve():
        shutil.copytree(
            source, target, ignore=skipped, dirs_exist_ok=True, copy_function=shutil.copyfile
        )


def stale_files(lesson: Lesson, exercises: Path) -> Iterator[Path]:
    notebook = exercises / f"{lesson.name}.ipynb"
    if not notebook.exists() or notebook.read_text(encoding="utf-8") != _student_text(lesson):
        yield notebook
    for name in lesson.exercises + lesson.questions:
        path = _practice_path(exercises / "partition_lab", name)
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


def _practice_path(helper: Path, name: str) -> Path:
    return helper / "practice" / f"{name}.cases"


def _fingerprint(lesson: Lesson, name: str) -> str:
    """A hash of what the cases are made from. Hypothesis would not draw the same ones twice."""
    own = lesson.specs / f"{name if name in lesson.exercises else 'quiz'}.py"
    shared = [*lesson.specs.glob("_*.py"), *lesson.specs.parent.glob("_*.py")]
    files = [own, *sorted(shared), *(PACKAGE / file for file in _ENGINE)]
    texts = [*lesson.exercises, *(path.read_text(encoding="utf-8") for path in files)]
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()
