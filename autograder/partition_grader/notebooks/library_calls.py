"""Find answers that only hand their arguments to a library, by reading them. Nothing is run."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence

# NumPy is what answers are meant to be made of, but for what does a whole exercise.
_OURS_TO_USE = ("numpy.", "math.", "itertools.", "functools.", "operator.", "partition_lab.")
_READY_MADE = ("numpy.logaddexp.reduce", "numpy.trapezoid", "numpy.trapz")
_CONVERSIONS = {"float", "list", "tuple", "array", "asarray", "tensor", "as_tensor", "from_numpy"}
_CONVERSIONS |= {"Tensor", "float64", "copy", "numpy", "item", "detach", "astype", "double"}
_MAGIC = re.compile(r"^[ \t]*[%!].*$", re.MULTILINE)
_MAX_CELL = 100_000


def library_calls(cells: Sequence[str], exercises: Sequence[str]) -> dict[str, str]:
    """For each exercise that is answered so, the library function's full name."""
    imports: dict[str, str] = {}
    answers: dict[str, ast.AST] = {}
    for statement in _statements(cells, exercises):
        imported = _imports(statement)
        imports |= imported
        if isinstance(statement, ast.FunctionDef):
            answers[statement.name] = statement
        elif isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            answers[statement.targets[0].id] = statement.value
        elif isinstance(statement, ast.ImportFrom):
            answers |= {name: ast.Name(name) for name in imported}
    called = {name: _delegate(answers[name], imports) for name in exercises if name in answers}
    return {name: function for name, function in called.items() if _is_library(function)}


def _statements(cells: Sequence[str], exercises: Sequence[str]) -> Iterator[ast.stmt]:
    for cell in cells:
        if len(cell) <= _MAX_CELL and ("import" in cell or any(x in cell for x in exercises)):
            try:
                with warnings.catch_warnings(action="ignore"):
                    tree = ast.parse(_MAGIC.sub("", cell))
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
            yield from tree.body


def _imports(statement: ast.stmt) -> dict[str, str]:
    found = {}
    for node in (statement, *getattr(statement, "body", ())):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                found[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            found |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    return found


def _delegate(answer: ast.AST, imports: dict[str, str]) -> str:
    """The one imported function that does all of an answer's work, or ""."""
    if isinstance(answer, ast.Call) and _full_name(answer.func, imports) == "functools.partial":
        answer = answer.args[0] if answer.args else answer
    if not isinstance(answer, ast.FunctionDef | ast.Lambda):
        return _full_name(answer, imports)
    body = answer.body if isinstance(answer, ast.FunctionDef) else [answer.body]
    nodes = [node for part in body for node in ast.walk(part)]
    own_work = ast.BinOp | ast.AugAssign | ast.For | ast.While | ast.comprehension | ast.Compare
    if any(isinstance(node, own_work) for node in nodes):
        return ""
    calls = [n.func for n in nodes if isinstance(n, ast.Call) and not _converts(n.func)]
    return _full_name(calls[0], imports) if len(calls) == 1 else ""


def _converts(function: ast.expr) -> bool:
    return getattr(function, "attr", getattr(function, "id", "")) in _CONVERSIONS


def _full_name(node: ast.AST, imports: dict[str, str]) -> str:
    attributes: list[str] = []
    while isinstance(node, ast.Attribute):
        attributes.insert(0, node.attr)
        node = node.value
    known = isinstance(node, ast.Name) and imports.get(node.id)
    return ".".join([known, *attributes]) if known else ""


def _is_library(function: str) -> bool:
    return function in _READY_MADE or bool(function) and not function.startswith(_OURS_TO_USE)
