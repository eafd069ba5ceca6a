"""What the student saw is what counts."""

import json
import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from partition_grader.grading.marked_copy import marked_copy
from partition_grader.grading.submission import grade_folder, grade_notebook
from partition_grader.grading.written import is_written, written_item
from partition_grader.notebooks.library_calls import library_call
from tests.grading.schemes import item, losses, solved

NORMALIZE = "def helper(s):\n    return s.sum()\n\ndef normalize(s):\n    return s / helper(s)"
INTEGRATE = (
    "def helper(y):\n    return (y[1:] + y[:-1]) / 2\n\n"
    "def integrate_z(x, y):\n    return np.diff(x) @ helper(y)"
)
SOFTMAX = (
    "axis = -1\ndef softmax(x):\n    e = np.exp(x - x.max(axis, keepdims=True))\n"
    "    return e / e.sum(axis, keepdims=True)"
)
STUB = "def softmax(x):\n    raise NotImplementedError()"
OWN = {"normalize": NORMALIZE, "integrate_z": INTEGRATE, "softmax": SOFTMAX}
UNCHECKED = {f"test_{name}": "" for name in ("log_partition", *OWN)}


def test_two_helpers_of_one_name(graded):
    result = graded("01", **OWN)
    assert losses(result) == {}
    assert item(result, "normalize").code == NORMALIZE
    assert item(result, "integrate_z").code == INTEGRATE


@pytest.mark.parametrize(
    "later",
    [
        "import matplotlib.pyplot as plt\nfig, axis = plt.subplots()",
        "n, p = 2, 3\nnp = n * p",
        "softmax = softmax(np.zeros(2))",
        "from scipy.special import softmax",
        "from scipy.special import *",
        "del softmax, normalize",
        "np.exp = np.log",
        "softmax.__code__ = (lambda x: 0).__code__",
        "import os\nos._exit(1)",
        "while True:\n    pass",
        STUB,
    ],
)
def test_a_later_cell_costs_nothing_and_is_not_the_answer(graded, schemes, later):
    result = graded("01", later, **OWN)
    assert losses(result) == {}
    code = item(result, "softmax").code
    assert code == SOFTMAX.replace("\ndef", "\n\ndef")
    assert library_call("softmax", code) == ""
    marked = json.loads(marked_copy(solved(schemes("01"), later, **OWN), schemes("01"), result))
    assert [c["source"] for c in marked["cells"] if c["id"] == "softmax"] == [SOFTMAX]


@pytest.mark.parametrize(
    "later", ["np = 6", "softmax = softmax(np.zeros(2))", "from scipy.special import softmax"]
)
def test_with_no_check_an_answer_is_judged_after_its_cell(graded, later):
    assert losses(graded("01", later, **OWN, **UNCHECKED)) == {}


@pytest.mark.parametrize("check", ["", 'seen = check("softmax")', '%time check(name="softmax")'])
def test_a_later_definition_costs_nothing_however_the_check_is_written(graded, check):
    assert losses(graded("01", "def softmax(x):\n    return x", test_softmax=check)) == {}


def test_a_passing_check_among_many(graded):
    later = [SOFTMAX, 'check("softmax")', "np = 6", *['check("softmax")'] * 4]
    assert losses(graded("01", *later, softmax="def softmax(x):\n    return x")) == {}


def test_a_helper_below_its_use_is_not_lost_to_a_later_cell(graded):
    helper, normalize = NORMALIZE.split("\n\n")
    assert losses(graded("01", helper, "helper = 3", normalize=normalize)) == {}


def test_an_answer_that_is_mended_further_down_counts(graded):
    result = graded("01", SOFTMAX, softmax="def softmax(x):\n    return x")
    assert losses(result) == {}
    assert "np.exp" in item(result, "softmax").code


def test_a_draft_that_is_replaced_before_the_check_does_not_count(graded):
    result = graded("01", softmax=f"{SOFTMAX}\ndef softmax(x):\n    return x")
    assert losses(result) == {"softmax": "failed"}
    assert item(result, "softmax").code == "def softmax(x):\n    return x"


