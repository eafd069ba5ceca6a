"""A hang, a crash or greed costs only the call or the statement in which it happens."""

import os
import signal
import sys
import threading
from dataclasses import replace

import numpy as np
import psutil
import pytest

from partition_grader.worker import Launcher, WorkerError, replies
from partition_lab.engine.calls import Call, Fault, Outcome, Rows
from partition_lab.engine.trials import outcomes_of
from tests.worker.helpers import GOOD, TIGHT, assert_doubles, call, function

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")

IMPORTS = "import ctypes, mmap, os, threading, time, numpy as np\nkept = []"
STUBBORN = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
HAZARDS = {
    "loop": ("while True: pass", "time"),
    "stubborn loop": (
        "import signal; signal.signal(signal.SIGPROF, signal.SIG_IGN)\n" + STUBBORN,
        "time",
    ),
    "sleep": ("time.sleep(999)", "time"),
    "printing": ("while True: print('x' * 999)", "time"),
    "exit": ("os._exit(0)", "crash"),
    "segfault": ("ctypes.string_at(0)", "crash"),
    "allocation": ("np.ones(10**10)", "memory"),
    "leak": ("while True: kept.append(np.empty(10**6))", "memory"),
    "closed pipe": ("os.closerange(3, 256); time.sleep(999)", "crash"),
    # Bounded, so that a failure of the guard does not take the machine with it.
    "fork bomb": ("[os.fork() for _ in range(6)]; time.sleep(999)", "crash"),
    "shell bomb": ("os.system('(sleep .03; for i in $(seq 60); do sleep 9 & done) &')", "crash"),
    "disk": ("[open(str(i), 'wb').write(bytes(10**6)) for i in range(9)]; time.sleep(9)", "crash"),
}


@linux
@pytest.mark.parametrize("hazard", [h for h in HAZARDS if h != "shell bomb"])
def test_in_a_call(tight_anywhere, hazard):
    code, kind = HAZARDS[hazard]
    with tight_anywhere.open([IMPORTS, function(code), GOOD], None) as session:
        outcome = call(session, "g")
        assert outcome.fault.kind == kind
        assert len(outcome.printed) <= 400
        assert_doubles(session)


@linux
@pytest.mark.parametrize("hazard", HAZARDS)
def test_at_top_level(tight_anywhere, hazard):
    code, _ = HAZARDS[hazard]
    wait = "time.sleep(0.1)\n" if hazard == "shell bomb" else ""
    cell = f"two = 2\n{code}\nlast = {wait or 'None'}\n"
    with tight_anywhere.open(
        [IMPORTS, cell + "def f(x): return two * x + np.zeros(10**7)[0]"], None
    ) as s:
        assert s.describe("last").fault is None
        assert_doubles(s)


@linux
@pytest.mark.parametrize("hazard", ["loop", "sleep", "exit"])
def test_among_several_calls_only_the_one_that_met_it_is_blamed(tight_anywhere, hazard):
    code, kind = HAZARDS[hazard]
    calls = [Call("g", [x], "y", 0) for x in (1.0, 2.0, 0.0, 3.0)]
    cells = [IMPORTS, function(f"if x: return x\n{code}")]
    with tight_anywhere.open(cells, None) as session:
        outcomes = list(outcomes_of(calls, session))
    assert [o.fault.kind if o.fault else o.parts["y"] for o in outcomes] == [1, 2, kind, 3]


def test_calls_that_together_pass_the_time_limit_each_get_their_own(tight):
    calls = [Call("g", [float(x)], "y", 0) for x in range(6)]
    with tight.open([IMPORTS, function("time.sleep(0.1)\nreturn x")], None) as session:
        assert [outcome.parts["y"] for outcome in outcomes_of(calls, session)] == [*range(6)]


def test_a_function_that_hangs_only_on_a_later_call_leaves_its_callers_their_time(tight):
    cells = [IMPORTS, function("while not x: pass\nreturn x"), function("while g(x): pass", "f")]
    with tight.open(cells, None) as session:
        list(outcomes_of([Call("g", [x], "y", 0) for x in (1.0, 0.0)], session))
        assert "after 0.3 seconds" in session.call(Call("f", [1.0], "y", 0)).fault.message


def test_every_mode_recovers(each_mode):
    cells = ["import os, time", function("time.sleep(999)"), function("os._exit(7)", "h"), GOOD]
    with each_mode.open(cells, None) as session:
        assert call(session, "g").fault.kind == "time"
        assert "exit code 7" in call(session, "h").fault.message
        outcome = session.call(Call("f", [np.arange(300_000.0)], "y", 0))
        assert np.array_equal(outcome.parts["y"], 2 * np.arange(300_000))


@linux
def test_what_one_call_leaves_running_is_not_held_against_the_next(tight):
    leaves = function("threading.Timer(0.02, os._exit, [1]).start()\nreturn x")
    with tight.open([IMPORTS, leaves, function("time.sleep(0.1)\nreturn 2 * x", "f")], None) as s:
        call(s, "g")
        assert_doubles(s)


