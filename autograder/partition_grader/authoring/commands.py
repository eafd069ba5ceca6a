"""What `partition-lab author` does."""

import pkgutil
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module

import numpy as np

from partition_grader.authoring import mutate, shipped
from partition_grader.authoring.build import build, orphans
from partition_grader.cases.drawing import as_answer, draw_suite
from partition_grader.cases.full_tier import practice_suite
from partition_grader.cases.self_test import problems, uncaught
from partition_grader.errors import UserError
from partition_grader.lessons import catalog
from partition_grader.lessons.assembling import blank_notebook
from partition_grader.lessons.catalog import CHECKOUT, Lesson
from partition_grader.lessons.worked import run_program, worked_program
from partition_grader.spec import Exercise
from partition_grader.steps import Changed, UnknownValue
from partition_lab.engine.cases import Suite
from partition_lab.engine.judge import judge
from partition_lab.engine.namespace import Namespace

EXERCISES = CHECKOUT / "exercises"
EQUIVALENT = CHECKOUT / "tests" / "equivalent_mutants"


def select(names: Sequence[str]) -> dict[Lesson, list[str]]:
    """The exercises meant by a list of lessons and exercises."""
    _require_checkout()
    chosen: dict[Lesson, list[str]] = {}
    for name in names or [lesson.name for lesson in catalog.lessons()]:
        whole = name[:1].isdigit()
        lesson = catalog.find_lesson(name) if whole else catalog.lesson_of(name)
        chosen.setdefault(lesson, []).extend(n for n in lesson.exercises if whole or n == name)
    return chosen


def exercise_problems(lesson: Lesson, exercise: Exercise, seeds: Sequence[int]) -> Iterator[str]:
    """The self-test. Hints come from the practice cases, so fresh ones only have to catch."""
    practice = practice_suite(exercise.name)
    answers = Namespace(run_program(worked_program(lesson))), Namespace(run_program(_stubs(lesson)))
    yield from _table_problems(exercise, practice)
    yield from (f"practice: {text}" for text in problems(exercise, practice, *answers))
    for seed in seeds:
        suite = draw_suite(exercise, seed, lesson.exercises)
        found = [*problems(replace(exercise, mistakes=()), suite, *answers)]
        found += uncaught(exercise, suite)
        yield from (f"seed {seed}: {text}" for text in found)


@cache
def _stubs(lesson: Lesson) -> str:
    cells = blank_notebook(lesson).cells
    return "\n".join(cell.source for cell in cells if cell.id in ("setup", *lesson.exercises))


def _table_problems(exercise: Exercise, practice: Suite) -> Iterator[str]:
    for right in {m.function.right for m in exercise.mistakes if isinstance(m.function, Changed)}:
        if judge(practice, as_answer(exercise, right)).status != "passed":
            yield f"The steps of {right.__name__} are not right."
    for mistake in practice.mistakes:
        for trouble in {trace.trouble for trace in mistake.traces}:
            if trouble.startswith(UnknownValue.__name__):
                yield f'The mistake "{mistake.name}" cannot be made. {trouble}'


def build_and_verify(names: Sequence[str], seeds: int) -> bool:
    sound = True
    for lesson, exercises in select(names).items():
        print(f"{lesson.name}: {len(build(lesson, EXERCISES))} files rewritten")
        for name in exercises:
            found = list(exercise_problems(lesson, lesson.exercise(name), range(1, seeds + 1)))
            print(f"  {'✗' if found else '✓'} {name}", *found, sep="\n      ")
            sound &= not found
    for path in [] if names else orphans(catalog.lessons(), EXERCISES):
        path.unlink()
    return sound


def report_mutants(names: Sequence[str], seeds: int) -> bool:
    made = alive = unexplained = 0
    for lesson, exercises in select(names).items():
        path = EQUIVALENT / f"{lesson.name}.toml"
        reasons = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        for name in exercises:
            suites = [lesson.draw(name, seed) for seed in range(1, seeds + 1)]
            count, survivors = mutate.survivors(lesson, name, suites)
            new = [m.change for m in survivors if m.change not in reasons.get(name, {})]
            print(f"{name}: {count - len(survivors)} of {count} caught", *new, sep="\n    ")
            made, alive, unexplained = made + count, alive + len(survivors), unexplained + len(new)
    print(f"{made - alive} of {made} caught, {alive - unexplained} equivalent, {unexplained} open")
    return not unexplained


def rebuild_shipped(names: Sequence[str]) -> None:
    _require_checkout()
    known = [module.name for module in pkgutil.iter_modules(shipped.__path__)]
    for name in names or known:
        if name not in known:
            raise UserError(f'There is no data set "{name}". They are: {", ".join(known)}.')
        arrays = import_module(f"{shipped.__name__}.{name}").build()
        np.savez_compressed(EXERCISES / "partition_lab" / "shipped" / f"{name}.npz", **arrays)
        print(f"{name}: {', '.join(arrays)}")


def _require_checkout() -> None:
    if not EXERCISES.is_dir():
        raise UserError("This works in a checkout. In a course, see `partition-lab course`.")
