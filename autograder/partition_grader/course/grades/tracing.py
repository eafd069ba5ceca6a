"""Run each known mistake on a course's own cases, so that feedback can name it.

That is most of the work of adding a lesson, and no score depends on it. So it can wait until the
lesson is released again or first graded.
"""

import multiprocessing
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from partition_grader.grading.pool import cores
from partition_grader.grading.scheme import Scheme, load
from partition_grader.lessons import catalog
from partition_lab.engine import store

_NOTE = ".untraced"  # the suffix of an empty file beside the cases


def defer(cases: Path) -> None:
    cases.with_suffix(_NOTE).touch()


def catch_up(schemes: Iterable[Scheme]) -> None:
    notes = (note for scheme in schemes for note in scheme.folder.glob(f"graded/*{_NOTE}"))
    paths = sorted(note.with_suffix(".cases") for note in notes)
    samplers = [p for p in paths if p.exists() and "rng" in load(p)["item"].parameters]
    if len(samplers) > 1 and cores() > 1:  # the others are done before a process has started
        spawn = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(min(cores(), len(samplers)), spawn) as pool:
            list(pool.map(_trace, samplers))
        paths = [path for path in paths if path not in samplers]
    for path in paths:
        _trace(path)


def _trace(path: Path) -> None:
    from partition_grader.cases.drawing import trace_mistakes

    for lesson in catalog.lessons():
        if path.stem in lesson.exercises and path.exists():
            saved = load(path)
            mistakes = trace_mistakes(lesson.exercise(path.stem), saved["item"])
            store.save(path, saved | {"item": replace(saved["item"], mistakes=mistakes)})
    path.with_suffix(_NOTE).unlink(missing_ok=True)