def test_a_later_cell_does_not_change_the_hint(graded):
    wrong = SOFTMAX.replace("np.exp(x - x.max(axis, keepdims=True))", "np.exp(x)")
    alone, spoilt = (item(graded("01", *x, softmax=wrong), "softmax") for x in ([], ["np = 6"]))
    assert "overflows" in alone.hint
    assert (spoilt.score, spoilt.feedback) == (alone.score, alone.feedback)


@pytest.mark.parametrize("later", ["", "print(1)", "np = 6", "def softmax(x:"])
def test_of_equal_failures_the_last_check_is_shown(graded, later):
    last = "def softmax(x):\n    return np.exp(x)"
    drafts = f'def softmax(x):\n    return x\ncheck("softmax")\n{last}'
    shown, alone = (item(graded("01", later, softmax=x), "softmax") for x in (drafts, last))
    assert (shown.code, shown.feedback) == (last, alone.feedback)


def test_a_builtin_that_is_rebound_later_is_no_helper(graded):
    wrong = "def normalize(s):\n    return s / len(s)"
    alone, spoilt = (graded("01", *x, normalize=wrong) for x in ([], ["len = 6"]))
    assert item(spoilt, "normalize").feedback == item(alone, "normalize").feedback


def test_a_quiz_answer_gets_one_try_its_last(graded):
    assert losses(graded("01", "q_three_z = 21")) == {"q_three_z": "failed"}
    assert losses(graded("01", "q_three_z = 20", q_three_z="q_three_z = 21")) == {}


@pytest.mark.parametrize("magic", ["%%demo", "%%demo softmax", "# timed\n%%timeit -n 1"])
def test_an_answer_in_a_cell_that_is_not_run_counts(graded, magic):
    assert losses(graded("01", softmax=f"{magic}\n{SOFTMAX}")) == {}
    assert losses(graded("01", f"{magic}\n{SOFTMAX}", softmax=STUB)) == {}
    assert losses(graded("01", f"{magic}\ndef softmax(x):\n    return x\nnp.exp = 0")) == {}


def test_a_script_from_colab(schemes, launcher, tmp_path):
    scheme = schemes("01")
    notebook = solved(scheme, "np = 6", **OWN | {"softmax": f"%%time\n{SOFTMAX}"})
    said = "# Commented out IPython magic to ensure Python compatibility.\n"
    cells = [c["source"] for c in notebook["cells"] if c["cell_type"] == "code"]
    cells = [said + re.sub("(?m)^", "# ", c) if c.startswith("%%") else c for c in cells]
    (tmp_path / "lesson.py").write_text("\n\n".join(cells), encoding="utf-8")
    result, _ = grade_folder(tmp_path, scheme, launcher)
    assert {item.status for item in result.items if item.kind == "exercise"} == {"passed"}


def test_a_digest_follows_its_own_answer_and_nothing_else(graded, tmp_path):
    def changed(one, other):
        return {a.name for a, b in zip(one.items, other.items, strict=True) if a.digest != b.digest}

    first = graded("01", **OWN)
    assert changed(first, graded("01", "print(1)", "softmax = 3", **OWN)) == set()
    edits = {"normalize": NORMALIZE.replace("s.sum()", "sum(s)"), "q_three_z": "q_three_z = 20.01"}
    assert changed(first, graded("01", **OWN | edits)) == set(edits)

    results = []
    for text in NORMALIZE, edits["normalize"]:
        (tmp_path / "mine.py").write_text(text)
        results.append(graded("01", folder=tmp_path, normalize="from mine import *"))
    assert changed(*results) == {"normalize"}


def test_a_digest_follows_a_pasted_picture(schemes):
    scheme = schemes("02")
    task = next(task for task in scheme.tasks if is_written(task))
    notebook, digests = solved(scheme, **{task.name: "![](attachment:my%20scan.png)"}), set()
    cell = next(cell for cell in notebook["cells"] if cell["id"] == task.name)
    for data in "AAAA", "BBBB", "AAAA":
        cell["attachments"] = {"my scan.png": {"image/png": data}}
        digests.add(written_item(notebook, scheme, task).digest)
    assert len(digests) == 2


