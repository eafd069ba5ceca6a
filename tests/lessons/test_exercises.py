"""What holds for every exercise, whichever lesson it is in."""

import inspect
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import partition_reference
from partition_grader.authoring.commands import exercise_problems
from partition_grader.cases.drawing import as_answer, draw_suite
from partition_grader.lessons.catalog import lesson_of, lessons
from partition_grader.lessons.worked import run_program, worked_program
from partition_lab.engine.calls import Rows, part_names
from partition_lab.engine.feedback import render
from partition_lab.engine.judge import judge
from partition_lab.engine.probes import Value
from partition_lab.tiers import Practice

every_exercise = pytest.mark.parametrize(
    ("lesson", "name"),
    [pytest.param(lesson, name, id=name) for lesson in lessons() for name in lesson.exercises],
)


def listed_in(folder, table):
    files = sorted(Path(__file__).parents[1].glob(f"{folder}/l[0-9]*.py"))
    tables = [getattr(import_module(f"tests.{folder}.{file.stem}"), table) for file in files]
    rows = [pytest.param(lesson_of(n), n, forms, id=n) for t in tables for n, forms in t.items()]
    return pytest.mark.parametrize(("lesson", "name", "forms"), rows)


@every_exercise
def test_solution_passes_and_stub_and_known_mistakes_fail_in_both_tiers(lesson, name):
    assert list(exercise_problems(lesson, name, seeds=[1])) == []


@listed_in("answers", "RIGHT")
def test_correct_answers_pass_however_they_are_written(lesson, name, forms):
    exercise = lesson.exercise(name)
    assert len(forms) >= 3
    suite = draw_suite(exercise, 2)
    # Loops over thousands of rows take seconds each, so benchmarks.judge runs those.
    for form in (f for f in forms if not f.__name__.startswith("slow_")):
        verdict = judge(suite, as_answer(exercise, form))
        assert verdict.status == "passed", f"{form.__name__}\n{render(verdict, 'full')}"


@listed_in("hurried", "WRONG")
def test_hurried_wrong_answers_fail(lesson, name, forms):
    exercise = lesson.exercise(name)
    suite = draw_suite(exercise, 6)
    assert {judge(suite, as_answer(exercise, f)).status for f in forms} == {"failed"}


@every_exercise
def test_memorising_the_practice_cases_earns_nothing(lesson, name):
    exercise = lesson.exercise(name)

    def key(args):
        data = (a.expand() if isinstance(a, Rows) else a for a in args)
        return b"|".join(np.asarray(a).tobytes() for a in data if np.asarray(a).dtype != object)

    seen = {key(case.args) for case in Practice().item(name).cases}

    def memoriser(*args):
        return exercise.oracle(*args) if key(args) in seen else None

    assert judge(draw_suite(exercise, 3), as_answer(exercise, memoriser)).score == 0


@every_exercise
def test_spec_lesson_and_reference_agree(lesson, name):
    exercise = lesson.exercise(name)
    if exercise.oracle.__module__.startswith("partition_reference"):
        assert getattr(partition_reference, name) is exercise.oracle
    solution = run_program(worked_program(lesson))[name]
    assert list(inspect.signature(solution).parameters) == exercise.parameters
    assert len({mistake.name for mistake in exercise.mistakes}) >= 5
    assert all(mistake.hint.endswith("?") for mistake in exercise.mistakes if mistake.hint)


@every_exercise
def test_a_bias_of_a_tenth_in_any_entry_of_a_sampled_gradient_is_out_of_bounds(lesson, name):
    exercise = lesson.exercise(name)
    sampled = [p for p in part_names(exercise.returns) if p[0] == "d" and exercise.replay]
    checks = [check for case in draw_suite(exercise, 4).cases for check in case.checks]
    widths = {
        part: min(
            np.maximum(c.high - c.expected, c.expected - c.low).max()
            for c in checks
            if isinstance(c.probe, Value) and c.probe.part == part and c.expected.size > 2
        )
        for part in sampled
    }
    assert {part: width for part, width in widths.items() if width > 0.055} == {}
