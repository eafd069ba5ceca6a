"""Run a notebook statement by statement, so that a bad one costs only itself."""

import ast
import contextlib
import inspect
import mmap
import os
import sys
import time
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop

import partition_lab
from partition_lab.engine.calls import Fault, Reply
from partition_lab.engine.namespace import cpu_limit
from partition_lab.engine.optional import optional
from partition_lab.engine.stand_ins import put_in
from partition_lab.engine.trials import FATAL

from .binders import Binders
from .causes import Explained, quote
from .footing import footing, is_same
from .moments import Moments
from .solutions import SOLUTION, correct_functions
from .statements import LAZY, Piece, Statement, Unparsed, split
from .wire import PROGRESS


@cache
def prepare(setup: str, shell: Any) -> None:
    """Compile a lesson's first cell before the fork, as the student's and as the solutions'."""
    for label in "cell", SOLUTION:
        for piece in split(setup, 0, shell.transform_cell, label):
            if isinstance(piece, Statement):
                with contextlib.suppress(Exception):
                    piece.code(False), piece.reads, piece.binds, piece.is_stub


class Run:
    until = 0  # the moment at which to stop next

    def __init__(
        self, shell: Any, progress: mmap.mmap, lost: dict[int, Fault], seconds: float, pause: bool
    ) -> None:
        """The `lost` steps are left out. Each other has `seconds`, and may end with a `pause`."""
        self.shell, self.progress = shell, progress
        self.lost, self.seconds, self.pause = lost, seconds, pause
        self.names: dict[str, Any] = shell.user_ns
        self.answers = Explained(self.names)
        self.binders = Binders(self.names, self.answers.culprits)
        self.added: dict[int, set[str]] = {}  # by the steps that may bind names unseen
        self.lazy = False  # whether `annotations` has been imported from __future__
        self.home, self.pid = os.getcwd(), os.getpid()
        self._earlier: dict[str, Reply] = {}  # replies as they were before a blank cell or a `del`
        self._checked: dict[int, tuple[str, list[Any]]] = {}  # each check's answer and its footing

    def steps(
        self, cells: list[str], given: tuple[list[str], list[str]], is_first: bool
    ) -> Iterator[Fault | bool]:
        """Steps are numbered: first each cell is read, and then each statement is run.

        Yields True at the moment `until`, False at a pause, and the fault of a step past a limit.
        """
        correct = correct_functions(*given, self.shell.transform_cell)
        self.pieces = dict(enumerate(self._read(cells), len(cells)))
        foreseen = cache(lambda: Moments(self.pieces, self.added, set()))
        deadline = time.process_time() + 3 * self.seconds
        for step, piece in self.pieces.items():
            put_in(correct, self.names)  # each time, so that an alias or a default gets it too
            while step >= self.until:
                began = time.process_time()
                yield True
                deadline += deadline and time.process_time() - began
            if isinstance(piece, Unparsed):
                self.answers.fail(piece, Fault("error", piece.message), typed=True)
                continue
            # Only a notebook's first worker is asked for its moments.
            if piece.checks and is_first and not foreseen().is_settled(step):
                self._checked[step] = piece.checks, self._footing(piece.checks)
            if fault := self.lost.get(step):
                self.answers.fail(piece, fault)
            elif not self._is_leftover(piece):
                # Once a notebook has proved slow, experiments get less time than definitions.
                hurried = time.process_time() > deadline and not self._is_needed(piece)
                fault = self._run(step, piece, self.seconds / 20 if hurried else self.seconds)
                if fault and fault.kind in ("time", "memory"):
                    yield fault
                elif self.pause:
                    yield False
            if fault and fault.kind == "time":
                deadline = 0
        put_in(correct, self.names)

    def moments(self) -> Moments:
        checks = self._checked.items()
        same = {step for step, (name, then) in checks if is_same(then, self._footing(name))}
        return Moments(self.pieces, self.added, same)

    def reply(self, name: str) -> Reply:
        reply = self.answers.typed.get(name) or self.answers.reply(name)
        return self._earlier.get(name, reply) if reply is None or reply == "" else reply

    def _is_leftover(self, statement: Statement) -> bool:
        """Whether this is a stub that would replace the work above it."""
        return statement.is_stub and all(callable(self.names.get(n)) for n in statement.binds)

    def _read(self, cells: list[str]) -> list[Piece]:
        pieces: list[Piece] = []
        for step, cell in enumerate(cells):
            if step not in self.lost:
                PROGRESS.pack_into(self.progress, 0, step, self.seconds)
                pieces += split(cell, step, self.shell.transform_cell, "cell")
        return pieces

    def _run(self, step: int, statement: Statement, seconds: float) -> Fault | None:
        PROGRESS.pack_into(self.progress, 0, step, seconds)
        if statement.is_blank or statement.checks:
            kept = [statement.checks] if statement.checks else statement.binds
            self._earlier |= {name: self.reply(name) for name in kept}
        if statement.is_idle and self._is_ours(statement):
            return None
        before = set(self.names) if statement.binds_unseen else None
        try:
            with self.binders.watching(statement), cpu_limit(seconds):
                self._execute(statement)
        except BaseException as error:
            fault = self.answers.fault(error)
            if isinstance(error, SyntaxError) and error.filename == statement.filename:
                line = quote(statement.filename, error.lineno or 1)
                fault = Fault("error", f"SyntaxError: {error.msg}", [line])
            cause = self.answers.cause_of(error)
            kept_fault = cause if cause and cause.kind in FATAL else fault
            self.answers.fail(statement, kept_fault, typed=isinstance(error, NameError))
            return fault
        finally:
            if os.getpid() != self.pid:  # the statement forked, and this is its child
                os._exit(0)
            if before is not None:
                self.added[step] = self.names.keys() - before
        self.answers.succeed(statement)
        return None

    def _footing(self, name: str) -> list[Any]:
        return optional(lambda: footing(name, self.answers), list[Any]())

    def _is_ours(self, statement: Statement) -> bool:
        """Whether an idle statement calls the helper's command, and not one of the student's."""
        match statement.node:
            case ast.Expr(ast.Call(ast.Name(name), keywords=keywords)):
                return not keywords and self.names.get(name) is getattr(partition_lab, name)
        return True

    def _execute(self, statement: Statement) -> None:
        code = statement.code(self.lazy)
        self.lazy |= bool(code.co_flags & LAZY) and not statement.is_definition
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
        functions = ast.FunctionDef | ast.Lambda
        return {
            name
            for piece in self.pieces.values()
            if isinstance(piece, Statement)
            and any(isinstance(node, functions) for node in ast.walk(piece.node))
            for name in piece.reads
        }
