"""Call the answers in a live namespace, and report what happened as plain data."""

import _signal
import contextlib
import io
import linecache
import signal
import sys
import threading
import time
import traceback
import tracemalloc
import warnings
from collections.abc import Iterator
from types import FrameType
from typing import Any, Literal

import numpy as np

from .arguments import Arguments
from .calls import CPU_SECONDS, Call, Definition, Fault, Outcome, Reply, Rng
from .loops import is_endless
from .memory import peak_of
from .optional import optional
from .reach import reached
from .removed import removed_name
from .repeats import stack
from .results import FormError, unpack
from .stand_ins import OWN_OPTIONS, OwnOptions

WORKED = "_hidden_by_worked_solution"
"""On a function that `solution` has put in place: the learner's own, or None."""
MAX_TEXT = 400
MAX_REPLY = 2_000
LOOP_SECONDS = 1.0
"""From then on, a loop that cannot end is stopped."""


class TimeUp(BaseException):
    """Not an Exception, so that an answer's own `except Exception` lets it through."""


@contextlib.contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise TimeUp after this much CPU time, where the system has such a timer."""
    if not hasattr(signal, "SIGPROF") or threading.current_thread() is not threading.main_thread():
        yield
        return

    caller, deadline = sys._getframe(2), time.process_time() + seconds

    def ring(_: int, frame: FrameType | None) -> None:
        if time.process_time() >= deadline:
            raise TimeUp(f"Stopped after {seconds:g} seconds of CPU time.")
        # Reading the source takes memory, which a trace would put down to the answer.
        if not tracemalloc.is_tracing() and optional(lambda: is_endless(frame, caller), False):
            raise TimeUp("Stopped in a `while` loop that has no way to end.")

    # `signal.signal` wraps this one, and takes longer than most answers to look for an enum.
    before = _signal.signal(signal.SIGPROF, ring)
    signal.setitimer(signal.ITIMER_PROF, min(seconds, LOOP_SECONDS), max(seconds / 40, 0.02))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        # The last ring may still be on its way, and by default it would end Python with no word.
        _signal.signal(signal.SIGPROF, before or (lambda *_: None))


class _Head(io.TextIOBase):
    """A stream that keeps only the start of what it is given."""

    text = ""

    def write(self, text: str) -> int:
        if len(self.text) < MAX_TEXT:
            self.text = (self.text + text)[:MAX_TEXT]
        return len(text)


class Namespace:
    def __init__(self, names: dict[str, Any], seconds: float = CPU_SECONDS) -> None:
        self.names = names
        self.seconds = seconds

    def describe(self, name: str) -> Definition:
        if self.names.get(name) is None:
            return Definition("missing")
        uses = optional(lambda: reached(self._own(name), self.names), list[str]())
        return Definition("worked" if hasattr(self.names[name], WORKED) else "own", uses)

    def reply(self, name: str) -> Reply:
        return _plain(self.names.get(name))

    def call(self, call: Call) -> Outcome:
        # Making a generator takes longer than most calls that need none.
        is_random = any(isinstance(argument, Rng) for argument in call.args)
        rng: Any = np.random.default_rng(call.seed) if is_random else None
        untouched = _position(rng)
        args = Arguments(call.args, rng)
        parts, fault, peak, printed = {}, None, 0, _Head()
        try:
            with (
                contextlib.redirect_stdout(printed),
                contextlib.redirect_stderr(_Head()),
                warnings.catch_warnings(action="ignore"),
                np.errstate(all="ignore"),
                cpu_limit(self.seconds),
            ):
                function = self._own(call.name)
                result, peak = _run(function, args.fresh(), call.trace_memory)
                if result is None:
                    fault = Fault("none", "It returned None.")
                elif call.repeats:
                    parts = stack(result, lambda: function(*args.fresh()), call)
                else:
                    parts = unpack(result, call.returns)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            fault = self.fault(error)
        return Outcome(parts, fault, args.changed, _position(rng) != untouched, peak, printed.text)

    def _own(self, name: str) -> Any:
        """A worked solution serves other answers, and never hides the learner's own."""
        function = getattr(self.names[name], WORKED, self.names[name])
        return _unanswered if function is None else function

    def fault(self, error: BaseException) -> Fault:
        """Describe an exception by the student's own lines, and none of ours."""
        if isinstance(error, FormError):
            return Fault("form", str(error))
        own = [
            (frame.f_code, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_globals.get("__name__") == self.names.get("__name__")
        ]
        lines = [
            f"{code.co_name}, line {line}: {linecache.getline(code.co_filename, line).strip()}"
            for code, line in own[-4:]
        ]
        origin = own[-1][0].co_name if own else ""
        message = f"{type(error).__name__}: {error}".removesuffix(": ")
        kind: Literal["stub", "error", "import", "time", "memory"] = "error"
        if isinstance(error, NotImplementedError):
            kind = "stub"
        elif isinstance(error, ModuleNotFoundError):
            kind, origin = "import", error.name or ""
        elif removed := removed_name(error):
            kind, origin = "import", removed
        elif isinstance(error, OwnOptions):
            origin = OWN_OPTIONS
        elif isinstance(error, MemoryError):
            kind = "memory"
        elif isinstance(error, TimeUp):
            kind, message = "time", str(error)
        return Fault(kind, message[:MAX_TEXT], [x[:MAX_TEXT] for x in dict.fromkeys(lines)], origin)


def _unanswered(*_: object) -> None:
    raise NotImplementedError


def _run(function: Any, args: list[Any], trace_memory: bool) -> tuple[Any, int]:
    return peak_of(function, args) if trace_memory else (function(*args), 0)


def _position(rng: Any) -> object:
    # Spawning a child is a use too, though it leaves the state as it was.
    return rng and (rng.bit_generator.state, rng.bit_generator.seed_seq.n_children_spawned)


def _plain(value: Any, nested: bool = False) -> Reply:
    if isinstance(value, np.ndarray | np.generic) and value.size <= 100:
        value = value.item() if value.size == 1 else value.tolist()
    if value is None or value is Ellipsis:
        return None
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str(value[:MAX_REPLY])
    if isinstance(value, list | tuple | set | frozenset) and not nested:
        return [_plain(item, nested=True) for item in list(value)[:100]]
    with contextlib.suppress(Exception):  # a tensor, a fraction or a formula may be a number too
        # An id may have more digits than a float has.
        return str(value) if isinstance(value, int) and abs(value) > 2**53 else float(value)
    return f"<{type(value).__name__}>"
