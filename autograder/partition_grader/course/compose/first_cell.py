"""Merge the first code cells of several lessons: their imports and their shared helpers."""

import ast
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from partition_grader.errors import UserError


@dataclass(frozen=True)
class _Statement:
    lesson: str
    node: ast.stmt
    source: str

    @property
    def binds(self) -> set[str]:
        if isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            return {self.node.name}
        names = (n for n in ast.walk(self.node) if isinstance(n, ast.Name))
        return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def merge(cells: Mapping[str, str], texts: Mapping[str, str], standard: Mapping[str, str]) -> str:
    """Every import, and the helpers that each lesson's share of the notebook, in `texts`, names.

    Where two lessons define a name differently, its code in `standard` settles it, if it has any.
    """
    imports: list[ast.Import | ast.ImportFrom] = []
    helpers: list[_Statement] = []
    for lesson, cell in cells.items():
        statements = _statements(lesson, cell)
        imports += [s.node for s in statements if isinstance(s.node, ast.Import | ast.ImportFrom)]
        others = [s for s in statements if not isinstance(s.node, ast.Import | ast.ImportFrom)]
        for new in _used(others, texts[lesson]):
            old = next((s for s in helpers if s.lesson != lesson and _overlap(s, new)), None)
            if old is None:
                helpers.append(new)
            elif ast.dump(old.node) != ast.dump(new.node):
                helpers[helpers.index(old)] = _settled(old, new, standard)
    return "\n\n\n".join(filter(None, [_import_lines(imports), *(s.source for s in helpers)]))


def functions_in(cell: str) -> dict[str, str]:
    found = _statements("", cell)
    return {s.node.name: s.source for s in found if isinstance(s.node, ast.FunctionDef)}


def _statements(lesson: str, cell: str) -> list[_Statement]:
    lines = cell.splitlines()
    magics_as_calls = re.sub(r"^[%!].*", lambda line: f"magic({line[0]!r})", cell, flags=re.M)
    try:
        nodes = ast.parse(magics_as_calls).body
    except SyntaxError as error:
        raise UserError(f"The first code cell of {lesson} cannot be read: {error}.") from None
    found, start = [], 0
    for node in nodes:  # from the end of the last one, which keeps comments and decorators
        source = "\n".join(lines[start : node.end_lineno]).strip("\n")
        start = node.end_lineno or start
        if not _finds_the_helper(node):
            found.append(_Statement(lesson, node, source))
    return found


def _finds_the_helper(node: ast.stmt) -> bool:
    """Such statements name their lesson's zip, so the new notebook gets its own."""
    return bool(
        re.match(r"(def |del )?_find_helper\b|try:\s+import partition_lab\n", ast.unparse(node))
    )


def _used(statements: list[_Statement], text: str) -> list[_Statement]:
    """A function that nothing names is left out. Other statements may matter in any way."""
    kept = [s for s in statements if not isinstance(s.node, ast.FunctionDef)]
    while True:
        words = set(re.findall(r"\w+", "\n".join([text, *(s.source for s in kept)])))
        if not (more := [s for s in statements if s not in kept and s.binds & words]):
            return [s for s in statements if s in kept]
        kept += more


def _overlap(one: _Statement, other: _Statement) -> bool:
    return bool(one.binds & other.binds) or one.source == other.source


def _settled(old: _Statement, new: _Statement, standard: Mapping[str, str]) -> _Statement:
    name = min(old.binds & new.binds)
    if name not in standard:
        raise UserError(
            f"{old.lesson} and {new.lesson} each define `{name}` in their first code cell, but "
            "not in the same way. Rename one, or make the two the same."
        )
    return _statements(old.lesson, standard[name])[0]


def _import_lines(nodes: list[ast.Import | ast.ImportFrom]) -> str:
    plain, named = set(), defaultdict[str, set[str]](set)
    for node in nodes:
        aliases = map(ast.unparse, node.names)
        if isinstance(node, ast.Import):
            plain |= {f"import {alias}" for alias in aliases}
        else:
            named[node.module or ""].update(aliases)
    froms = [f"from {module} import {', '.join(sorted(named[module]))}" for module in sorted(named)]
    return "\n".join([*sorted(plain), *froms])
