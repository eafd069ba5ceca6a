"""Remember why a name is not what the notebook meant it to be."""

import ast
import importlib
import linecache
import sys
from dataclasses import replace
from typing import Any

from partition_lab.engine.calls import Fault
from partition_lab.engine.namespace import Namespace

from .statements import Piece, Statement


class Explained(Namespace):
    """Traces a NameError back to the statement that should have bound the name."""

    def __init__(self, names: dict[str, Any]) -> None:
        super().__init__(names)
        self.failed: dict[str, Fault] = {}  # names whose last binding did not happen
        self.culprits: dict[str, Piece] = {}  # the statement in which it did not
        self.typed: dict[str, str] = {}  # and what stood on its right, if that was no Python value
        self.guarded: dict[str, str] = {}  # the module behind each name imported in a `try`

    def succeed(self, statement: Statement) -> None:
        if isinstance(statement.node, ast.Try):
            self.guarded |= _imports(statement.node)
        for name in () if statement.is_stub else statement.binds:
            self.typed.pop(name, None)
            self.failed.pop(name, None)
            self.culprits.pop(name, None)

    def fail(self, statement: Piece, fault: Fault, typed: bool = False) -> None:
        if not fault.lines:
            fault = replace(fault, lines=[quote(statement.filename, statement.line)])
        text = statement.typed if typed and statement.binds else None
        for name in statement.binds:
            self.failed[name], self.culprits[name] = fault, statement
            if text:
                self.typed[name] = text
            elif text is None:
                self.typed.pop(name, None)

    def cause_of(self, error: BaseException) -> Fault | None:
        """Why the name that an error misses is unbound."""
        name = error.name if isinstance(error, NameError) else None
        return self.cause(name) if name else None

    def cause(self, name: str) -> Fault | None:
        """Why a name is unbound."""
        if name in self.failed:
            return self.failed[name]
        if name in self.guarded and self.guarded[name] not in sys.modules:
            try:
                importlib.import_module(self.guarded[name])
            except Exception as error:
                return super().fault(error)
        return self.failed.get("*")

    def fault(self, error: BaseException) -> Fault:
        fault = super().fault(error)
        cause = self.cause_of(error)
        if cause is None or cause.kind == "stub":
            return fault
        if cause.kind == "import":
            return replace(cause, lines=fault.lines)
        message = f"{fault.message}, because of an earlier error. {cause.message}"
        return replace(fault, message=message, lines=[*cause.lines[-2:], *fault.lines])


def quote(filename: str, line: int) -> str:
    return f"{filename.strip('<>')}, line {line}: {linecache.getline(filename, line).strip()}"


def _imports(tree: ast.AST) -> dict[str, str]:
    found: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found |= {a.asname or a.name.partition(".")[0]: a.name for a in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            found |= {a.asname or a.name: node.module for a in node.names}
    return found