@linux
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows deleted files")
def test_deleted_files_count(tight_anywhere):
    fill = "import tempfile\nkept = [tempfile.TemporaryFile() for _ in range(9)]\n"
    fill += "for file in kept: file.truncate(2**20)\ntime.sleep(9)"
    with tight_anywhere.open([IMPORTS, function(fill)], None) as session:
        assert call(session, "g").fault.message == "It wrote too much to disk."


def test_shared_memory_counts(launchers):
    grab = "m = mmap.mmap(-1, 2**29)\nnp.frombuffer(m, 'u1')[::4096] = 1\ntime.sleep(99)"
    limits = replace(TIGHT, call_seconds=20, memory_bytes=300 * 2**20, reply_bytes=2**20)
    with launchers("unconfined", limits).open([IMPORTS, function(grab), GOOD], None) as session:
        assert call(session, "g").fault.kind == "memory"
        too_large = session.call(Call("f", [Rows(np.ones(2), 10**5)], "y", 0))
        assert "too large" in too_large.fault.message
        assert_doubles(session)


def test_a_looping_function_and_its_callers_get_less_time(tight):
    loop = "while x.any(): pass"
    cells = [function(loop), "def h(x): return g(x)", function(loop, "k")]
    with tight.open(cells, None) as session:
        messages = [call(session, name).fault.message for name in "gghk"]
    assert [float(message.split()[2]) for message in messages] == [0.3, 0.075, 0.01875, 0.3]


@linux
def test_after_a_hang_definitions_still_get_their_time(tight):
    slow = "def slow():\n    end = time.process_time() + 0.1\n"
    slow += "    while time.process_time() < end: pass\n    return 2"
    cells = [IMPORTS, slow, "while True: pass", "trial = slow()\nk = slow()", "f = lambda x: k * x"]
    with tight.open(cells, None) as session:
        assert session.describe("trial").fault.kind == "time"
        assert_doubles(session)


def test_a_session_is_bounded(launchers):
    limited = launchers("unconfined", replace(TIGHT, session_seconds=0.6))
    cells = ["import time\nq = 'B'", function("time.sleep(0.1)\nreturn x")]
    with limited.open(cells, None) as session:
        faults = [call(session, "g").fault for _ in range(20)]
        assert faults[0] is None
        assert "used up" in faults[-1].message
        assert session.reply("q") == "B"


@linux
def test_waiting_for_a_busy_processor_is_free(tight):
    """The worker needs 0.04 s of a core that it gets a small share of, with a limit of 0.3 s."""
    core = min(os.sched_getaffinity(0))
    work = "end = time.process_time() + 0.04\nwhile time.process_time() < end: pass\nreturn 2 * x"
    with tight.open([IMPORTS, "pid = os.getpid()", function(work, "f")], None) as session:
        worker = psutil.Process(int(session.reply("pid")))
        worker.cpu_affinity([core])
        worker.nice(13)
        rival = psutil.Popen([sys.executable, "-c", "while True: pass"])
        try:
            rival.cpu_affinity([core])
            relief = threading.Timer(0.8, rival.kill)
            relief.start()
            assert_doubles(session)
        finally:
            relief.cancel()
            rival.kill()
            rival.wait()


@linux
def test_the_death_of_the_warm_process_is_our_fault_and_is_mended():
    with Launcher(confined=False) as launcher:
        cells = ["import os\nwarm = os.getppid()", GOOD]
        with pytest.raises(WorkerError), launcher.open(cells, None) as session:
            os.kill(int(session.reply("warm")), signal.SIGKILL)
            for _ in range(10_000):
                assert_doubles(session)
        with launcher.open(cells, None) as session:
            assert_doubles(session)


@linux
@pytest.mark.parametrize("junk", [r"b'\xff' * 99", r"b'\x06' + bytes(7) + b'\x02\0\0\0[]'"])
def test_junk_on_the_pipe_is_a_crash(tight_anywhere, junk):
    write = f"for fd in range(3, 20):\n    try: os.write(fd, {junk})\n    except OSError: pass"
    with tight_anywhere.open([IMPORTS, function(write), GOOD], None) as session:
        assert call(session, "g").fault.kind == "crash"
        assert_doubles(session)


@pytest.mark.parametrize(
    "change",
    [
        {"parts": {}},
        {"parts": {"y": [1.0]}},
        {"parts": {"y": np.ones(2, int)}},
        {"parts": {"y": np.ones(2), "z": np.ones(2)}},
        {"parts": {}, "fault": Fault("passed", "")},
        {"parts": {}, "fault": Fault("error", "\ud83d")},
        {"parts": {}, "fault": Fault("error", "", [1])},
        {"changed": [1]},
        {"used_rng": np.ones(2)},
        {"peak_bytes": -1},
        {"printed": "x" * 10**4},
    ],
)
def test_forged_outcomes_are_refused(change):
    request, honest = Call("f", [1.0], "y", 0), Outcome({"y": np.ones(2)}, changed=[0])
    assert replies.is_outcome(honest, request)
    assert not replies.is_outcome(replace(honest, **change), request)
