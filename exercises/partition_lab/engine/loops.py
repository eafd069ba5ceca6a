"""Recognise a `while` loop that cannot end, so that nobody waits for the time limit.

Only a proof counts. A loop that might still end gets all of its time.
"""

import ast
import linecache
from collections.abc import Iterator
from functools import lru_cache
from numbers import Number
from types import FrameType

import numpy as np

_EXITS = (ast.Break, ast.Return, ast.Raise, ast.Yield, ast.YieldFrom, ast.Await)
_CATCHERS = (ast.Try, ast.TryStar, ast.With)


def is_endless(frame: FrameType | None, caller: FrameType) -> bool:
    """Whether a notebook's code, anywhere between `caller` and `frame`, is in such a loop."""
    frames: list[FrameType] = []
    while frame is not None and frame is not caller:
        if frame.f_globals.get("__name__") == "__main__":
            frames.insert(0, frame)
        frame = frame.f_back
    for frame in frames:
        tree = _parsed("".join(linecache.getlines(frame.f_code.co_filename)))
        if tree is None:
            return False
        for block in _blocks(tree, frame):
            if isinstance(block, _CATCHERS):  # an error may be how a loop inside is meant to end
                return False
            if isinstance(block, ast.While) and _cannot_end(block, frame):
                return True
    return False


@lru_cache(maxsize=16)
def _parsed(source: str) -> ast.Module | None:
    try:
        return ast.parse(source) if source else None
    except (SyntaxError, ValueError, RecursionError):
        return None


def _blocks(tree: ast.AST, frame: FrameType) -> Iterator[ast.stmt]:
    """The statements of the frame's own code whose body it is running, outermost first."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.While, *_CATCHERS)) and node.lineno >= frame.f_code.co_firstlineno:
            last = node.body[-1] if isinstance(node, ast.While) else node
            if node.lineno <= (frame.f_lineno or 0) <= (last.end_lineno or 0):
                yield node


def _cannot_end(loop: ast.While, frame: FrameType) -> bool:
    nodes = list(ast.walk(loop))
    if any(isinstance(node, _EXITS) for node in nodes):
        return False
    written = {n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
    own = set(frame.f_code.co_varnames) - set(frame.f_code.co_cellvars) - written
    values = {name: value for name, value in frame.f_locals.items() if name in own}

    def is_fixed(node: ast.AST) -> bool:
        match node:
            case ast.Name(name):
                return isinstance(values.get(name), Number)
            case ast.Call(ast.Name("len"), [ast.Name(name)]):
                return isinstance(values.get(name), np.ndarray)
            case ast.Attribute(ast.Name(name), "shape" | "size"):
                return isinstance(values.get(name), np.ndarray)
            case ast.Compare() | ast.BoolOp() | ast.BinOp() | ast.UnaryOp() | ast.Subscript():
                parts = ast.iter_child_nodes(node)
                return all(is_fixed(part) for part in parts if isinstance(part, ast.expr))
        return isinstance(node, ast.Constant)

    return is_fixed(loop.test)
