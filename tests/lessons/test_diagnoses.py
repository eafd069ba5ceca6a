"""The diagnoses: any sound experiment passes, and a shallow one fails with a hint that is true."""

from functools import cache

import numpy as np
import pytest

from partition_grader.cases.drawing import as_answer, draw_suite, freeze
from partition_lab.engine.feedback import example_text
from partition_lab.engine.judge import judge
from tests.lessons.experiments import SHALLOW, SLIPS, SOUND
from tests.lessons.suites import spec


@cache
def suite_of(name):
    return freeze(spec(name), 5)


def verdict_on(name, answer):
    return judge(suite_of(name), as_answer(spec(name), answer))


def each(table):
    pairs = [(name, label) for name, answers in table.items() for label in answers]
    return pytest.mark.parametrize(("name", "label"), pairs)


@each(SOUND)
def test_a_sound_experiment_passes(name, label):
    assert verdict_on(name, SOUND[name][label]).status == "passed"


@each(SHALLOW)
def test_a_shallow_experiment_earns_nothing(name, label):
    verdict = verdict_on(name, SHALLOW[name][label])
    assert verdict.score == 0
    assert "line-ups. You trusted one " in verdict.hint


@each(SLIPS)
def test_a_known_slip_fails_and_is_named(name, label):
    verdict = verdict_on(name, SLIPS[name][label])
    assert (verdict.score, verdict.cause.name) == (0, label)


@pytest.mark.parametrize(
    ("name", "label", "words"),
    [
        ("diagnose_gradients", "steadiest", "uses many"),
        ("diagnose_gradients", "grand mean", "wrong columns"),
        ("diagnose_gradients", "direction", "wrong length"),
        ("diagnose_gradients", "first row", "any single entry"),
        ("diagnose_steps", "stationary", "leaves p(v) as it is"),
        ("diagnose_steps", "unit means", "on together"),
        ("diagnose_sml", "first call", "only its first call"),
        ("diagnose_sml", "exact gradient", "nears the exact gradient sooner"),
        ("diagnose_langevin", "nearest to p", "ends nearer to p"),
        ("diagnose_langevin", "last call", "compare each call"),
        ("diagnose_langevin", "variances", "off the diagonal"),
        ("diagnose_ais", "mean of the logs", "mean of their logs"),
        ("diagnose_ais", "highest ESS", "caps its large weights"),
    ],
)
def test_the_hint_names_what_the_experiment_cannot_see(name, label, words):
    assert words in verdict_on(name, SHALLOW[name][label]).hint


@pytest.mark.parametrize("name", SOUND)
def test_guesses_and_slips_of_form_are_named(name):
    right, rng = spec(name).oracle, np.random.default_rng(0)
    causes = {
        "always the same suspect": lambda *args: 3,
        "counts from 1": lambda *args: right(*args) + 1,
        "not an index": lambda runs, *_: runs.std(),
    }
    for cause, answer in causes.items():
        verdict = verdict_on(name, answer)
        assert (verdict.score, verdict.cause.name) == (0, cause)
    assert verdict_on(name, lambda runs, *_: rng.integers(len(runs))).score == 0


def test_a_failed_line_up_is_shown_without_its_thousands_of_runs():
    text = example_text(verdict_on("diagnose_gradients", SLIPS["diagnose_gradients"]["signs kept"]))
    assert "estimates = an array of shape (9, 100, 3, 2)" in text
    assert len(text.splitlines()) < 15


@pytest.mark.slow
@pytest.mark.parametrize("name", SOUND)
def test_over_many_line_ups_sound_experiments_never_miss_and_no_short_cut_is_reliable(name):
    exercise = spec(name)
    cases = [case for seed in range(6) for case in draw_suite(exercise, seed).cases]
    truth = np.array([case.checks[0].expected for case in cases])

    def rate(answer):
        return np.mean([answer(*case.args) for case in cases] == truth)

    assert {label for label, answer in SOUND[name].items() if rate(answer) < 1} == set()
    assert {label for label, answer in SHALLOW[name].items() if rate(answer) > 0.7} == set()
    for slip in SLIPS.get(name, {}).values():
        right = np.array([slip(*case.args) for case in cases]) == truth
        assert not right.reshape(6, -1).all(axis=1).any()
    assert set(truth) == set(range(9))
