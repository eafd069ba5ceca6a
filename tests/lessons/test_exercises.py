"""What holds for every exercise, whichever lesson it is in."""

import inspect
from dataclasses import replace

import numpy as np
import pytest

import partition_reference
from partition_grader.authoring import commands
from partition_grader.cases.drawing import as_answer
from partition_grader.lessons.catalog import lesson_of
from partition_grader.lessons.worked import run_program, worked_program
from partition_grader.specs._cases import expanded
from partition_lab.engine.feedback import render
from partition_lab.engine.judge import judge
from tests.lessons.suites import (
    NAMES,
    as_graded,
    every_exercise,
    fresh,
    in_shares,
    listed_in,
    practice,
    spec,
)

RIGHT = listed_in("answers", "RIGHT")


@in_shares(NAMES)
def test_solution_passes_and_stub_and_known_mistakes_fail_in_both_tiers(name, share, monkeypatch):
    if share.step:  # the quick run shares its suites with the other tests
        monkeypatch.setattr(commands, "practice_suite", practice)
        monkeypatch.setattr(commands, "draw_suite", lambda *_: fresh(name))
    exercise = replace(spec(name), mistakes=spec(name).mistakes[share])
    assert list(commands.exercise_problems(lesson_of(name), exercise, seeds=[1])) == []


@pytest.mark.parametrize("name", RIGHT)
def test_correct_answers_pass_however_they_are_written(name):
    assert len(RIGHT[name]) >= 3
    # Loops over thousands of rows take seconds each, so benchmarks.judge runs those.
    for form in (f for f in RIGHT[name] if not f.__name__.startswith("slow_")):
        verdict = as_graded(name, form)
        assert verdict.status == "passed", f"{form.__name__}\n{render(verdict, 'full')}"


@every_exercise
def test_memorising_the_practice_cases_earns_nothing(name):
    def key(args):
        return b"|".join(a.tobytes() for a in map(np.asarray, expanded(args)) if a.dtype != object)

    seen = {key(case.args) for case in practice(name).cases}

    def memoriser(*args):
        return spec(name).oracle(*args) if key(args) in seen else None

    assert judge(fresh(name), as_answer(spec(name), memoriser)).score == 0


@every_exercise
def test_spec_lesson_and_reference_agree(name):
    exercise = spec(name)
    if exercise.oracle.__module__.startswith("partition_reference"):
        assert getattr(partition_reference, name) is exercise.oracle
    solution = run_program(worked_program(lesson_of(name)))[name]
    assert list(inspect.signature(solution).parameters) == exercise.parameters
    assert len({mistake.name for mistake in exercise.mistakes}) >= 5
    assert all(mistake.hint.endswith("?") for mistake in exercise.mistakes if mistake.hint)
