"""Cut a cell into top-level statements, so that a bad one costs only itself."""

import ast
import linecache
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

MAX_JOINS = 100
"""How many unindented lines a string or bracket may span in a cell that has a syntax error."""

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(%%(\w+).*)")
_SKIPPED = {"demo", "timeit"}
_WRAPPERS = {"time", "capture", "prun"}
_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_UNFINISHED = ("was never closed", "unterminated triple-quoted", "unexpected EOF")
_DEFINES = re.compile(r"^(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
_ASSIGNS = re.compile(r"\s*(\w+)[ \t]*(?::[^=\n]*)?=(?!=)(.*)")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass
class Statement:
    filename: str
    node: ast.stmt

    @cached_property
    def binds(self) -> set[str]:
        return set(_bound(self.node))

    @property
    def line(self) -> int:
        return self.node.lineno

    @property
    def typed(self) -> str | None:
        """The right-hand side of an assignment."""
        if isinstance(self.node, ast.Assign | ast.AnnAssign) and self.node.value:
            return ast.get_source_segment(
                "".join(linecache.getlines(self.filename)), self.node.value
            )
        return None

    @property
    def is_stub(self) -> bool:
        """A function that can only raise NotImplementedError, or has nothing in it."""
        if not isinstance(self.node, ast.FunctionDef):
            return False
        body = [s for s in self.node.body if not _is_filler(s)]
        if not body:
            return True
        return _raises_not_implemented(body[0]) or (
            any(map(_raises_not_implemented, body))
            and not any(isinstance(n, ast.Return) for s in _before_raise(body) for n in ast.walk(s))
        )

    @property
    def is_blank(self) -> bool:
        """An assignment as it stands in an unanswered quiz cell."""
        node = self.node
        return (
            isinstance(node, ast.Assign)
            and isinstance(node.value, ast.Constant)
            and node.value.value in (None, ..., "")
        )


@dataclass
class Unparsed:
    """Lines that are not Python."""

    filename: str
    text: str
    line: int
    message: str

    @property
    def binds(self) -> set[str]:
        assignment = _ASSIGNS.match(self.text)
        return {assignment[1]} if assignment else set(_DEFINES.findall(self.text))

    @property
    def typed(self) -> str | None:
        assignment = _ASSIGNS.match(self.text)
        return assignment[2].partition("#")[0].strip() if assignment else None


def split(cell: str, filename: str, transform: Callable[[str], str]) -> list[Statement | Unparsed]:
    """`transform` turns IPython's syntax into Python. It is slow, so plain cells go without."""
    while magic := _CELL_MAGIC.match(cell):
        if magic[2] in _SKIPPED:
            return []
        if magic[2] not in _WRAPPERS:
            cell = cell[magic.start(1) :]
            break
        cell = cell[: magic.start(1)] + cell[magic.end(1) :]
    lines = [line + "\n" for line in cell.split("\n")]
    linecache.cache[filename] = (len(cell), None, lines, filename)
    try:
        return list(_parse(cell, 0, filename, transform))
    except _PARSE_ERRORS:
        return list(_salvage(lines, filename, transform))


def _parse(
    text: str, offset: int, filename: str, transform: Callable[[str], str]
) -> list[Statement]:
    try:
        tree = ast.parse("\n" * offset + text, filename)
    except SyntaxError:
        blank = text[: len(text) - len(text.lstrip())].count("\n")  # IPython drops these lines
        try:
            python = transform(text)
        except Exception:
            python, blank = text, 0
        tree = ast.parse("\n" * (offset + blank) + python, filename)
    return [Statement(filename, part) for node in tree.body for part in _one_import_each(node)]


def _salvage(
    lines: list[str], filename: str, transform: Callable[[str], str]
) -> Iterator[Statement | Unparsed]:
    """Parse from one unindented line to the next, and further only if something is left open."""
    edges, decorated = [0], lines[0].startswith("@")
    for number, line in enumerate(lines[1:], 1):
        if _STARTS_STATEMENT.match(line):
            if not decorated:
                edges.append(number)
            decorated = line.startswith("@")
    edges.append(len(lines))
    done = 0
    for i, start in enumerate(edges[:-1]):
        if start < done:
            continue
        errors: list[Exception] = []
        for end in edges[i + 1 : i + 1 + MAX_JOINS]:
            try:
                yield from _parse("".join(lines[start:end]), start, filename, transform)
                done, errors = end, []
                break
            except _PARSE_ERRORS as error:
                errors.append(error)
                if not any(sign in str(error) for sign in _UNFINISHED):
                    break
        if errors:
            yield unparsed(filename, "".join(lines[start : edges[i + 1]]), start + 1, errors[0])


def unparsed(filename: str, text: str, line: int, error: Exception) -> Unparsed:
    message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
    return Unparsed(filename, text, getattr(error, "lineno", None) or line, message)


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.Import) and len(node.names) > 1:
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    return [node]


def _bound(node: ast.AST) -> Iterator[str]:
    if isinstance(node, _SCOPES):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name):
        if isinstance(node.ctx, ast.Store):
            yield node.id
    elif isinstance(node, ast.Assign):
        for target in node.targets:
            yield from _bound(target)
    elif not isinstance(node, ast.Expr | ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _bound(child)


def _is_filler(node: ast.stmt) -> bool:
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )


def _raises_not_implemented(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Raise):
        return False
    raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
    return isinstance(raised, ast.Name) and raised.id == "NotImplementedError"


def _before_raise(body: list[ast.stmt]) -> list[ast.stmt]:
    return body[: list(map(_raises_not_implemented, body)).index(True)]
