"""A glance saves most of a costly case, fails nobody, and lets next to no wrong answer through."""

from dataclasses import replace

import numpy as np
import pytest

import partition_reference as ref
from partition_grader.cases.drawing import as_answer, draw_suite
from partition_grader.laws import Value, exactly, mean_of, memory_within
from partition_grader.lessons.catalog import lesson_of
from partition_lab.engine.calls import Rows
from partition_lab.engine.cases import Case
from partition_lab.engine.judge import judge
from partition_lab.engine.trials import run_briefly, run_cases

GIBBS = lesson_of("gibbs_step").exercise("gibbs_step")


def heights(function, hints=True):
    """The verdict, and the rows of each costly call."""
    seen = []

    def counted(v, *rest):
        seen.append(len(v))
        return function(v, *rest)

    verdict = judge(draw_suite(GIBBS, 1), as_answer(GIBBS, counted), hints=hints)
    return verdict, [rows for rows in seen if rows > 1000]


def test_a_right_answer_gets_a_quarter_of_the_rows():
    verdict, rows = heights(ref.gibbs_step)
    assert (verdict.status, rows[:3]) == ("passed", [6000, 3000, 2250])


def test_cheap_cases_do_not_overtake_costly_ones():
    suite, asked = draw_suite(GIBBS, 1), []
    answer = as_answer(GIBBS, ref.gibbs_step)
    answer.calls = lambda calls: [*map(answer.call, calls)]
    call, answer.call = answer.call, lambda one: asked.append(one.seed) or call(one)
    list(run_briefly(suite, answer))
    assert list(dict.fromkeys(asked)) == [case.seed for case in suite.cases]


def test_only_the_whole_case_can_fail_an_answer():
    def wrong_at_a_glance(v, *rest):
        return 0 * v if len(v) == 6000 else ref.gibbs_step(v, *rest)

    verdict, rows = heights(wrong_at_a_glance)
    assert (verdict.status, rows[:2]) == ("passed", [6000, 24_000])


def test_a_score_takes_no_costly_case_that_cannot_change_it_but_a_hint_does():
    (brief, few), (whole, every) = (heights(lambda v, *_: v, hints) for hints in (False, True))
    assert brief.aspects == whole.aspects
    assert few == []
    assert every[:4] == [24_000, 12_000, 9000, 7000]


@pytest.mark.parametrize("name", ["gibbs_step", "cd_gradient"])
def test_an_error_that_the_whole_cases_barely_catch_is_still_caught(name):
    exercise = lesson_of(name).exercise(name)

    def tempered(v, W, b, c, *rest):
        return exercise.oracle(v, 1.07 * W, 1.07 * b, 1.07 * c, *rest)

    answer = as_answer(exercise, tempered)
    for seed in range(4):
        suite = draw_suite(exercise, seed)
        assert any(trial.wrong for trial in run_cases(suite, answer))
        assert judge(suite, answer, hints=False).status == "failed"


@pytest.mark.parametrize("check", [memory_within(1e6), exactly("y", np.zeros(4000))])
def test_a_case_whose_checks_depend_on_its_height_gets_no_glance(check):
    case = Case([Rows(np.ones(2), 2000)], 0, {"y": [4000]}, [mean_of(Value("m"), 0.5, 4000)], [])
    assert case.glance.shapes == {"y": [1000]}
    assert replace(case, checks=[*case.checks, check]).glance is None
