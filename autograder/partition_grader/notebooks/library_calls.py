"""Find answers that only hand their arguments to a library, by reading them. Nothing is run."""

import ast
import re
import warnings
from functools import cache

# NumPy is what answers are meant to be made of, but for what does a whole exercise.
_OURS_TO_USE = ("numpy.", "math.", "itertools.", "functools.", "operator.", "partition_lab.")
_READY_MADE = ("numpy.logaddexp.reduce", "numpy.trapezoid", "numpy.trapz")
_CONVERSIONS = {"float", "list", "tuple", "array", "asarray", "tensor", "as_tensor", "from_numpy"}
_CONVERSIONS |= {"Tensor", "float64", "copy", "numpy", "item", "detach", "astype", "double"}
_MAGIC = re.compile(r"^[ \t]*[%!].*$", re.MULTILINE)


def library_call(exercise: str, code: str, setup: str = "") -> str:
    """The full name of the function that this answer leaves its work to, or "".

    `setup` is the lesson's first cell, whose imports an answer may use.
    """
    given, telling = _setting(setup)
    if telling.isdisjoint(re.findall(r"\w+", code)):  # which spares parsing most answers
        return ""
    imports = dict(given)
    answer: ast.AST | None = None
    for statement in _parsed(code):
        imported = _imports(statement)
        imports |= imported
        match statement:
            case ast.FunctionDef(name=name) if name == exercise:
                answer = statement
            case ast.Assign(targets=[ast.Name(id=name), *_]) if name == exercise:
                answer = statement.value
            case ast.ImportFrom() if exercise in imported:
                answer = ast.Name(exercise)
    function = _delegate(answer, imports) if answer else ""
    return function if _is_library(function) else ""


@cache
def _setting(setup: str) -> tuple[dict[str, str], set[str]]:
    """What it imports, and words without one of which no answer can reach a library."""
    imports = {name: full for line in _parsed(setup) for name, full in _imports(line).items()}
    libraries = {name for name, full in imports.items() if _is_library(f"{full}.")}
    return imports, {"import", *libraries, *(full.split(".")[1] for full in _READY_MADE)}


def _parsed(code: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(_MAGIC.sub("", code)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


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
