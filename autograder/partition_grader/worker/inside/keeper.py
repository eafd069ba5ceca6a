"""Keep later cells from undoing an answer by accident.

A student sees each check pass where it stands, but is judged on what the whole notebook leaves.
"""

import ast
import builtins
import contextlib
from collections.abc import Iterator
from typing import Any

from .statements import Statement


class Keeper:
    def __init__(self, names: dict[str, Any], statements: list[Statement]) -> None:
        self.names, self.statements = names, statements
        self.functions: dict[str, Any] = {}  # each name's last function that is not a stub
        self.last_check = {s.checks: s for s in statements if s.checks}
        self.checked: set[str] = set()  # names whose last check has gone by

    def is_leftover(self, statement: Statement) -> bool:
        """Whether this is a stub that would replace the work above it."""
        return statement.is_stub and all(callable(self.names.get(n)) for n in statement.binds)

    @contextlib.contextmanager
    def watching(self, statement: Statement) -> Iterator[None]:
        if statement.checks and self.last_check[statement.checks] is statement:
            self.checked.add(statement.checks)
        imports = isinstance(statement.node, ast.ImportFrom)
        kept = {n: self.functions[n] for n in self.checked & self.functions.keys() if imports}
        yield
        # Importing SciPy's function of the same name, to compare, does not answer the exercise.
        self.names.update(kept)
        if not statement.is_stub:
            bound = {name: self.names.get(name) for name in statement.binds}
            self.functions |= {name: value for name, value in bound.items() if callable(value)}

    def restore(self, name: str) -> None:
        """Undo `softmax = softmax(x)` or `del softmax`."""
        if name in self.functions and not callable(self.names.get(name)):
            self.names[name] = self.functions[name]

    def restore_helpers(self) -> None:
        """Undo `sigmoid = sigmoid(x)` or `sum = 0`, where a function calls that name."""
        shadows = {n: getattr(builtins, n) for n in self.names.keys() & vars(builtins).keys()}
        spoilt = {
            name: function
            for name, function in (shadows | self.functions).items()
            if callable(function) and not callable(self.names.get(name))
        }
        if spoilt:
            called = {
                node.func.id
                for function in functions_in(self.statements)
                for node in ast.walk(function)
                if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
            }
            self.names.update({name: spoilt[name] for name in called & spoilt.keys()})


def functions_in(statements: list[Statement]) -> Iterator[ast.AST]:
    for statement in statements:
        for node in ast.walk(statement.node):
            if isinstance(node, ast.FunctionDef | ast.Lambda):
                yield node
