"""One notebook's answers. When its worker dies, another takes over."""

import contextlib
import signal
import socket
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from partition_lab.engine.calls import Call, Definition, Fault, Outcome, Reply

from . import replies
from .hosts import START_SECONDS, Host, WorkerError
from .inside import wire
from .limits import Limits
from .meter import TICK, Meter, Stopped

MAX_DEATHS = 4
"""After it has cost this many workers, a function is called no more."""
MAX_LOST = 50
"""Top-level statements that may hang or crash before the whole notebook is given up."""


@dataclass
class _Record:
    """How the calls of one function have gone."""

    timeouts: int = 0
    deaths: int = 0
    last_death: Fault | None = None
    slowest: float = 0.0  # wall seconds, among calls that returned; 0 if none has


class Session:
    """Implements `Answers`. Made by `Launcher.open`."""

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
        self._careful = False
        self._requests = 0
        self._closed = False

    def describe(self, name: str) -> Definition:
        answer = self._ask(["describe", name], replies.is_definition, self._limits.call_seconds)
        return Definition("missing", fault=answer) if isinstance(answer, Fault) else answer

    def reply(self, name: str) -> Reply:
        answer = self._ask(["reply", name], replies.is_reply, self._limits.call_seconds)
        return None if isinstance(answer, Fault) else answer

    def call(self, call: Call) -> Outcome:
        record = self._records[call.name]
        if self._meter.total > self._limits.session_seconds:
            return Outcome(fault=self._out_of_time())
        if record.deaths >= MAX_DEATHS:
            return Outcome(fault=record.last_death)
        seconds = self._allowance(call.name)
        self.load()
        began = time.monotonic()
        answer = self._ask(["call", call, seconds], lambda x: replies.is_outcome(x, call), seconds)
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
        """Have a worker that has run the notebook, if that can be done."""
        if self._closed:
            raise WorkerError("The session is closed.")
        while self._connection is None and self._given_up is None:
            self._start()
            try:
                self._run_cells()
            except Stopped as stopped:
                fault = self._bury(stopped)
                if self._deserves_retrial(fault):
                    continue
                index, _ = wire.read_progress(self._progress)
                if index < 0 or index in self._lost or len(self._lost) >= MAX_LOST:
                    self._given_up = fault
                self._lost[index] = fault

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _allowance(self, name: str) -> float:
        """Each timeout quarters the limit, down to well above what the function has needed."""
        full, record = self._limits.call_seconds, self._records[name]
        stuck = {n for n, r in self._records.items() if r.timeouts and not r.slowest} - {name}
        inherited = bool(stuck) and not stuck.isdisjoint(self.describe(name).uses)
        shortened = full / 4 ** min(record.timeouts + inherited, 3)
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
            return isinstance(value, bool) or replies.is_fault(value)

        request = ["load", self._notebook, list(self._lost.items()), full, self._careful]
        while (state := self._exchange(request, is_state, position)) is not True:
            if isinstance(state, Fault):
                if state.kind != "time" or len(self._lost) >= MAX_LOST:
                    raise Stopped(state)
                self._lost[position()[0]] = state  # so that no replay waits for it again
            request = ["resume"]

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
        # Calls end at the session's limit. The margin is for reading what the notebook defines.
        if self._meter.total > 1.5 * self._limits.session_seconds:
            self._given_up = self._out_of_time()
            raise Stopped(self._given_up)

    def _out_of_time(self) -> Fault:
        return Fault("time", f"The notebook used up its {self._limits.session_seconds:g} seconds.")

    def _bury(self, stopped: Stopped) -> Fault:
        code = self._stop()
        how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return stopped.fault or Fault("crash", f"It ended the Python process ({how}).")

    def _stop(self) -> int:
        connection, self._connection = self._connection, None
        if connection is None:
            return 0
        with connection:
            return self._host.stop()


_GARBLED = Fault("crash", "It gave a result that is too large or cannot be read.")


@contextlib.contextmanager
def _ours(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WorkerError(f"{what}: {error.strerror or error}.") from error
