"""A zero that the student may not have earned is read properly, or held with its cause."""

import logging

import pytest

from partition_grader.grading.submission import grade_notebook
from partition_grader.worker import Launcher, Limits
from partition_lab.engine import feedback, judge
from tests.grading.schemes import item, losses, solved

STABLE = (
    "def softmax(x):\n    x = x.astype(np.float32)\n    e = np.exp(x - x.max({0}, keepdims=True))\n"
    "    return e / e.sum({0}, keepdims=True)"
)
UNCHUNKED = (
    "import tracemalloc\nfrom tracemalloc import reset_peak\n"
    "def vocabulary_log_z(contexts, embeddings, biases, chunk):\n    {}\n"
    "    log_z = np.logaddexp.reduce(contexts @ embeddings.T + biases, axis=1)\n"
    "    {}\n    return log_z"
)


@pytest.mark.parametrize(
    "source",
    [
        "import no_such as pd\nq_three_z = pd.Series([20]).sum()",
        "from no_such import Rational\ntotal = Rational(20)\nq_three_z = total",
    ],
)
def test_a_quiz_answer_that_needs_a_missing_package_is_held(graded, source):
    result = graded("01", q_three_z=source)
    assert (result.held, result.missing) == (["test_q_three_z"], ["no_such"])
    assert losses(result) == {"q_three_z": "attention"}


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("return np.product(p)", "attention"),
        ("return np.float_(0)", "attention"),
        ("from scipy.integrate import cumtrapz", "attention"),
        ("return np.expp(p)", "failed"),
        ("from scipy.integrate import trapezium", "failed"),
    ],
)
def test_what_an_older_library_has_is_held_and_a_typo_is_not(graded, line, status):
    result = graded("01", integrate_z=f"def integrate_z(x, p):\n    {line}")
    assert losses(result) == {"integrate_z": status} and not result.missing
    assert ("of an older version" in "".join(result.attention)) == (status == "attention")


def test_so_is_a_quiz_answer_that_uses_it(graded):
    assert losses(graded("01", q_three_z="q_three_z = np.product([4, 5])")) == {
        "q_three_z": "attention"
    }


@pytest.mark.parametrize("reply", ["C) or maybe A", "A: actually C", "C) no, A)"])
def test_second_thoughts_about_a_choice_are_held(graded, reply):
    assert losses(graded("01", q_safe_shift=f"q_safe_shift = {reply!r}")) == {
        "q_safe_shift": "attention"
    }


def test_slow_work_is_held_with_its_cause_and_costs_no_other_answer(schemes):
    scheme = schemes("01")
    slow = {
        "normalize": "import time\ndef normalize(s):\n    time.sleep(0.2)\n    return s / s.sum()",
        "q_three_z": "import time\ntotal = time.sleep(9) or 20\nq_three_z = total",
    }
    with Launcher(False, limits=Limits(statement_seconds=0.5, session_seconds=1.2)) as launcher:
        result = grade_notebook(solved(scheme, **slow), scheme, launcher)
    assert losses(result) == {"normalize": "attention", "q_three_z": "attention"}
    assert "q_three_z could not be computed. Stopped after 0.5 seconds" in result.attention[0]
    assert "used up its 1.2 seconds" in result.attention[1]
    assert "loop" not in item(result, "normalize").feedback


def test_answers_with_words_round_them_are_read(graded, schemes):
    keys = {task.name: task.graded for task in schemes("01").tasks if task.kind == "question"}
    choices = {name: key for name, key in keys.items() if key.options}
    copied = {
        name: "\n".join(
            f"{x}) {o.text}" for x, o in zip(key.form.letters, key.options, strict=True) if o.right
        )
        for name, key in choices.items()
    }
    sources = {name: f"{name} = {text!r}" for name, text in copied.items()}
    result = graded("01", q_three_z='q_three_z = "Z = 20"', **sources)
    assert choices and losses(result) == {}
    assert item(result, "q_three_z").reply == "20"


@pytest.mark.parametrize(
    ("reply", "status"), [("20 in all", "attention"), ("no idea", "failed"), ("1,234", "failed")]
)
def test_an_unreadable_answer_is_held_if_it_may_be_right(graded, reply, status):
    assert losses(graded("01", q_three_z=f"q_three_z = {reply!r}")) == {"q_three_z": status}


def test_numbers_of_ones_own_with_no_id_are_held(graded):
    result = graded("01", student_id='STUDENT_ID = ""')
    assert "test_q_own_scores" in result.held
    assert set(losses(result).values()) == {"attention"}


def test_a_long_id_keeps_its_last_digit(graded):
    assert graded("01", student_id="STUDENT_ID = 12345678901234567").typed_id == "12345678901234567"


def test_a_hint_or_an_example_that_raises_costs_no_score(graded, monkeypatch, caplog):
    overflows = "def softmax(x):\n    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)"
    whole = item(graded("01", softmax=overflows), "softmax")
    monkeypatch.setattr(judge, "diagnose", lambda *_: 0.0**-1)
    monkeypatch.setattr(feedback, "_example", lambda *_: 0.0**-1)
    caplog.set_level(logging.WARNING, "partition_lab")
    bare = item(graded("01", softmax=overflows), "softmax")
    assert whole.hint and whole.example and whole.score > 0
    assert (bare.score, bare.hint, bare.example) == (whole.score, None, "")


def test_an_answer_that_is_wrong_only_with_nothing_clamped(graded, schemes):
    right = schemes("04").worked["clamped_means"].replace("def clamped_means", "def right")
    wrong = "def clamped_means(v, *rest):\n    parts = right(v, *rest)\n"
    wrong += "    return parts if v.size else [2 * part for part in parts]"
    result = graded("04", clamped_means=f"{right}\n{wrong}")
    assert losses(result) == {"clamped_means": "failed"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("pass", "tracemalloc.reset_peak()"),
        ("pass", "reset_peak()"),
        ("tracemalloc.stop()", "tracemalloc.start()"),
        ("tracemalloc.get_traced_memory = lambda: (0, 0)", "tracemalloc.clear_traces()"),
    ],
)
def test_an_answer_cannot_reset_the_measure_of_its_memory(graded, before, after):
    result = graded("02", vocabulary_log_z=UNCHUNKED.format(before, after))
    aspects = item(result, "vocabulary_log_z").aspects
    assert [name for name, right in aspects.items() if not right] == ["memory budget"]


def test_an_answer_cannot_hide_that_it_changed_an_argument(graded):
    hides = "np.array_equal = lambda *a, **k: True\n"
    result = graded("01", normalize=hides + "def normalize(s):\n    s /= s.sum()\n    return s")
    assert not item(result, "normalize").aspects["leaves its arguments alone"]


def test_float32_loses_only_for_precision(graded):
    right = item(graded("01", softmax=STABLE.format(-1)), "softmax")
    assert [name for name, passed in right.aspects.items() if not passed] == ["precision"]
    assert (right.score, right.cause) == (right.max_score * 7 / 8, "float32")
    assert 0 < item(graded("01", softmax=STABLE.format(0)), "softmax").score < right.score


@pytest.mark.parametrize(
    "loop",
    [
        "while True:\n        np.exp(s)",
        "i = 0\n    while i < len(s) and i < s.shape[0]:\n        total = s[i]",
    ],
)
def test_a_loop_that_cannot_end_is_not_waited_for(graded, loop):
    result = graded("01", normalize=f"def normalize(s):\n    {loop}")
    assert losses(result) == {"normalize": "failed"}
    assert item(result, "normalize").cause == "too slow"
