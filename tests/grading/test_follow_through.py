"""A mistake is charged once."""

import dataclasses
import json

import pytest

from partition_grader.course.grades.stock_kernel import points_earned
from partition_grader.grading.solutions import cells_for
from partition_grader.lessons.worked import run_program
from partition_grader.study.settings import write_settings
from partition_grader.study.tier import SelfStudy
from partition_lab.engine.feedback import render
from partition_lab.engine.namespace import Namespace
from partition_lab.tiers import Practice
from tests.grading.schemes import item, losses

SIGN = "def hidden_probabilities(v, W, c):\n    return sigmoid(v @ W - c)"
WRONG = "def log_partition(x):\n    return np.max(x, axis=-1)"
BLANK = "def log_partition(x):\n    raise NotImplementedError()"
CALLS = "def softmax(x):\n    return np.exp(x - np.expand_dims({}(x), -1))"
SOFTMAX = CALLS.format("log_partition")


def test_one_wrong_sign_costs_one_exercise(graded, workers):
    result = graded("05", hidden_probabilities=SIGN)
    assert len(workers) == 2  # the second finds the example
    assert losses(result) == {"hidden_probabilities": "failed"}
    for name in "gibbs_step", "phase_statistics", "cd_gradient":
        assert item(result, name).given == ["hidden_probabilities"]
        assert "right given a correct `hidden_probabilities`" in item(result, name).feedback
    assert item(result, "visible_probabilities").given == []


@pytest.mark.parametrize(
    "earlier",
    [
        BLANK,
        "",
        "def log_partition(x:",
        "def log_partition(x):\n    while True:\n        pass",
        "def log_partition(x):\n    import os\n    os._exit(1)",
        "def log_partition(x):\n    import no_such_package",
    ],
)
def test_however_the_earlier_one_fails(graded, earlier):
    assert set(losses(graded("01", log_partition=earlier, softmax=SOFTMAX))) == {"log_partition"}


@pytest.mark.parametrize(
    "softmax",
    [
        "alias = log_partition\n" + CALLS.format("alias"),
        CALLS.format("f").replace("(x):", "(x, f=log_partition):"),
        "def helper(x):\n    return log_partition(x)\n" + CALLS.format("helper"),
        "class C:\n    def z(self, x):\n        return log_partition(x)\n" + CALLS.format("C().z"),
        "import functools\n@functools.wraps(print)\n" + SOFTMAX,
        "import functools\nf = functools.partial(log_partition)\n" + CALLS.format("f"),
        "f = np.vectorize(log_partition, signature='(n)->()')\n" + CALLS.format("f"),
        "kept = {}\ndef f(x):\n    return kept.setdefault(repr(x.tolist()), log_partition(x))\n"
        + CALLS.format("f"),
        "one = log_partition(np.zeros(2)) / np.log(2)\n" + SOFTMAX + " * one",
        "one = 1 // int(log_partition(np.zeros(3)))\n" + SOFTMAX + " * one",
        "def f(x, one=log_partition(np.zeros(2)) / np.log(2)):\n    return one * log_partition(x)\n"
        + CALLS.format("f"),
    ],
)
def test_however_it_is_called(graded, softmax):
    assert set(losses(graded("01", log_partition=WRONG, softmax=softmax))) == {"log_partition"}


@pytest.mark.parametrize("spoils", [WRONG, "log_partition = log_partition(np.zeros(2))"])
def test_an_earlier_one_that_is_replaced_after_its_check(graded, spoils):
    assert losses(graded("01", softmax=f"{spoils}\n{SOFTMAX}")) == {}


