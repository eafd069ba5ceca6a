"""Mechanical mutants of a solution, to find what its cases cannot see."""

import ast
import copy
from collections.abc import Container, Iterator
from dataclasses import dataclass

_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.Pow: (ast.Mult,),
    ast.Lt: (ast.Gt,),
    ast.Gt: (ast.Lt,),
    ast.LtE: (ast.GtE,),
    ast.GtE: (ast.LtE,),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
}
_NAMES = {
    "sum": "mean",
    "mean": "sum",
    "max": "min",
    "min": "max",
    "exp": "log",
    "log": "exp",
    "zeros": "ones",
    "ones": "zeros",
    "random": "standard_normal",
    "standard_normal": "random",
}


@dataclass(frozen=True)
class Mutant:
    change: str  # the line before and after, which names it
    source: str


def mutants(source: str, lines: Container[int] = range(10**9)) -> list[Mutant]:
    """Each has one change, on one of `lines`."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    original = ast.unparse(tree)
    texts = dict.fromkeys(ast.unparse(mutated) for mutated in _mutations(tree, lines))
    return [Mutant(_change(original, text), text) for text in texts if text != original]


def _mutations(node: ast.AST, lines: Container[int], line: int = 0) -> Iterator[ast.AST]:
    """Copies of a tree, each with one change."""
    line = getattr(node, "lineno", line)
    yield from _replacements(node) if line in lines else ()
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST) and field not in ("annotation", "returns"):
            yield from (_with(node, field, changed) for changed in _mutations(value, lines, line))
        for at, item in enumerate(value if isinstance(value, list) else ()):
            for changed in _mutations(item, lines, line) if isinstance(item, ast.AST) else ():
                yield _with(node, field, [*value[:at], changed, *value[at + 1 :]])


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    yield from (operator() for operator in _OPERATORS.get(type(node), ()))
    match node:
        case ast.BinOp(left, _, right):
            yield from (left, right)
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(value=int(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Constant(value=float(number)):
            yield from (ast.Constant(number * 1.2 or 0.2), ast.Constant(number + 1))
        case ast.Attribute(value, "T"):
            yield value
        case ast.Attribute(attr=attr) if attr in _NAMES:
            yield _with(node, "attr", _NAMES[attr])
        case ast.Call(ast.Attribute(value, "copy"), []):
            yield value
        case ast.Call(ast.Name("range"), [stop]):
            for operator in (ast.Add(), ast.Sub()):
                yield _with(node, "args", [ast.BinOp(stop, operator, ast.Constant(1))])
        case ast.Call(args=args, keywords=keywords):
            yield from args[:1] if len(args) == 1 else ()
            for keyword in keywords:
                yield _with(node, "keywords", [k for k in keywords if k is not keyword])
        case ast.Assign() | ast.AugAssign() | ast.Expr():
            yield ast.Pass()


def _with(node: ast.AST, field: str, value: object) -> ast.AST:
    changed = copy.copy(node)
    setattr(changed, field, value)
    return changed


def _change(original: str, mutated: str) -> str:
    pairs = zip(original.splitlines(), mutated.splitlines(), strict=False)
    return next(f"{old.strip()}  ->  {new.strip()}" for old, new in pairs if old != new)
