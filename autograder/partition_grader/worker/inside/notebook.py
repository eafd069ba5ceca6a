"""Run a notebook statement by statement, and then answer the grader's requests."""

import __future__

import ast
import inspect
import mmap
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop

from partition_lab.engine.calls import Call, Definition, Fault, Outcome, Reply
from partition_lab.engine.namespace import MAX_TEXT, cpu_limit
from partition_lab.tiers import Silent

from .causes import Explained, quote
from .keeper import Keeper, functions_in
from .statements import Statement, Unparsed, split
from .wire import PROGRESS

_FUTURE = __future__.annotations.compiler_flag


class Notebook:
    """Its public methods are the requests that a worker serves."""

    def __init__(self, shell: Any, progress: mmap.mmap) -> None:
        self.shell, self.progress = shell, progress
        self.names: dict[str, Any] = shell.user_ns
        self.answers = Explained(self.names)
        self.blanked: dict[str, Reply] = {}  # replies that a leftover blank cell overwrote
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.home, self.pid = os.getcwd(), os.getpid()

    def load(
        self, notebook: dict[str, Any], lost: list[tuple[int, Fault]], seconds: float, pause: bool
    ) -> Fault | bool:
        """Start on the cells, leaving out the `lost` steps. The result is as for `resume`."""
        sys.path.insert(0, self.home)
        if notebook["folder"]:
            sys.path.append(notebook["folder"])
        Silent.worked = dict(notebook["worked"])
        self.lost, self.seconds, self.pause = dict(lost), seconds, pause
        self.running = self._steps(notebook["cells"])
        return self.resume()

    def resume(self) -> Fault | bool:
        """Run on. Gives True at the end, False at a pause, or the fault of a step past a limit."""
        with self.shell.builtin_trap:
            state = next(self.running, True)
        return self._tidy(state) if isinstance(state, Fault) else state

    def describe(self, name: str) -> Definition:
        self.keeper.restore(name)
        try:
            definition = self.answers.describe(name)
        except Exception:  # an object that resists inspection can still be called
            definition = Definition("own")
        fault = self.answers.failed.get(name)
        return Definition(definition.state, definition.uses[:500], fault and self._tidy(fault))

    def reply(self, name: str) -> Reply:
        reply = self.answers.typed.get(name) or self.answers.reply(name)
        if reply is None or reply == "":
            reply = self.blanked.get(name, reply)
        if isinstance(reply, list):
            return [_clean(item) if isinstance(item, str) else item for item in reply]
        return _clean(reply) if isinstance(reply, str) else reply

    def call(self, call: Call, seconds: float) -> Outcome:
        self.keeper.restore(call.name)
        self.answers.seconds = seconds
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

    def _steps(self, cells: list[str]) -> Iterator[Fault | bool]:
        """Steps are numbered: first each cell is read, and then each statement is run."""
        pieces = self._read(cells)
        self.keeper = Keeper(self.names, [p for p in pieces if isinstance(p, Statement)])
        deadline = time.process_time() + 3 * self.seconds
        for step, piece in enumerate(pieces, len(cells)):
            if isinstance(piece, Unparsed):
                self.answers.fail(piece, Fault("error", piece.message), typed=True)
                continue
            if fault := self.lost.get(step):
                self.answers.fail(piece, fault)
            elif not self.keeper.is_leftover(piece):
                # Once a notebook has proved slow, experiments get less time than definitions.
                hurried = time.process_time() > deadline and not self._is_needed(piece)
                fault = self._run(step, piece, self.seconds / 20 if hurried else self.seconds)
                if fault and fault.kind in ("time", "memory"):
                    yield fault
                elif self.pause:
                    yield False
            if fault and fault.kind == "time":
                deadline = 0
        self.keeper.restore_helpers()

    def _read(self, cells: list[str]) -> list[Statement | Unparsed]:
        pieces: list[Statement | Unparsed] = []
        for step, cell in enumerate(cells):
            if step not in self.lost:
                PROGRESS.pack_into(self.progress, 0, step, self.seconds)
                pieces += split(cell, f"<cell {step + 1}>", self.shell.transform_cell)
        return pieces

    def _run(self, step: int, statement: Statement, seconds: float) -> Fault | None:
        PROGRESS.pack_into(self.progress, 0, step, seconds)
        if statement.is_blank:
            self.blanked |= {name: self.reply(name) for name in statement.binds}
        try:
            with self.keeper.watching(statement), cpu_limit(seconds):
                self._execute(statement)
        except BaseException as error:
            fault = self.answers.fault(error)
            if isinstance(error, SyntaxError) and error.filename == statement.filename:
                line = quote(statement.filename, error.lineno or 1)
                fault = Fault("error", f"SyntaxError: {error.msg}", [line])
            self.answers.fail(statement, fault, typed=isinstance(error, NameError))
            return fault
        finally:
            if os.getpid() != self.pid:  # the statement forked, and this is its child
                os._exit(0)
        self.answers.succeed(statement)
        return None

    def _execute(self, statement: Statement) -> None:
        module = ast.Module([statement.node], [])
        # As from Python 3.14 on, a function's annotations cannot stop it from being defined.
        lazy = _FUTURE if isinstance(statement.node, ast.FunctionDef) else 0
        code = compile(module, statement.filename, "exec", self.flags | lazy, dont_inherit=True)
        self.flags |= code.co_flags & _FUTURE & ~lazy
        sys.path_importer_cache.pop(self.home, None)  # the notebook may have just written a module
        result = eval(code, self.names)
        if code.co_flags & inspect.CO_COROUTINE:
            get_asyncio_loop().run_until_complete(result)

    def _is_needed(self, statement: Statement) -> bool:
        return isinstance(statement.node, ast.FunctionDef | ast.Import | ast.ImportFrom) or (
            not statement.binds.isdisjoint(self._read_by_functions)
        )

    @cached_property
    def _read_by_functions(self) -> set[str]:
        found: set[str] = set()
        for function in functions_in(self.keeper.statements):
            nodes = list(ast.walk(function))
            names = [n for n in nodes if isinstance(n, ast.Name)]
            local = {n.id for n in names if isinstance(n.ctx, ast.Store)}
            local |= {n.arg for n in nodes if isinstance(n, ast.arg)}
            found |= {n.id for n in names} - local
        return found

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


def _clean(text: str) -> str:
    return text[:MAX_TEXT].encode(errors="replace").decode()
