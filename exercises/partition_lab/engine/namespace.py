"""Call the answers in a live namespace, and report what happened as plain data."""

import contextlib
import dis
import inspect
import io
import linecache
import signal
import threading
import traceback
import tracemalloc
import warnings
from collections.abc import Iterator
from numbers import Number
from types import CodeType
from typing import Any, Literal

import numpy as np

from .arguments import Arguments
from .calls import CPU_SECONDS, Call, Definition, Fault, Outcome, Reply
from .repeats import stack
from .results import FormError, unpack

WORKED = "_is_worked_solution"
"""The attribute that marks a function as put in place by `solution`."""
MAX_TEXT = 400


class TimeUp(BaseException):
    """Not an Exception, so that an answer's own `except Exception` lets it through."""


@contextlib.contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise TimeUp after this much CPU time, where the system has such a timer."""
    if not hasattr(signal, "SIGPROF") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        raise TimeUp(f"Stopped after {seconds:g} seconds of CPU time.")

    before = signal.signal(signal.SIGPROF, ring)
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.25)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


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
        function = self.names.get(name)
        if function is None:
            return Definition("missing")
        if getattr(function, WORKED, False) is True:
            return Definition("worked")
        reached = [name]
        for user in reached:  # grows as it goes
            code = getattr(inspect.unwrap(self.names[user]), "__code__", None)
            found = globals_read(code) if isinstance(code, CodeType) else ()
            for used in found:
                if used not in reached and callable(self.names.get(used)):
                    reached.append(used)
        return Definition("own", reached[1:])

    def reply(self, name: str) -> Reply:
        return _plain(self.names.get(name))

    def call(self, call: Call) -> Outcome:
        rng = np.random.default_rng(call.seed)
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
                function = self.names[call.name]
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
        elif isinstance(error, MemoryError):
            kind = "memory"
        elif isinstance(error, TimeUp):
            kind, message = "time", str(error)
        return Fault(kind, message[:MAX_TEXT], [x[:MAX_TEXT] for x in dict.fromkeys(lines)], origin)


def _run(function: Any, args: list[Any], trace_memory: bool) -> tuple[Any, int]:
    if not trace_memory:
        return function(*args), 0
    tracemalloc.stop()  # a trace that the student started would count their earlier arrays
    tracemalloc.start()
    try:
        return function(*args), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _position(rng: Any) -> tuple[object, int]:
    # Spawning a child is a use too, though it leaves the state as it was.
    return rng.bit_generator.state, rng.bit_generator.seed_seq.n_children_spawned


def globals_read(code: CodeType) -> Iterator[str]:
    yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from globals_read(inner)


def _plain(value: Any, nested: bool = False) -> Reply:
    if isinstance(value, np.ndarray | np.generic) and value.size <= 100:
        value = value.item() if value.size == 1 else value.tolist()
    if value is None or value is Ellipsis:
        return None
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str(value[:MAX_TEXT])
    if isinstance(value, list | tuple | set | frozenset) and not nested:
        return [_plain(item, nested=True) for item in list(value)[:100]]
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if isinstance(value, Number):
            return float(value)  # type: ignore[arg-type]
    return f"<{type(value).__name__}>"
