import time
from textwrap import dedent

import numpy as np
import psutil
import pytest

from partition_grader.worker import Limits, confinement_problem
from partition_lab.engine.calls import Call

TIGHT = Limits(
    call_seconds=0.3,
    statement_seconds=0.3,
    memory_bytes=600 * 2**20,
    file_bytes=2**20,
    scratch_bytes=4 * 2**20,
)
GOOD = "def f(x):\n    return 2 * x"
STUB = 'def f(x):\n    """Double it."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'

needs_confinement = pytest.mark.skipif(
    confinement_problem() is not None, reason="this machine cannot confine a worker"
)


def function(body, name="g"):
    return f"def {name}(x):\n" + "".join(f"    {line}\n" for line in dedent(body).split("\n"))


def call(session, name="f", x=(1.0, 2.0)):
    return session.call(Call(name, [np.array(x)], "y", seed=0))


def assert_doubles(session, name="f"):
    outcome = call(session, name)
    assert outcome.fault is None
    assert outcome.parts["y"].tolist() == [2, 4]


def all_end(pids, seconds=10):
    deadline = time.monotonic() + seconds
    while any(map(is_alive, pids)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not any(map(is_alive, pids))


def is_alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
