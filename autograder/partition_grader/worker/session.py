"""One notebook's answers. When its worker dies, another takes over."""

import contextlib
import signal
import socket
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from partition_lab.engine.calls import UNFINISHED, Call, Definition, Fault, Outcome, Reply

from . import replies
from .hosts import START_SECONDS, Host, WorkerError
from .inside import wire
from .inside.wire import END
from .limits import Limits
from .meter import TICK, Meter, Stopped

MAX_DEATHS = 4
"""After it has cost this many workers, a function is called no more."""
MAX_LOST = 50
"""Top-level statements that may hang or crash before the whole notebook is given up."""


@dataclass
class _Record:
    """How the calls of one function have gone."""

    seconds: float = 0.0
    timeouts: int = 0
    deaths: int = 0
    last_death: Fault | None = None
    slowest: float = 0.0  # wall seconds, among calls that returned; 0 if none has


class Session:
    """Implements `Answers`. Made by `Launcher.open`.

    It starts at the end of the notebook, and `visit` takes it to another moment.
    """

    def __init__(
        self, host: Host, limits: Limits, notebook: dict[str, Any], lay_out: Callable[[], None]
    ) -> None:
        self._host, self._limits, self._notebook, self._lay_out = host, limits, notebook, lay_out
        self._meter = Meter(host, Path(host.settings["scratch"]), limits)
        self._progress = Path(host.settings["progress"])
        self._connection: socket.socket | None = None
        self._lost: dict[int, Fault] = {}  # statements that a new worker leaves out
        self._given_up: Fault | None = None
        self._records: dict[str, _Record] = defaultdict(_Record)
        self._definitions: dict[str, Definition] = {}
        self._moment, self._reached = END, -1
        self._given: list[list[str]] = [[], []]
        self._loading_since: float | None = None  # by the meter
        self._careful = False
        self._requests = 0
        self._closed = False

    def moments(self, names: Sequence[str]) -> list[list[int]]:
        """For each exercise, the moments at which to judge it, in the order in which to try."""

        def is_valid(found: Any) -> bool:
            return replies.is_numbers(found, 2) and len(found) == len(names) and all(found)

        answer = self._ask(["moments", names], is_valid, self._limits.call_seconds)
        if isinstance(answer, Fault) and self._moment:  # ask a worker that has run nothing
            self.visit(0)
            return self.moments(names)
        return [[END] for _ in names] if isinstance(answer, Fault) else [m[:10] for m in answer]

    def visit(self, moment: int, solutions: Sequence[str] = (), given: Sequence[str] = ()) -> None:
        """Have things as they stood then, with the `given` functions taken from `solutions`.

        A worker that has had solutions can tell them. Nothing that it says may reach a student.
        """
        wanted = [list(solutions), list(given)]
        if wanted != self._given or moment < self._moment:
            self.restart()
        elif moment > self._moment:
            self._forget()
        self._moment, self._given = moment, wanted

    def restart(self) -> None:
        """Go on with a worker that has seen no call."""
        self._stop()
        self._forget()

    def sources(self, names: Sequence[str], answers: Sequence[str]) -> list[list[list[int]]]:
        """For each name, the statement behind it and then those it needs, other `answers` aside.

        A statement is its cell's index, and its first and last lines.
        """

        def is_valid(found: Any) -> bool:
            is_shaped = replies.is_numbers(found, 3) and len(found) == len(names)
            cells = len(self._notebook["cells"])
            return is_shaped and all(len(s) == 3 and s[0] < cells for x in found for s in x)

        answer = self._ask(["sources", names, answers], is_valid, self._limits.call_seconds)
        return [[] for _ in names] if isinstance(answer, Fault) else answer

    def describe(self, name: str) -> Definition:
        if name not in self._definitions:
            answer = self._ask(["describe", name], replies.is_definition, self._limits.call_seconds)
            is_fault = isinstance(answer, Fault)
            self._definitions[name] = Definition("missing", fault=answer) if is_fault else answer
        return self._definitions[name]

    def reply(self, name: str) -> Reply:
        answer = self._ask(["reply", name], replies.is_reply, self._limits.call_seconds)
        return None if isinstance(answer, Fault) else answer

    def call(self, call: Call) -> Outcome:
        record = self._records[call.name]
        budget = self._limits.session_seconds
        if self._meter.total > budget and record.seconds > budget / 10:
            self._stop()  # so that no worker nears the system's own limit on its time
            return Outcome(fault=self._out_of_time())
        if record.deaths >= MAX_DEATHS:
            return Outcome(fault=record.last_death)
        seconds = self._allowance(call.name)
        self.load()
        began, before = time.monotonic(), self._meter.total
        answer = self._ask(["call", call, seconds], lambda x: replies.is_outcome(x, call), seconds)
        record.seconds += self._meter.total - before
        if isinstance(answer, Fault):
            answer = Outcome(fault=answer)
        elif answer.fault and answer.fault.kind == "memory":
            self._stop()  # what it holds would starve the next call
        if self._connection is None:
            record.deaths, record.last_death = record.deaths + 1, answer.fault
        if answer.fault is None:
            record.slowest = max(record.slowest, time.monotonic() - began)
        elif answer.fault.kind == "time":
            record.timeouts += 1
        return answer

    def load(self) -> None:
        """Have a worker that has run the notebook up to the moment, if that can be done."""
        if self._closed:
            raise WorkerError("The session is closed.")
        self._loading_since = self._meter.total
        while self._reached != self._moment and self._given_up is None:
            try:
                self._run_cells()
            except Stopped as stopped:
                fault = self._bury(stopped)
                if self._deserves_retrial(fault):
                    continue
                index, _ = wire.read_progress(self._progress)
                if index < 0 or index in self._lost or len(self._lost) >= MAX_LOST:
                    said = f"The notebook could not be run to its end ({_CAUSES[fault.kind]})."
                    self._given_up = Fault(fault.kind, said, origin=UNFINISHED)
                self._lost[index] = fault
        self._loading_since = None

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _forget(self) -> None:
        """What went wrong at one moment is not held against another."""
        self._given_up = None
        self._records.clear()
        self._definitions.clear()

    def _allowance(self, name: str) -> float:
        """Each timeout quarters the limit, down to well above what the function has needed.

        One that calls a function that hangs gets a sixteenth: it will be judged with a correct one.
        """
        full, record = self._limits.call_seconds, self._records[name]
        stuck = {n for n, r in self._records.items() if r.timeouts and not r.slowest} - {name}
        inherited = bool(stuck) and not stuck.isdisjoint(self.describe(name).uses)
        shortened = full / 4 ** min(record.timeouts + 2 * inherited, 3)
        return min(full, max(shortened, round(4 * record.slowest, 1)))

    def _ask(self, request: list[Any], is_valid: Callable[[Any], bool], seconds: float) -> Any:
        """The worker's answer, or the Fault that ended it."""
        while True:
            self.load()
            if self._given_up:
                return self._given_up
            try:
                return self._exchange(request, is_valid, lambda: (0, seconds))
            except Stopped as stopped:
                fault = self._bury(stopped)
            if not self._deserves_retrial(fault):
                return fault

    def _deserves_retrial(self, fault: Fault) -> bool:
        """Processes, threads and files outlast a step, so the first death may be an earlier one's.

        It is held against nobody. From then on, each step is inspected before the next begins.
        """
        retry = fault.kind != "time" and not self._careful
        self._careful |= retry
        return retry

    def _start(self) -> None:
        with _ours("A worker could not be started"):
            self._lay_out()
            wire.reset_progress(self._progress)
            self._connection = self._host.start()
        try:
            self._connection.settimeout(START_SECONDS)
            wire.receive(self._connection.recv_into, self._limits.reply_bytes)
        except (OSError, EOFError, ValueError):
            self._stop()
            raise self._host.failure("A worker could not be started") from None
        self._connection.settimeout(TICK)
        self._meter.restart()

    def _run_cells(self) -> None:
        full = self._limits.statement_seconds

        def position() -> tuple[int, float]:
            index, seconds = wire.read_progress(self._progress)
            return index, seconds if 0 < seconds < full else full

        def is_state(value: Any) -> bool:
            return isinstance(value, bool) or (replies.is_fault(value) and value.kind in _CAUSES)

        request: list[Any] = ["resume", self._moment]
        if self._connection is None:
            self._start()
            lost = list(self._lost.items())
            request = ["load", self._notebook, lost, full, self._careful, self._given, self._moment]
        while (state := self._exchange(request, is_state, position)) is not True:
            if isinstance(state, Fault):
                if state.kind != "time" or len(self._lost) >= MAX_LOST:
                    raise Stopped(state)
                self._lost[position()[0]] = state  # so that no replay waits for it again
            request = ["resume", self._moment]
        self._reached = self._moment

    def _exchange(
        self,
        request: list[Any],
        is_valid: Callable[[Any], bool],
        position: Callable[[], tuple[int, float]],
    ) -> Any:
        connection, began = self._connection, time.monotonic()
        assert connection
        self._requests += 1

        def watched(transfer: Callable[[memoryview], int]) -> Callable[[memoryview], int]:
            def patiently(view: memoryview) -> int:
                while True:
                    if self._meter.due:
                        self._check(*position(), began)
                    try:
                        return transfer(view)
                    except TimeoutError:
                        continue
                    except ConnectionError:
                        raise Stopped from None

            return patiently

        with _ours("The connection to a worker failed"):
            wire.send(watched(connection.send), request)
            try:
                answer = wire.receive(watched(connection.recv_into), self._limits.reply_bytes)
            except EOFError:
                raise Stopped from None
            except ValueError:
                raise Stopped(_GARBLED) from None
        if not is_valid(answer):
            raise Stopped(_GARBLED)
        if self._careful:
            self._meter.settle()
        return answer

    def _check(self, index: int, seconds: float, began: float) -> None:
        self._meter.check((self._requests, index), seconds, began)
        since = self._loading_since
        if since is not None and self._meter.total - since > self._limits.session_seconds:
            self._given_up = self._out_of_time()
            raise Stopped(self._given_up)

    def _out_of_time(self) -> Fault:
        said = f"The notebook used up its {self._limits.session_seconds:g} seconds."
        return Fault("time", said, origin=UNFINISHED)

    def _bury(self, stopped: Stopped) -> Fault:
        code = self._stop()
        how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return stopped.fault or Fault("crash", f"It ended the Python process ({how}).")

    def _stop(self) -> int:
        connection, self._connection, self._reached = self._connection, None, -1
        if connection is None:
            return 0
        with connection:
            return self._host.stop()


_CAUSES = {"time": "it hangs", "memory": "it runs out of memory", "crash": "it ends Python"}
_GARBLED = Fault("crash", "It gave a result that is too large or cannot be read.")


@contextlib.contextmanager
def _ours(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WorkerError(f"{what}: {error.strerror or error}.") from error
