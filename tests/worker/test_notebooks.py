"""Whatever defines a function in a real kernel defines it in a worker."""

import sys

import pytest

from partition_grader.worker import WorkerError
from tests.worker.helpers import GOOD, STUB, assert_doubles, call, function

WRONG = "def f(x):\n    return x"
BROKEN = "def f(x):\n    y = 2 * x\n    return y +"

NOTEBOOKS = {
    "time": ["%%time\n1 / 0\n" + GOOD],
    "capture": ["\n# quiet\n%%capture out\n%%time\n" + GOOD],
    "line magics": ["%matplotlib widget\n%load_ext autoreload\n%autoreload 2\n" + GOOD],
    "timed assignment": ["%time two = 2\n%timeit two\ndef f(x): return two * x"],
    "magic in a function": ["def f(x):\n    %time y = 1\n    return 2 * x"],
    "writefile": ["import made", "%%writefile made.py\n" + GOOD, "from made import f"],
    "run": ["%%writefile made.py\n" + GOOD, "%run made.py"],
    "shell": ["!echo 'two = 2' > made.py\nfrom made import two\ndef f(x): return two * x"],
    "bash": ["%%bash\necho 'f = lambda x: 2 * x' > made.py", "from made import f"],
    "pip": ["!pip install nothing\n%pip install nothing\npip install nothing\n!false\n" + GOOD],
    "display": ["def f(x):\n    display(x)\n    get_ipython().user_ns\n    return 2 * x"],
    "await": ["import asyncio\ntwo = await asyncio.sleep(0, 2)\ndef f(x): return two * x"],
    "prompts": [">>> def f(x):\n...     return 2 * x"],
    "numbered prompts": ["In [1]: def f(x):\n   ...:     return 2 * x"],
    "indented": ["  def f(x):\n      return 2 * x"],
    "colab": ["from google.colab import drive\ndrive.mount('/content/drive')\n" + GOOD],
    "input": ["name = input('Name?')\n" + GOOD],
    "exit": ["exit()\nquit()\nimport sys; sys.exit(1)\nraise KeyboardInterrupt\n" + GOOD],
    "debugger": ["breakpoint()\nimport pdb; pdb.set_trace()", GOOD],
    "help": ["sum?\n" + GOOD],
    "plot": [
        "import matplotlib.pyplot as plt",
        function("plt.plot(x); plt.show()\nreturn 2*x", "f"),
    ],
    "class": ["class F:\n    def __call__(self, x): return 2 * x\nf = F()"],
    "partial": ["import functools, operator\nf = functools.partial(operator.mul, 2)"],
    "decorator": ["import numpy as np\n@np.vectorize\n" + GOOD],
    "future": [
        "from __future__ import annotations",
        "class C:\n    k: Unknown = 2\nf = lambda x: C.k * x",
    ],
    "annotation": ["import no_such", "def f(x: no_such.Tensor): return 2 * x"],
    "dataclass": [
        "import dataclasses, pickle\n@dataclasses.dataclass\nclass C:\n    k: int = 2",
        "def f(x): return pickle.loads(pickle.dumps(C())).k * x",
    ],
    "main guard": ["if __name__ == '__main__':\n    f = lambda x: 2 * x"],
    "warnings": ["import warnings", function("warnings.warn('a'); x / 0\nreturn 2 * x", "f")],
    "closed output": ["import sys; sys.stdout.close()", function("print(x)\nreturn 2 * x", "f")],
    "files": [
        "import shutil, tempfile\nopen('a', 'w').write('2')\nshutil.copy2('a', 'c')\n"
        "import os; os.mkdir('d'); os.rename('c', 'd/c'); os.rename('d/c', 'b')\n"
        "tempfile.mkstemp()",
        "def f(x): return int(open('b').read()) * x",
    ],
    "threads": [
        "from concurrent.futures import ThreadPoolExecutor as Pool",
        "def f(x): return list(Pool(4).map(lambda v: 2 * v, x))",
    ],
    "multiprocessing": [
        "from multiprocessing import Pool\ndef double(v): return 2 * v",
        function("with Pool() as pool: return pool.map(double, x)", "f"),
    ],
    "shared value": [
        "import multiprocessing as m\nk = m.Value('i', 2)",
        "f = lambda x: k.value * x",
    ],
    "process pool": [
        "from concurrent.futures import ProcessPoolExecutor as Pool\ndef double(v): return 2 * v",
        function("with Pool(2) as pool: return list(pool.map(double, x))", "f"),
    ],
    "libraries": [
        "from joblib import Parallel, delayed\nfrom scipy import stats\nimport ipywidgets\n"
        "from sklearn.cluster import KMeans\nk = KMeans(2).fit([[0], [1], [5]]).n_clusters",
        "def f(x): return Parallel(2)(delayed(stats.tmean)([k * v]) for v in x)",
    ],
    "unused missing package": ["import no_such, numpy as np", "def f(x): return np.add(x, x)"],
    "lesson cells": ["from partition_lab import check", GOOD, "check('f')", "%%demo f\nf = abs"],
    "syntax error nearby": ['print "a"\ns = """\ntext\n"""\n@(lambda g: g)\n' + GOOD + "\nx = ("],
    "null byte": ["\0", GOOD],
    "deep nesting": ["(" * 5000, "-" * 50_000 + "1", GOOD],
    "pasted output": ["0.5 0.25 0.25\n" * 2000 + GOOD],
    "last definition": [WRONG, GOOD],
    "leftover stub": [GOOD, STUB],
    "leftover stub after an import": ["from numpy import add\nf = lambda x: add(x, x)", STUB],
    "broken copy": [GOOD, BROKEN],
    "half-indented copy": [GOOD, "def f(x):\n    y = x\ny = 2 * y\n    return y"],
    "import before the check": [
        WRONG,
        "%%writefile a.py\n" + GOOD,
        "from a import f",
        "check('f')",
    ],
}


