"""Generate what a student receives: a notebook for each lesson, and the helper's practice cases."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from partition_grader.cases.drawing import draw_suite, freeze
from partition_grader.cases.pairs import with_pairs
from partition_grader.lessons.assembling import as_text, blank_notebook
from partition_grader.lessons.catalog import Lesson
from partition_grader.lessons.helper import PRACTICE_SEED, practice_path, save_practice
from partition_grader.spec import Exercise
from partition_lab.engine import codec, store
from partition_lab.engine.cases import KnownMistake, Suite
from partition_lab.engine.forms import Form
from partition_lab.engine.hints.matching import same_trace


def stale_files(lesson: Lesson, exercises: Path) -> Iterator[Path]:
    """What `build` would rewrite, but for a change to a wrong answer, which is slow to find."""
    return (path for path, _ in _changes(lesson, exercises, _draw_untraced))


def build(lesson: Lesson, exercises: Path) -> list[Path]:
    """Rewrite the files that are out of date, and return them."""
    changes = dict(_changes(lesson, exercises, freeze))
    for path, content in changes.items():
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8", newline="\n")
        elif isinstance(content, Suite):
            save_practice(exercises / "partition_lab", _paired(lesson, content, _saved(path)))
        else:
            save_practice(exercises / "partition_lab", content)
    return list(changes)


def orphans(lessons: Iterable[Lesson], exercises: Path) -> list[Path]:
    """Generated files whose lesson, exercise or question is gone."""
    names = {n for lesson in lessons for n in [lesson.name, *lesson.items]}
    files = [*exercises.glob("*.ipynb"), *exercises.glob("partition_lab/practice/*.cases")]
    return [path for path in files if path.stem not in names]


def _draw_untraced(exercise: Exercise, seed: int, siblings: Sequence[str]) -> Suite:
    mistakes = [KnownMistake(m.name, m.hint, ()) for m in exercise.mistakes if m.hint]
    return replace(draw_suite(exercise, seed, siblings), mistakes=mistakes)


def _changes(
    lesson: Lesson, exercises: Path, draw: Callable[..., Suite]
) -> Iterator[tuple[Path, str | Suite | Form]]:
    """Each file that does not hold what would be made now, with what it should hold."""
    notebook = exercises / f"{lesson.name}.ipynb"
    text = as_text(blank_notebook(lesson))
    if not notebook.exists() or notebook.read_text(encoding="utf-8") != text:
        yield notebook, text
    suites = [draw(lesson.exercise(n), PRACTICE_SEED, lesson.exercises) for n in lesson.exercises]
    items: list[Suite | Form] = [*suites, *(lesson.key(name).form for name in lesson.questions)]
    for item in codec.decode(codec.encode(items)):  # as it would come back from a file
        path = practice_path(exercises / "partition_lab", item.name)
        if not _holds(_saved(path), item):
            yield path, item


def _saved(path: Path) -> Any:
    try:
        return store.load(path)["item"]
    except (OSError, ValueError):
        return None


def _holds(saved: Any, item: Suite | Form) -> bool:
    if isinstance(item, Suite) and isinstance(saved, Suite):
        return _alike(_untraced(saved), _untraced(item)) and _acts_alike(saved, item)
    return _alike(saved, item)


def _paired(lesson: Lesson, suite: Suite, saved: Any) -> Suite:
    """Pairs of mistakes are slow to make, so they are kept if only the wording has changed."""
    if isinstance(saved, Suite) and saved.pairs and _acts_alike(saved, suite):
        return replace(suite, pairs=saved.pairs)
    return with_pairs(lesson.exercise(suite.name), suite)


def _acts_alike(saved: Suite, suite: Suite) -> bool:
    if not _alike(saved.cases, suite.cases) or len(saved.mistakes) != len(suite.mistakes):
        return False
    return all(
        same_trace(*triple)
        for old, new in zip(saved.mistakes, suite.mistakes, strict=True)
        for triple in zip(suite.cases, old.traces, new.traces, strict=False)
    )


def _untraced(suite: Suite) -> Suite:
    mistakes = [replace(mistake, traces=()) for mistake in suite.mistakes]
    return replace(suite, mistakes=mistakes, pairs=None)


def _alike(a: Any, b: Any) -> bool:
    """Equal but for the last digits, which differ from one machine to the next."""
    if type(a) is not type(b):
        return False
    if is_dataclass(a):
        return all(_alike(getattr(a, f.name), getattr(b, f.name)) for f in fields(a))
    if isinstance(a, dict):
        return _alike(list(a), list(b)) and _alike(list(a.values()), list(b.values()))
    if isinstance(a, list):
        return len(a) == len(b) and all(map(_alike, a, b))
    if isinstance(a, np.ndarray | float):
        return np.shape(a) == np.shape(b) and np.allclose(a, b, 1e-8, 1e-9, equal_nan=True)
    return bool(a == b)
