"""Wrong answers that were written apart from the specs get the hints that they should."""

import random
import tomllib
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit, softmax

import partition_reference as ref
from partition_grader.cases.drawing import as_answer
from partition_grader.cases.pairs import combined
from partition_lab.engine.hints import Evidence, numbers
from partition_lab.engine.trials import run_cases
from tests.hurried._edits import edited
from tests.lessons.suites import (
    NAMES,
    as_graded,
    as_practised,
    fresh,
    in_shares,
    listed_in,
    practice,
    spec,
)

WRONG = listed_in("hurried", "WRONG")
CAUSES = tomllib.loads((Path(__file__).parents[1] / "hurried" / "causes.toml").read_text("utf-8"))


def named(verdict):
    return verdict.cause.name if verdict.cause else ""


@in_shares(WRONG)
def test_hurried_answers_fail_with_their_own_hints(name, share):
    verdicts = [as_graded(name, form) for form in WRONG[name][share]]
    assert {verdict.status for verdict in verdicts} == {"failed"}
    if name in CAUSES:
        assert [named(verdict) for verdict in verdicts] == CAUSES[name][share]
    else:
        assert all(verdict.cause for verdict in verdicts)


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [
        ("cd_gradient", "downhill", "hidden_means"),
        ("cd_gradient", "stale_hiddens", "one_step"),
        ("train_sml", "downhill", "one_more"),
        ("mean_field", "no_top_bias", "from_zero"),
        ("nce_objective", "neg", "mean noise"),
    ],
)
def test_two_slips_at_once_are_both_named(name, one, other):
    forms = {form.__name__: form for form in WRONG[name]}
    (right, edits), (_, more) = forms[one].made_from, forms[other].made_from
    verdict = as_graded(name, *edited(right, {"both": edits | more}))
    alone = [as_practised(name, forms[slip]).cause for slip in (one, other)]
    assert set(named(verdict).split(" + ")) == {cause.name for cause in alone}
    assert all(cause.hint in verdict.hint for cause in alone)


@pytest.mark.parametrize("name", [name for name in NAMES if practice(name).pairs])
def test_the_saved_pairs_are_those_of_the_spec(name):
    answers, suite = combined(spec(name)), practice(name)
    saved = [pair for pair in map(tuple, suite.pairs.members.tolist()) if pair in answers]
    found = 0
    for pair in random.Random(0).sample(saved, 3):
        made = {suite.mistakes[at].name for at in pair}
        found += bool(made & set(named(as_practised(name, answers[pair])).split(" + ")))
    assert found


def test_a_slip_and_a_changed_argument_are_both_named():
    def in_place(scores):
        scores /= scores.max()
        return scores

    hint = as_graded("normalize", in_place).hint
    assert "always gets 1" in hint
    assert "changed `scores`" in hint


def test_a_hint_that_fits_only_one_of_the_failed_aspects_says_so():
    def negated(slopes, curvatures, ridge):
        return -ref.fit_score_matching(slopes, curvatures, ridge**2)

    hint = as_practised("fit_score_matching", negated).hint
    assert hint.startswith('On the cases for "no ridge": Your result is right but for the sign.')


def chains(steps=int, redraw=True):
    def advance(x, W, b, c, k, rng):
        for t in range(steps(k)):
            if redraw or not t:
                up, down = rng.random((len(x), len(c))), rng.random(x.shape)
            x = 1.0 * (down < expit((up < expit(x @ W + c)) @ W.T + b))
        return x

    return advance


@pytest.mark.parametrize(
    ("name", "answer", "cause"),
    [
        ("advance_chains", chains(lambda k: min(k, 2)), "at most two steps"),
        ("advance_chains", chains(redraw=False), "random numbers reused"),
        ("advance_chains", chains(lambda k: 1), "ignores k"),
        ("advance_chains", chains(lambda k: 7), "ignores k"),
        ("train_sml", lambda *a: ref.train_sml(*a[:5], 1, *a[6:]), "ignores k"),
        ("softmax", lambda x: softmax(x, axis=min(1, x.ndim - 1)), "second axis"),
        ("softmax", lambda x: softmax(x, axis=1), "axis assumed"),
        ("mean_field", lambda *a: ref.mean_field(*a[:4], 1)[::-1], "wrong order"),
        ("integrate_z", lambda x, p: np.trapezium(p, x), "unknown function"),
        (
            "pseudo_log_likelihood",
            lambda x, W, b: np.log(expit((2 * x - 1) * (x @ W + b)) + 1e-12).sum(1).mean(),
            "added epsilon",
        ),
    ],
)
def test_a_slip_that_resembles_others_gets_its_own_hint(name, answer, cause):
    assert named(as_graded(name, answer)) == cause


def test_a_function_that_numpy_has_dropped_is_named(monkeypatch):
    def removed(name):
        raise AttributeError(f"module 'numpy' has no attribute '{name}'")

    monkeypatch.delitem(vars(np), "trapz", raising=False)
    monkeypatch.setattr(np, "__getattr__", removed)
    assert "np.trapezoid" in as_graded("integrate_z", lambda x, p: np.trapz(p, x)).hint


def test_a_hint_survives_an_empty_argument():
    def wrong_when_free(v, W, b):
        return [part * (1 if len(v) else 0.3 + b[0] ** 2) for part in ref.clamped_means(v, W, b)]

    suite, answers = fresh("clamped_means"), as_answer(spec("clamped_means"), wrong_when_free)
    assert (
        numbers.size_factor(
            Evidence(suite, list(run_cases(suite, answers)), suite.credits, answers)
        )
        is None
    )