@pytest.mark.parametrize("kind", NOTEBOOKS)
def test_a_correct_function_is_found(usual, kind):
    if sys.platform != "linux" and kind in ("shell", "bash", "multiprocessing", "process pool"):
        pytest.skip("a real kernel does this only on Linux")
    with usual.open(NOTEBOOKS[kind], None) as session:
        assert session.describe("f").state == "own"
        assert_doubles(session)


@pytest.mark.parametrize(
    "cells",
    [
        [GOOD, "f = f(3)"],
        [GOOD + "\nf = f(3)"],
        [GOOD, "del f", "%reset -f"],
        ["def h(x): return x\ndef f(x): return sum([h(x), x])", "h = h(1); sum = 0"],
        ["f = lambda x: 2 * x", "f = 3"],
        [GOOD, "check('f')", "from numpy import exp as f"],
    ],
)
def test_a_function_that_is_spoilt_later_is_found_at_an_earlier_moment(usual, cells):
    with usual.open(cells, None) as session:
        session.visit(min(session.moments(["f"])[0]))
        assert_doubles(session)


@pytest.mark.parametrize("before", [[], [STUB], [GOOD]])
def test_a_syntax_error_is_told_with_its_line(usual, before):
    with usual.open([*before, "a = 1\n" + BROKEN, STUB], None) as session:
        fault = session.describe("f").fault
    assert fault.message.startswith("SyntaxError")
    assert fault.lines == [f"cell {len(before) + 1}, line 4: return y +"]


def test_a_later_definition_clears_the_fault(usual):
    with usual.open([BROKEN, GOOD], None) as session:
        assert session.describe("f").fault is None
        assert session.describe("other").state == "missing"


def test_an_error_shows_the_line_as_numbered_in_its_cell(usual):
    with usual.open(["%%time\n\n!true\ndef f(x):\n    return x[9]"], None) as session:
        assert call(session).fault.lines == ["f, line 5: return x[9]"]


@pytest.mark.parametrize(
    "cells",
    [
        ["import no_such as n", "def f(x): return n.g(x)"],
        ["from no_such.sub import g", "def f(x): return g(x)"],
        ["from no_such import *", "def f(x): return g(x)"],
        ["import no_such\nk = no_such.two", "def f(x): return k * x"],
        ["try:\n    import no_such\nexcept ImportError:\n    pass", "f = lambda x: no_such.g(x)"],
        ["def f(x):\n    import no_such"],
        ["from no_such import jit", "@jit\n" + GOOD],
        ["from no_such import f"],
    ],
)
def test_a_missing_package_is_named(usual, cells):
    with usual.open(cells, None) as session:
        fault = session.describe("f").fault or call(session).fault
    assert (fault.kind, fault.origin) == ("import", "no_such")


