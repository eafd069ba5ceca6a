"""Run a notebook statement by statement, and remember why a name is not what it should be."""

import __future__

import ast
import importlib
import inspect
import linecache
import mmap
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop

from partition_lab.engine.calls import Call, Definition, Fault, Outcome, Reply
from partition_lab.engine.namespace import MAX_TEXT, Namespace, cpu_limit

from .statements import Statement, Unparsed, split
from .wire import PROGRESS

_FUTURE = __future__.annotations.compiler_flag


class _Answers(Namespace):
    """Traces a NameError back to the statement that should have bound the name."""

    def __init__(self, names: dict[str, Any], cause: Callable[[str], Fault | None]) -> None:
        super().__init__(names)
        self.cause = cause

    def fault(self, error: BaseException) -> Fault:
        fault = super().fault(error)
        name = error.name if isinstance(error, NameError) else None
        cause = self.cause(name) if name else None
        if cause is None or cause.kind == "stub":
            return fault
        if cause.kind == "import":
            return replace(cause, lines=fault.lines)
        message = f"{fault.message}, because of an earlier error. {cause.message}"
        return replace(fault, message=message, lines=[*cause.lines[-2:], *fault.lines])


class Notebook:
    """Its public methods are the requests that a worker serves."""

    def __init__(self, shell: Any, progress: mmap.mmap) -> None:
        self.shell, self.progress = shell, progress
        self.names: dict[str, Any] = shell.user_ns
        self.answers = _Answers(self.names, self._cause)
        self.failed: dict[str, Fault] = {}  # names whose last binding did not happen
        self.typed: dict[str, str] = {}  # and what stood on its right, if that was no Python value
        self.blanked: dict[str, Reply] = {}  # replies that a leftover blank cell overwrote
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.home = os.getcwd()

    def load(
        self, notebook: dict[str, Any], lost: list[tuple[int, Fault]], seconds: float, spent: float
    ) -> Fault | None:
        sys.path.insert(0, self.home)
        if notebook["folder"]:
            sys.path.append(notebook["folder"])
        if notebook["worked"]:
            importlib.import_module("partition_lab.tiers").Silent.worked = dict(notebook["worked"])
        self.statements = [
            statement
            for number, cell in enumerate(notebook["cells"], 1)
            for statement in split(cell, f"<cell {number}>", self.shell.transform_cell)
        ]
        self.running = self._run_all(dict(lost), seconds, spent)
        return self.resume()

    def resume(self) -> Fault | None:
        """Run on, to the end or until a statement has had to be interrupted."""
        with self.shell.builtin_trap:
            return self._tidy(next(self.running, None))

    def describe(self, name: str) -> Definition:
        try:
            definition = self.answers.describe(name)
        except Exception:  # an object that resists inspection can still be called
            definition = Definition("own")
        fault = self._cause(name) if definition.state == "missing" else self.failed.get(name)
        return replace(definition, uses=definition.uses[:500], fault=self._tidy(fault))

    def reply(self, name: str) -> Reply:
        if name in self.typed:
            return _clean(self.typed[name]) or None
        reply = self.answers.reply(name)
        if reply is None or reply == "":
            reply = self.blanked.get(name, reply)
        if isinstance(reply, list):
            return [_clean(item) if isinstance(item, str) else item for item in reply]
        return _clean(reply) if isinstance(reply, str) else reply

    def call(self, call: Call, seconds: float) -> Outcome:
        self.answers.seconds = seconds
        try:
            outcome = self.answers.call(call)
        except KeyboardInterrupt as error:
            outcome = Outcome(fault=self.answers.fault(error))
        if outcome.fault is None and not outcome.printed:
            return outcome
        fault = outcome.fault
        if fault and (call.name not in self.names or fault.kind == "stub"):
            fault = self.failed.get(call.name, fault)
        return replace(outcome, fault=self._tidy(fault), printed=self._scrub(outcome.printed))

    def _run_all(self, lost: dict[int, Fault], seconds: float, spent: float) -> Iterator[Fault]:
        pid = os.getpid()
        hurried = False
        for index, statement in enumerate(self.statements):
            if isinstance(statement, Unparsed):
                self._fail(statement, Fault("error", statement.message), typed=True)
            elif index in lost:
                self._fail(statement, lost[index])
                hurried = hurried or lost[index].kind == "time"
            else:
                # Once a notebook has proved slow, experiments get less time than definitions.
                hurried = hurried or spent + time.process_time() > 3 * seconds
                limit = seconds / 20 if hurried and not self._is_needed(statement) else seconds
                PROGRESS.pack_into(self.progress, 0, index, limit)
                fault = self._run(statement, limit)
                if os.getpid() != pid:
                    os._exit(0)
                if fault and fault.kind == "time":
                    hurried = True
                    yield fault

    def _run(self, statement: Statement, seconds: float) -> Fault | None:
        binds, stub = statement.binds, statement.is_stub
        if stub and all(callable(self.names.get(name)) for name in binds):
            return None  # a leftover stub must not replace the work above it
        if statement.is_blank:
            self.blanked |= {name: self.reply(name) for name in binds}
        try:
            with cpu_limit(seconds):
                self._execute(statement)
        except BaseException as error:
            fault = self.answers.fault(error)
            if isinstance(error, SyntaxError) and error.filename == statement.filename:
                message = f"SyntaxError: {error.msg}"
                fault = Fault("error", message, [_quote(statement.filename, error.lineno or 1)])
            self._fail(statement, fault, typed=isinstance(error, NameError))
            return fault
        for name in binds:
            self.typed.pop(name, None)
            if not stub:
                self.failed.pop(name, None)
        return None

    def _execute(self, statement: Statement) -> None:
        module = ast.Module([statement.node], [])
        code = compile(module, statement.filename, "exec", self.flags, dont_inherit=True)
        self.flags |= code.co_flags & _FUTURE
        sys.path_importer_cache.pop(self.home, None)  # the notebook may have just written a module
        result = eval(code, self.names)
        if code.co_flags & inspect.CO_COROUTINE:
            get_asyncio_loop().run_until_complete(result)

    def _fail(self, statement: Statement | Unparsed, fault: Fault, typed: bool = False) -> None:
        if not fault.lines:
            fault = replace(fault, lines=[_quote(statement.filename, statement.line)])
        text = statement.typed if typed else None
        for name in statement.binds:
            self.failed[name] = fault
            if text:
                self.typed[name] = text
            elif text is None:
                self.typed.pop(name, None)

    def _cause(self, name: str) -> Fault | None:
        """Why a name is unbound: its statement failed, or its import did, perhaps in a `try`."""
        if name in self.failed:
            return self.failed[name]
        module = self._imports.get(name)
        if module and module not in sys.modules:
            try:
                importlib.import_module(module)
            except ModuleNotFoundError as error:
                return Namespace.fault(self.answers, error)
            except Exception:
                return None
        return self.failed.get("*")

    def _is_needed(self, statement: Statement) -> bool:
        return isinstance(statement.node, ast.FunctionDef | ast.Import | ast.ImportFrom) or (
            not statement.binds.isdisjoint(self._read_by_functions)
        )

    def _nodes(self) -> Iterator[ast.AST]:
        for statement in self.statements:
            if isinstance(statement, Statement):
                yield from ast.walk(statement.node)

    @cached_property
    def _imports(self) -> dict[str, str]:
        """The module behind each name that a `try` or an `if` imports."""
        found = {}
        for statement in self.statements:
            if isinstance(statement, Statement) and isinstance(statement.node, ast.Try | ast.If):
                for node in ast.walk(statement.node):
                    if isinstance(node, ast.Import):
                        found |= {a.asname or a.name.partition(".")[0]: a.name for a in node.names}
                    elif isinstance(node, ast.ImportFrom) and node.module:
                        found |= {a.asname or a.name: node.module for a in node.names}
        return found

    @cached_property
    def _read_by_functions(self) -> set[str]:
        found: set[str] = set()
        for function in self._nodes():
            if isinstance(function, ast.FunctionDef | ast.Lambda):
                nodes = list(ast.walk(function))
                names = [n for n in nodes if isinstance(n, ast.Name)]
                local = {n.id for n in names if isinstance(n.ctx, ast.Store)}
                local |= {n.arg for n in nodes if isinstance(n, ast.arg)}
                found |= {n.id for n in names} - local
        return found

    def _tidy(self, fault: Fault | None) -> Fault | None:
        if fault is None:
            return None
        lines = list(map(_clean, fault.lines))
        return Fault(fault.kind, self._scrub(fault.message), lines, _clean(fault.origin))

    def _scrub(self, text: str) -> str:
        """Feedback shows this text, and should not show where things lie on the server."""
        folders = {self.home, sys.prefix, sys.base_prefix, *map(str, sys.path)}
        for folder in sorted(folders, key=len, reverse=True):
            if os.path.isabs(folder) and len(folder) > 1:
                text = text.replace(folder, "...")
        return _clean(text)


def _quote(filename: str, line: int) -> str:
    return f"{filename.strip('<>')}, line {line}: {linecache.getline(filename, line).strip()}"


def _clean(text: str) -> str:
    return text[:MAX_TEXT].encode(errors="replace").decode()