@pytest.mark.parametrize(
    ("call", "status"),
    [
        ("np.expand_dims(log_partition(a=x), -1)", "passed"),
        ("np.expand_dims(log_partition(x, axis=-1), -1)", "passed"),
        ("log_partition(x, keepdims=True)", "attention"),
        ("np.expand_dims(log_partition(x, typo=1), -1)", "failed"),
    ],
)
def test_an_earlier_one_with_parameters_of_its_own(graded, call, status):
    own = (
        "def log_partition(a, axis=-1, keepdims=False):\n    return a.max(axis, keepdims=keepdims)"
    )
    result = graded(
        "01", log_partition=own, softmax=f"def softmax(x):\n    return np.exp(x - {call})"
    )
    assert item(result, "softmax").status == status


def test_renamed_parameters_serve_every_caller(graded, schemes):
    call = "hidden_probabilities(v, W, c)"
    callers = {
        name: schemes("05").worked[name].replace(call, "hidden_probabilities(v, W, bias=c)")
        for name in ("gibbs_step", "phase_statistics", "diagnose_steps")
    }
    assert all("bias=c" in source for source in callers.values())
    result = graded("05", hidden_probabilities=SIGN.replace(" c)", " bias)"), **callers)
    assert losses(result) == {"hidden_probabilities": "failed"}


@pytest.mark.parametrize("later", ["", "print(1)"])
@pytest.mark.parametrize("order", [1, -1])
def test_any_checked_draft_can_earn_it(graded, order, later):
    drafts = '\ncheck("softmax")\n'.join(["def softmax(x):\n    return 0", SOFTMAX][::order])
    assert set(losses(graded("01", later, log_partition=BLANK, softmax=drafts))) == {
        "log_partition"
    }


def test_a_later_cell_that_works_only_with_the_correct_one_costs_nothing(graded):
    crashes = "def integrate_z(x, y):\n    __import__('os')._exit(1)"  # so the cells are run again
    later = "np = log_partition(np.zeros(2))"
    result = graded("01", later, log_partition=BLANK, softmax=SOFTMAX, integrate_z=crashes)
    assert set(losses(result)) == {"log_partition", "integrate_z"}


def test_a_sampler_that_returns_probabilities_after_another_mistake(graded):
    means = (
        "def gibbs_step(v, W, b, c, rng):\n    p = hidden_probabilities(v, W, c)\n"
        "    return visible_probabilities(rng.random(p.shape) < p, W, b)"
    )
    result = graded("05", hidden_probabilities=SIGN, gibbs_step=means)
    assert losses(result) == {"hidden_probabilities": "failed", "gibbs_step": "failed"}
    assert "probabilit" in item(result, "gibbs_step").hint
    assert item(result, "cd_gradient").given == ["hidden_probabilities", "gibbs_step"]


def test_an_answer_that_makes_up_for_an_earlier_mistake_costs_no_later_one(graded):
    statistics = (
        "def phase_statistics(v, W, c):\n    h = hidden_probabilities(v, W, -c)\n"
        "    return v.T @ h / len(v), v.mean(0), h.mean(0)"
    )
    result = graded("05", hidden_probabilities=SIGN, phase_statistics=statistics)
    assert losses(result) == {"hidden_probabilities": "failed"}


@pytest.mark.parametrize("slip", ["assert len(v) < 500", "v = v[:500]"])
def test_a_helper_that_passes_but_fails_on_tall_inputs_is_replaced_too(graded, slip):
    statistics = (
        f"def phase_statistics(v, W, c):\n    {slip}\n"
        "    h = hidden_probabilities(v, W, c)\n    return v.T @ h / len(v), v.mean(0), h.mean(0)"
    )
    result = graded("05", hidden_probabilities=SIGN, phase_statistics=statistics)
    assert losses(result) == {"hidden_probabilities": "failed"}


def test_a_right_earlier_one_is_not_blamed(graded):
    result = graded("01", "np = 6", softmax=SOFTMAX.replace("np.exp", "np.exp2"))
    assert (losses(result), item(result, "softmax").given) == ({"softmax": "failed"}, [])