def test_correct_work_takes_one_worker(graded, workers):
    assert losses(graded("01", "print(softmax(np.zeros(3)))")) == {}
    assert len(workers) == 1


def test_trying_things_out_does_not_have_a_wrong_answer_judged_twice(graded, workers):
    result = graded("01", "x = np.ones(3)\nprint(softmax(x))", softmax="def softmax(x): return x")
    assert losses(result) == {"softmax": "failed"}
    assert len(workers) == 2  # the second finds the example


@pytest.mark.parametrize(
    "later",
    [
        "np.exp = np.log",
        "np.asarray = None",
        "np.linalg.norm = None",
        "import builtins\nbuiltins.len = None",
        "import sys\nsys.setrecursionlimit(25)",
        "import sys\nsys.settrace(lambda f, *_: 1 / 0 if f.f_code.co_name == 'shifted' else None)",
        "def spoil():\n    global shifted\n    shifted = np.zeros_like\nx = spoil()",
        "shifted.__defaults__ = (0,)",
        "softmax.__code__ = (lambda x: 0).__code__",
        "kept = []\nwhile True:\n    kept.append(np.empty(10**6))",
    ],
)
def test_a_later_cell_that_reaches_under_a_plain_answer_costs_nothing(graded, later):
    plain = """def shifted(x, axis=-1):
    return x - x.max(axis, keepdims=True)
def softmax(x):
    e = np.exp(shifted(x))
    return e / np.linalg.norm(e, 1, -1, keepdims=True)"""
    assert item(graded("01", later, softmax=plain), "softmax").status == "passed"


def test_a_later_change_of_folder_costs_nothing(graded):
    own = "np.save('last.npy', -1)\n" + SOFTMAX.replace("(axis", "(int(np.load('last.npy'))")
    later = "import os\nos.mkdir('plots')\nos.chdir('plots')"
    assert losses(graded("01", later, softmax=own)) == {}


def test_a_setting_that_only_a_class_reads_is_judged_as_it_was_at_the_check(graded):
    own = SOFTMAX.replace("    e =", "    class Along:\n        last = axis\n    e =")
    assert losses(graded("01", "axis = 0", softmax=own.replace("(axis", "(Along.last"))) == {}


NAMES = st.sampled_from([*OWN, "log_partition", "helper", "axis", "np", "float", "len"])
VALUES = st.sampled_from(["0", "None", "[]", "print", "lambda *a, **k: 0.5", "1 / 0", "np.zeros"])
LATER = st.one_of(
    st.builds("{} = {}".format, NAMES, VALUES),
    st.builds("def {}(*args):\n    return {}".format, NAMES, VALUES),
    st.builds("for {} in range(3):\n    pass".format, NAMES),
    st.builds("from math import exp as {}".format, NAMES),
    st.builds("del {}".format, NAMES),
    st.builds("def {}(x:".format, NAMES),
    st.builds('check("{}")'.format, NAMES),
    st.builds("np.{} = {}".format, st.sampled_from(["exp", "sum", "ndarray", "asarray"]), VALUES),
    st.builds("import builtins\nbuiltins.{} = {}".format, st.sampled_from(["len", "zip"]), VALUES),
    st.sampled_from(["globals().clear()", "import os\nos.abort()", "%reset -f", "axis += 1"]),
)


@pytest.mark.parametrize("examples", [8, pytest.param(120, marks=pytest.mark.slow)])
def test_no_later_cells_lower_a_score(schemes, launcher, examples):
    scheme = schemes("01")

    @seed(examples)
    @settings(max_examples=examples, deadline=None, database=None)
    @given(st.lists(LATER, min_size=1, max_size=6))
    def holds(later):
        result = grade_notebook(solved(scheme, *later, **OWN), scheme, launcher)
        assert {item.status for item in result.items if item.kind == "exercise"} == {"passed"}
        assert set(losses(result).values()) <= {"attention"}

    holds()
