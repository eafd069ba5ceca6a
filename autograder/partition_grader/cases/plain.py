"""Arguments as plain data. A function becomes its source and the values that it reads."""

import ast
import dis
import functools
import linecache
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from partition_lab.engine.arguments import Function, Imported, Partial, Tuple
from partition_lab.engine.calls import Rows
from partition_lab.engine.reach import globals_read

SECRET = "<secret"
"""How the file name of code starts if students must never see it."""
_LIBRARIES = {"numpy", "scipy", "partition_lab", *sys.stdlib_module_names}


class NotPlain(ValueError):
    """An argument that cannot be saved with a case."""


def plain(value: Any, within: tuple[FunctionType, ...] = ()) -> Any:
    """`within` holds the functions that read this value, outermost first."""
    match value:
        case np.generic() if value.dtype.kind in "biufU":
            return value
        case None | bool() | int() | float() | str() | Rows():
            return value
        case np.ndarray() if value.dtype.kind in "biuf":
            wide = {"b": bool, "f": np.float64}.get(value.dtype.kind, np.int64)
            return value.astype(wide, copy=False)
        case np.ndarray():
            raise NotPlain(f"an array of {value.dtype} cannot be saved. Use real numbers.")
        case list() | range():
            return [plain(item, within) for item in value]
        case tuple():
            return Tuple(plain(list(value), within))
        case dict() if all(isinstance(key, str) and key != "$" for key in value):
            return {key: plain(item, within) for key, item in value.items()}
        case functools.partial():
            return Partial(*(plain(x, within) for x in (value.func, [*value.args], value.keywords)))
        case ModuleType():
            if value.__name__.partition(".")[0] not in _LIBRARIES:
                raise NotPlain(
                    f"students may not have the module {value.__name__}. "
                    "Import the functions that you need from it by name."
                )
            return Imported(value.__name__)
    if home := _library_of(value):
        return Imported(f"{home}:{value.__name__}")
    if isinstance(value, FunctionType):
        return _function(value, within)
    raise NotPlain(
        f"a {type(value).__name__} cannot be saved. Use numbers, arrays, text, plain functions, "
        "and lists, tuples or dicts of those."
    )


def function_names(value: Any) -> Iterator[str]:
    """Of all the functions whose source some plain data holds."""
    if isinstance(value, Function):
        yield value.name
    if isinstance(value, Function | Partial | Tuple):
        value = vars(value)
    for item in value.values() if isinstance(value, dict) else value if type(value) is list else ():
        yield from function_names(item)


def _library_of(value: Any) -> str:
    for home in getattr(value, "__module__", None), "numpy", "scipy.special":
        found = getattr(sys.modules.get(home or ""), getattr(value, "__name__", ""), None)
        if home and home.partition(".")[0] in _LIBRARIES and found is value:
            return str(home)
    return ""


def _function(function: FunctionType, within: tuple[FunctionType, ...]) -> Function:
    code = function.__code__
    if code.co_filename.startswith(SECRET):
        called = "a lambda" if code.co_name == "<lambda>" else f"`{code.co_name}`"
        raise NotPlain(
            f"students get the source of such a function, and {called} is in a cell that they must "
            "not see. Define it in the first code cell. To vary it, use `functools.partial` or a "
            "function there that returns it."
        )
    if function in within:
        raise NotPlain(f"`{code.co_name}` and `{within[-1].__name__}` call each other.")
    name, source = _source(code)
    closed = zip(code.co_freevars, function.__closure__ or (), strict=True)
    reads = {n: function.__globals__[n] for n in globals_read(code) if n in function.__globals__}
    reads |= {n: cell.cell_contents for n, cell in closed}
    if reads.get(name) is function:
        del reads[name]
    elif name in reads:
        raise NotPlain(f"`{name}` reads another function of the same name. Rename one.")
    bound = reads, [*(function.__defaults__ or ())], function.__kwdefaults__ or {}
    return Function(name, source, *(plain(x, (*within, function)) for x in bound))


@functools.cache
def _definitions(text: str) -> list[ast.FunctionDef | ast.Lambda]:
    nodes = ast.walk(ast.parse(text))
    return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]


def _source(code: CodeType) -> tuple[str, str]:
    """A name, and a statement that binds it, bare of all that is evaluated at its definition."""
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename))
    spans = list(_spans(code))

    def is_it(node: ast.FunctionDef | ast.Lambda) -> bool:
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(d.lineno for d in node.decorator_list)])
            return (node.name, first) == (code.co_name, code.co_firstlineno)
        body = node.body
        start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
        here = code.co_name == "<lambda>" and node.lineno == code.co_firstlineno
        return here and all(start <= a and b <= end for a, b in spans)

    found = [node for node in _definitions(text) if is_it(node)]
    if not found:
        raise NotPlain(f"the source of `{code.co_name}` cannot be found.")
    node: Any = ast.parse(ast.unparse(found[-1])).body[0]  # a copy of the innermost
    node = getattr(node, "value", node)
    node.decorator_list, node.returns = [], None
    node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    for parameter in ast.walk(node.args):
        parameter.annotation = None  # type: ignore[attr-defined]
    if isinstance(node, ast.Lambda):
        return "_lambda", f"_lambda = {ast.unparse(node)}"
    return code.co_name, ast.unparse(node)


def _spans(code: CodeType) -> Iterator[tuple[Any, Any]]:
    """Where the values that the code loads stand in its file."""
    for op in dis.get_instructions(code):
        at = op.positions
        if op.opname.startswith("LOAD_") and at and at.end_col_offset:
            yield (at.lineno, at.col_offset), (at.end_lineno, at.end_col_offset)
