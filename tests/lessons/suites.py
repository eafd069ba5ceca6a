"""The exercises as test parameters, and suites that the tests of the lessons share."""

from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

from partition_grader.cases import full_tier
from partition_grader.cases.drawing import as_answer, draw_suite
from partition_grader.lessons.catalog import lesson_of, lessons
from partition_lab.engine.judge import judge

NAMES = [name for lesson in lessons() for name in lesson.exercises]
DEAREST = {"mala_step", "replay", "annealed_langevin"}  # judged as langevin_step is, but slowly
every_lesson = pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)
every_exercise = pytest.mark.parametrize("name", NAMES)
practice = cache(full_tier.practice_suite)


@cache
def spec(name):
    return lesson_of(name).exercise(name)


@cache
def fresh(name):
    return draw_suite(spec(name), 2, lesson_of(name).exercises)


def as_graded(name, function):
    """The verdict on fresh cases, with the hint from the practice cases, as in a course."""
    return judge(fresh(name), as_answer(spec(name), function), practice=lambda: practice(name))


def as_practised(name, function):
    return judge(practice(name), as_answer(spec(name), function))


def listed_in(folder, table):
    files = sorted(Path(__file__).parents[1].glob(f"{folder}/l[0-9]*.py"))
    tables = (getattr(import_module(f"tests.{folder}.{file.stem}"), table) for file in files)
    return {name: forms for found in tables for name, forms in found.items()}


def in_shares(names):
    """Parameters (name, share): a slice of the wrong answers, and all of them as a slow test."""
    rows = []
    for name in names:
        stride = 10 if "rng" in spec(name).parameters else 4
        if name not in DEAREST:
            rows.append(pytest.param(name, slice(None, None, stride), id=name))
        rows.append(pytest.param(name, slice(None), id=f"{name}-all", marks=pytest.mark.slow))
    return pytest.mark.parametrize(("name", "share"), rows)
