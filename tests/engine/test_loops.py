"""Only a loop that provably cannot end is stopped early."""

import linecache
import signal

import numpy as np
import pytest

from partition_lab.engine import namespace
from partition_lab.engine.calls import Call

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGPROF"), reason="there is no CPU timer")


def stopped_by(body, monkeypatch):
    monkeypatch.setattr(namespace, "LOOP_SECONDS", 0.01)
    source = "def g():\n    pass\ndef f(x):\n    " + body.replace("\n", "\n    ")
    monkeypatch.setitem(linecache.cache, "<loop>", (0, None, source.splitlines(True), "<loop>"))
    names = {"__name__": "__main__", "np": np}
    exec(compile(source, "<loop>", "exec"), names)
    return namespace.Namespace(names, 0.1).call(Call("f", [np.ones(2)], "y", 0)).fault.message


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while 1:\n    g()",
        "i = 0\nwhile i < len(x):\n    x[i] += 1",
        "n = 3\nfor _ in range(2):\n    while not n == x.shape[0]:\n        np.exp(x)",
    ],
)
def test_endless(body, monkeypatch):
    assert "no way to end" in stopped_by(body, monkeypatch)


@pytest.mark.parametrize(
    "body",
    [
        "i = 0\nwhile i < 10**12:\n    i += 1",
        "while x[0] > 0:\n    x[0] += 1",
        "while True:\n    if x[0] < 0: break",
        "while True:\n    if x[0] < 0: return x",
        "import time\nend = time.time() + 9\nwhile time.time() < end: pass",
        "todo = [1]\nwhile len(todo):\n    todo.append(todo.pop())",
        "try:\n    while True: g()\nexcept StopIteration:\n    pass",
        "n = 1\ndef step():\n    nonlocal n\n    n += 1\nwhile n > 0: step()",
        "for _ in range(10**12): pass",
    ],
)
def test_one_that_might_end_gets_all_its_time(body, monkeypatch):
    assert "after 0.1 seconds" in stopped_by(body, monkeypatch)