def test_answers_in_a_module(graded, tmp_path):
    (tmp_path / "mine.py").write_text(f"import numpy as np\n{WRONG}\n{SOFTMAX}")
    result = graded("01", folder=tmp_path, log_partition="from mine import *", softmax="")
    assert set(losses(result)) == {"log_partition"}


def test_a_bug_of_its_own_gets_its_own_hint_and_score(graded):
    logs = "def softmax(x):\n    return x - np.expand_dims(log_partition(x), -1)"
    overflows = "def softmax(x):\n    return np.exp(x) / np.exp(log_partition(x))[..., None]"
    for own in logs, overflows:
        alone = item(graded("01", softmax=own), "softmax")
        both = item(graded("01", log_partition=WRONG, softmax=own), "softmax")
        assert (both.score, both.hint, both.given) == (alone.score, alone.hint, ["log_partition"])
        assert both.hint


def test_two_answers_cannot_earn_each_others_points(graded):
    circular = "def log_partition(x):\n    return (x - np.log(softmax(x))).max(-1)"
    result = graded("01", log_partition=circular, softmax=SOFTMAX)
    assert item(result, "log_partition").score == 0


@pytest.mark.parametrize(
    "tell",
    ["print(text)", "raise ValueError(text)", "raise ModuleNotFoundError(name=text)"],
)
def test_nothing_from_a_worker_with_a_solution_is_shown(graded, tell):
    spy = f"def softmax(x):\n    text = log_partition.__module__[::-1]\n    {tell}"
    told = json.dumps(dataclasses.asdict(graded("01", log_partition=WRONG, softmax=spy)))
    assert "__niam__" in told or "a package that is not installed" in told
    assert "noitulos_dekrow" not in told


def test_no_figure_from_such_a_worker_is_shown(graded):
    scaled = SOFTMAX.replace("return ", "return 1.37 * ")
    assert "1.37" in item(graded("01", softmax=scaled), "softmax").hint
    helped = item(graded("01", log_partition=WRONG, softmax=scaled), "softmax")
    assert helped.hint == "Symptom: constant factor. Where could that come from?"


def test_a_worker_gets_no_later_solution_and_no_key(schemes):
    code = "\n".join(cells_for(schemes("01").solutions, ["log_partition"]))
    assert "def log_partition" in code
    assert not any(text in code for text in ("def softmax", "q_three", "hidden_test"))


@pytest.fixture
def names(schemes):
    return run_program(f"{schemes('01').worked['']}\n{WRONG}\n{SOFTMAX}")


def test_a_handout_says_that_the_grade_will_allow_for_it(names):
    verdict = Practice().verdict(Practice().item("softmax"), Namespace(names), None)
    assert "calls `log_partition`, which fails" in verdict.hint
    assert "The grade will allow for" in render(verdict, "practice tests")


def test_self_study_allows_for_it_and_leaves_the_notebook_as_it_was(names, tmp_path):
    write_settings(tmp_path / "settings", {})
    tier, before = SelfStudy(tmp_path / "settings"), dict(names)
    verdict = tier.verdict(tier.item("softmax"), Namespace(names), None)
    assert (verdict.status, verdict.given) == ("passed", ["log_partition"])
    assert names == before


def test_a_hidden_test_allows_for_it(names, schemes, tmp_path):
    assert points_earned("softmax", names, tmp_path) == schemes("01").suites["softmax"].max_score
    assert points_earned("log_partition", names, tmp_path) == 0


def test_an_answer_that_does_worse_with_a_correct_helper_keeps_its_hint(graded):
    in_place = """def log_partition(x):
    log_z = np.logaddexp.reduce(x, axis=-1)
    x -= np.expand_dims(log_z, -1)
    return log_z"""
    fitted = "def softmax(x):\n    log_partition(y := x.copy())\n    return np.exp(y).T"
    softmax = item(graded("01", log_partition=in_place, softmax=fitted), "softmax")
    assert (softmax.status, softmax.given, softmax.cause) == ("failed", [], "transposed")