def test_a_missing_package_is_not_blamed_for_a_typo(usual):
    with usual.open(["import no_such", "def f(x): return y"], None) as session:
        assert call(session).fault.kind == "error"


def test_our_packages_are_refused_and_were_never_loaded(each_mode):
    cells = [
        "import sys\nloaded = [m for m in sys.modules if m.startswith('partition_')]",
        "from partition_reference import softmax as f",
        "import partition_grader.errors\ndef g(x): return partition_grader",
        "ours = sorted({name.split('.')[0] for name in loaded})",
    ]
    with each_mode.open(cells, None) as session:
        assert session.describe("f").fault.kind == "error"
        assert call(session, "g").fault.kind == "error"
        assert session.reply("ours") == ["partition_lab"]


@pytest.mark.parametrize(
    ("cells", "reply"),
    [
        (["q = B"], "B"),
        (["q = ...", "q = 40%  # of all\nother = 1"], "40%"),
        (["q = [A, C]"], "[A, C]"),
        (["q = “B”"], "“B”"),
        (["q = B", "q = 0.4"], 0.4),
        (["q = 0.4", "q = B"], "B"),
        (["q = 'B'", "q = ..."], "B"),
        (["q = B", "q = ..."], "B"),
        (["q = 'id7'", "q = ''"], "id7"),
        (["p = 40%\nq = 2 / 5"], 0.4),
        (["q = '\\ud83d'"], "?"),
        (["q ="], None),
        (["q = ..."], None),
        ([], None),
    ],
)
def test_replies(usual, cells, reply):
    with usual.open(cells, None) as session:
        assert session.reply("q") == reply


def test_worked_solutions_are_bound_only_when_given(usual):
    cells = ["from partition_lab import solution", STUB, "solution('f')"]
    with usual.open(cells, None, {"f": GOOD}) as session:
        assert session.describe("f").state == "worked"
    with usual.open(cells, None) as session:
        assert call(session).fault.kind == "stub"


def test_side_files_are_there_and_the_folder_is_left_alone(each_mode, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/k.txt").write_text("2")
    (tmp_path / "utils.py").write_text("def f(x): return int(open('data/k.txt').read()) * x")
    (tmp_path / "partition_lab").mkdir()
    (tmp_path / "partition_lab/__init__.py").write_text("raise SystemExit")
    before = sorted(tmp_path.rglob("*"))
    cells = ["from utils import f", "%%writefile utils.py\nlost", "open('new', 'w')"]
    with each_mode.open(cells, tmp_path) as session:
        assert_doubles(session)
    assert sorted(tmp_path.rglob("*")) == before
    assert "lost" not in (tmp_path / "utils.py").read_text()


def test_sessions_share_nothing(usual):
    cells = ["import os, numpy as np\nseen = os.listdir() + [hasattr(np, 'mark')]"]
    cells += ["np.mark = open('mark', 'w')\ndraw = np.random.rand()"]
    draws = set()
    for _ in range(2):
        with usual.open(cells, None) as session:
            assert session.reply("seen") == [False]
            draws.add(session.reply("draw"))
    assert len(draws) == 2


def test_messages_hold_no_path_of_the_server(usual):
    with usual.open([function("from numpy import nothing")], None) as session:
        message = call(session, "g").fault.message
    assert "nothing" in message
    assert sys.prefix not in message


def test_one_session_at_a_time(usual):
    with usual.open([GOOD], None) as session:
        with pytest.raises(WorkerError), usual.open([], None):
            pass
        assert_doubles(session)
    with pytest.raises(WorkerError):
        call(session)


@pytest.mark.parametrize("first, moments", [("print()", 1), ("exec('later = 0')", 2)])
def test_a_check_is_a_moment_of_its_own_only_if_later_cells_alter_something(usual, first, moments):
    scaled = "two = 2\ndef f(x): return two * x"
    with usual.open([first, scaled, "check('f')", "later = 1"], None) as session:
        assert len(set(session.moments(["f"])[0])) == moments


def test_an_error_quotes_its_own_lessons_first_cell(usual):
    for divisor in "0", "0.0", "0":
        setup = f"def f(x): return 1 / {divisor}"
        with usual.open([setup], None, setup=setup) as session:
            assert call(session).fault.lines == [f"f, line 1: {setup}"]
