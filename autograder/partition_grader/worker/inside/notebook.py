"""The requests that a worker serves."""

import mmap
import os
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from partition_lab.engine.calls import Call, Definition, Fault, Outcome, Reply
from partition_lab.engine.namespace import MAX_REPLY, MAX_TEXT, cpu_limit
from partition_lab.engine.stand_ins import put_in
from partition_lab.engine.trials import is_fatal
from partition_lab.tiers import Silent

from .footing import footing
from .running import Run
from .solutions import correct_functions
from .wire import PROGRESS, QUICK_SECONDS


class Notebook:
    """Each public method is a request. All that it gives back is short, and names no path."""

    def __init__(self, shell: Any, progress: mmap.mmap) -> None:
        self.shell, self.progress = shell, progress
        self.home, self.pid = os.getcwd(), os.getpid()

    def load(
        self,
        notebook: dict[str, Any],
        lost: list[tuple[int, Fault]],
        seconds: float,
        pause: bool,
        given: tuple[list[str], list[str]],
        until: int,
    ) -> Fault | bool:
        """Start on the cells, leaving out the `lost` steps. The result is as for `resume`.

        `given` holds cells of solutions, and the functions that are to come from them.
        """
        sys.path.insert(0, self.home)
        if notebook["folder"]:
            sys.path.append(notebook["folder"])
        Silent.worked = dict(notebook["worked"])
        self.run = Run(self.shell, self.progress, dict(lost), seconds, pause)
        self.names, self.answers = self.run.names, self.run.answers
        self.running = self.run.steps(notebook["cells"], given, notebook["is_first"])
        return self.resume(until)

    def resume(self, until: int) -> Fault | bool:
        """Run on. Gives True at that moment, False at a pause, or a fault past a limit."""
        self.run.until = until
        with self.shell.builtin_trap:
            state = next(self.running, True)
        return self._tidy(state) if isinstance(state, Fault) else state

    def swap(self, name: str, solutions: list[str], given: list[str]) -> bool:
        """Put correct functions in place. Says whether `name` acts as if they always had been."""
        # The solutions may read the lesson's files.
        if os.getcwd() != self.home or not footing(name, self.answers, given):
            return False
        with cpu_limit(self.run.seconds):
            put_in(correct_functions(solutions, given, self.shell.transform_cell), self.names)
        return True

    def moments(self, names: Sequence[str]) -> list[list[int]]:
        with self.shell.builtin_trap:  # which adds to the builtins, as it did at each check
            return [*map(self.run.moments().of, names)]

    def sources(self, names: Sequence[str], answers: Sequence[str]) -> list[list[list[int]]]:
        behind = self.run.binders.behind
        return [[piece.span for piece in behind(name, answers)] for name in names]

    def describe(self, names: Sequence[str]) -> list[Definition]:
        return [*map(self._describe, names)]

    def _describe(self, name: str) -> Definition:
        try:
            definition = self.answers.describe(name)
        except Exception:  # an object that resists inspection can still be called
            definition = Definition("own")
        fault = self.answers.failed.get(name)
        return Definition(definition.state, definition.uses[:500], fault and self._tidy(fault))

    def reply(self, name: str) -> Reply:
        reply = self.run.reply(name)
        if isinstance(reply, list):
            return [_clean(item) if isinstance(item, str) else item for item in reply]
        return _clean(reply, MAX_REPLY) if isinstance(reply, str) else reply

    def calls(self, calls: Sequence[Call], seconds: float) -> list[Outcome]:
        self.answers.seconds = seconds
        outcomes, deadline = list[Outcome](), time.monotonic() + QUICK_SECONDS
        for call in calls:
            PROGRESS.pack_into(self.progress, 0, len(outcomes), seconds)
            outcomes.append(self._call(call))
            if is_fatal(outcomes[-1]) or time.monotonic() > deadline or os.getpid() != self.pid:
                break
        return outcomes

    def _call(self, call: Call) -> Outcome:
        try:
            outcome = self.answers.call(call)
        except KeyboardInterrupt as error:
            outcome = Outcome(fault=self.answers.fault(error))
        if outcome.fault is None and not outcome.printed:
            return outcome
        fault = outcome.fault
        if fault and call.name not in self.names:
            fault = self.answers.failed.get(call.name, fault)
        printed = self._scrub(outcome.printed)
        return replace(outcome, fault=fault and self._tidy(fault), printed=printed)

    def _tidy(self, fault: Fault) -> Fault:
        lines = list(map(_clean, fault.lines))
        return Fault(fault.kind, self._scrub(fault.message), lines, _clean(fault.origin))

    def _scrub(self, text: str) -> str:
        """Feedback shows this text, and should not show where things lie on the server."""
        folders = {self.home, sys.prefix, sys.base_prefix, *map(str, sys.path)}
        for folder in sorted(folders, key=len, reverse=True):
            if os.path.isabs(folder) and len(folder) > 1:
                text = text.replace(folder, "...")
        return _clean(text)


def _clean(text: str, most: int = MAX_TEXT) -> str:
    return text[:most].encode(errors="replace").decode()
