"""One notebook's answers. When its worker dies, another takes over."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from partition_lab.engine.calls import UNFINISHED, Call, Definition, Fault, Outcome, Reply

from . import replies
from .channel import Channel, Position
from .hosts import WorkerError
from .inside.wire import END, QUICK_SECONDS
from .limits import Limits
from .meter import Stopped

MAX_DEATHS = 4
"""After it has cost this many workers, a function is called no more."""
MAX_LOST = 50
"""Top-level statements that may hang or crash before the whole notebook is given up."""
_CAUSES = {"time": "it hangs", "memory": "it runs out of memory", "crash": "it ends Python"}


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

    def __init__(self, channel: Channel, limits: Limits, notebook: dict[str, Any]) -> None:
        self._channel, self._limits, self._notebook = channel, limits, notebook
        self._meter = channel.meter
        self._lost: dict[int, Fault] = {}  # statements that a new worker leaves out
        self._given_up: Fault | None = None
        self._records: dict[str, _Record] = defaultdict(_Record)
        self._definitions: dict[str, Definition] = {}
        self._moment, self._reached = END, -1
        self._given: list[list[str]] = [[], []]
        self._swapped = False  # whether this worker got its solutions after it had run the cells
        self._careful = False
        self._closed = False

    def moments(self, names: Sequence[str]) -> list[list[int]]:
        """For each exercise, the moments at which to judge it, as `Moments.of` lists them."""

        def is_valid(found: Any) -> bool:
            return replies.is_numbers(found, 2) and len(found) == len(names) and all(found)

        answer = self._ask(["moments", names], is_valid, self._limits.call_seconds)
        if isinstance(answer, Fault) and self._moment:  # ask a worker that has run nothing
            self.visit(0)
            return self.moments(names)
        return [[END] for _ in names] if isinstance(answer, Fault) else [m[:10] for m in answer]

    def visit(
        self, moment: int, solutions: Sequence[str] = (), given: Sequence[str] = (), name: str = ""
    ) -> None:
        """Have things as they stood then, for `name`, with the `given` functions from `solutions`.

        A worker that has had solutions can tell them. Nothing that it says may reach a student.
        """
        wanted = [list(solutions), list(given)]
        if wanted == self._given and not self._swapped and moment >= self._moment:
            if moment > self._moment:
                self._forget()
        elif given and moment == self._reached and self._swap(name, wanted):
            self._forget()
        else:
            self.restart()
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
        return self._definitions.get(name) or self.describe_all([name])[0]

    def describe_all(self, names: Sequence[str]) -> list[Definition]:
        """In one exchange, unless one of them does not bear being looked at."""

        def is_valid(found: Any) -> bool:
            return replies.are_definitions(found) and len(found) == len(names)

        found = self._ask(["describe", names], is_valid, self._limits.call_seconds)
        if not isinstance(found, Fault):
            self._definitions |= zip(names, found, strict=True)
        elif len(names) == 1:
            self._definitions[names[0]] = Definition("missing", fault=found)
        return [self.describe(name) for name in names]

    def reply(self, name: str) -> Reply:
        answer = self._ask(["reply", name], replies.is_reply, self._limits.call_seconds)
        return None if isinstance(answer, Fault) else answer

    def call(self, call: Call) -> Outcome:
        (outcome,) = self.calls([call])
        assert outcome
        return outcome

    def calls(self, calls: Sequence[Call]) -> list[Outcome | None]:
        """Calls of one function in one exchange, up to the first that is slow or fatal.

        If that one ends the worker, the outcomes before it are lost.
        """
        name = calls[0].name
        record, budget = self._records[name], self._limits.session_seconds
        if self._meter.total > budget and record.seconds > budget / 10:
            self._stop()  # so that no worker nears the system's own limit on its time
            return [Outcome(fault=self._out_of_time())]
        if record.deaths >= MAX_DEATHS:
            return [Outcome(fault=record.last_death)]
        seconds = self._allowance(name)
        self.load()
        began, before = time.monotonic(), self._meter.total
        found = self._ask(["calls", calls, seconds], partial(replies.are_outcomes, calls), seconds)
        record.seconds += self._meter.total - before
        if isinstance(found, Fault):
            made = 0 if self._given_up else self._channel.progress()[0]
            found = [None] * min(made, len(calls) - 1) + [Outcome(fault=found)]
        fault = found[-1].fault
        if fault and fault.kind == "memory":
            self._stop()  # what it holds would starve the next call
        if not self._channel.is_open:
            record.deaths, record.last_death = record.deaths + 1, fault
        if fault is None:
            record.slowest = max(record.slowest, time.monotonic() - began)
        elif fault.kind == "time":
            record.timeouts += 1
        if any(not (outcome and outcome.fault) for outcome in found[:-1]):
            record.slowest = max(record.slowest, QUICK_SECONDS)
        return list(found)

    def load(self) -> None:
        """Have a worker that has run the notebook up to the moment, if that can be done."""
        if self._closed:
            raise WorkerError("The session is closed.")
        since = self._meter.total
        while self._reached != self._moment and self._given_up is None:
            try:
                self._run_cells(since)
            except Stopped as stopped:
                fault = self._bury(stopped)
                if self._deserves_retrial(fault):
                    continue
                index, _ = self._channel.progress()
                if index < 0 or index in self._lost or len(self._lost) >= MAX_LOST:
                    said = f"The notebook could not be run to its end ({_CAUSES[fault.kind]})."
                    self._given_up = Fault(fault.kind, said, origin=UNFINISHED)
                self._lost[index] = fault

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

    def _swap(self, name: str, wanted: list[list[str]]) -> bool:
        """Put solutions into the worker that we have, if a new one would fare no differently."""
        request, seconds = ["swap", name, *wanted], self._limits.call_seconds
        try:
            self._swapped = self._exchange(request, lambda _: True, lambda: (0, seconds)) is True
        except Stopped:
            return False
        return self._swapped

    def _run_cells(self, since: float) -> None:
        full = self._limits.statement_seconds

        def position() -> tuple[int, float]:
            if self._meter.total - since > self._limits.session_seconds:
                self._given_up = self._out_of_time()
                raise Stopped(self._given_up)
            index, seconds = self._channel.progress()
            return index, seconds if 0 < seconds < full else full

        def is_state(value: Any) -> bool:
            return isinstance(value, bool) or (replies.is_fault(value) and value.kind in _CAUSES)

        request: list[Any] = ["resume", self._moment]
        if not self._channel.is_open:
            self._channel.start()
            lost = list(self._lost.items())
            request = ["load", self._notebook, lost, full, self._careful, self._given, self._moment]
        while (state := self._exchange(request, is_state, position)) is not True:
            if isinstance(state, Fault):
                if state.kind != "time" or len(self._lost) >= MAX_LOST:
                    raise Stopped(state)
                self._lost[position()[0]] = state  # so that no replay waits for it again
            request = ["resume", self._moment]
        self._reached, self._notebook["is_first"] = self._moment, False

    def _exchange(
        self, request: list[Any], is_valid: Callable[[Any], bool], position: Position
    ) -> Any:
        answer = self._channel.exchange(request, is_valid, position)
        if self._careful:
            self._meter.settle()
        return answer

    def _out_of_time(self) -> Fault:
        said = f"The notebook used up its {self._limits.session_seconds:g} seconds."
        return Fault("time", said, origin=UNFINISHED)

    def _bury(self, stopped: Stopped) -> Fault:
        ended = self._stop()
        return stopped.fault or ended

    def _stop(self) -> Fault:
        self._reached, self._swapped = -1, False
        return self._channel.stop()
