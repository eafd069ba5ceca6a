"""Cut a cell into top-level statements, so that a bad one costs only itself."""

import __future__

import ast
import linecache
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from types import CodeType

LAZY = __future__.annotations.compiler_flag
MAX_JOINS = 100
"""How many unindented lines a string or bracket may span in a cell that has a syntax error."""

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(%%(\w+).*)")
_SKIPPED = {"demo", "timeit"}
_WRAPPERS = {"time", "capture", "prun"}
_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b|\.\.\.)[^\s#)\]}]")
_UNFINISHED = ("was never closed", "unterminated triple-quoted", "unexpected EOF")
_DEFINES = re.compile(r"^(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
_ASSIGNS = re.compile(r"\s*(\w+)[ \t]*(?::[^=\n]*)?=(?!=)(.*)")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(eq=False)
class Statement:
    filename: str
    cell: int
    node: ast.stmt

    @cache  # noqa: B019 (statements last as long as their process)
    def code(self, lazy: bool = False) -> CodeType:
        """`lazy` leaves annotations unevaluated. As in Python 3.14, a function's always are."""
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | (LAZY if lazy or self.is_definition else 0)
        return compile(ast.Module([self.node], []), self.filename, "exec", flags, dont_inherit=True)

    @property
    def span(self) -> list[int]:
        """Its cell, and its first and last lines there."""
        first = min(n.lineno for n in (self.node, *getattr(self.node, "decorator_list", ())))
        return [self.cell, first, self.node.end_lineno or first]

    @cached_property
    def reads(self) -> set[str]:
        """The names that it uses and does not set itself."""
        nodes = list(ast.walk(self.node))
        names = [n for n in nodes if isinstance(n, ast.Name)]
        local = {n.id for n in names if isinstance(n.ctx, ast.Store)}
        return {n.id for n in names} - local - {n.arg for n in nodes if isinstance(n, ast.arg)}

    @cached_property
    def is_idle(self) -> bool:
        """A bare string, or one of the helper's commands that do nothing in a worker."""
        match self.node:
            case ast.Expr(ast.Call(ast.Name("check" | "ask" | "nudge"), [ast.Constant()])):
                return True
        return _is_filler(self.node)

    @property
    def binds_unseen(self) -> bool:
        """Whether it may bind names that it does not spell, as `import *` and `%run` do."""
        return "*" in self.binds or (isinstance(self.node, ast.Expr) and not self.is_idle)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef)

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

    @cached_property
    def checks(self) -> str | None:
        """The name in `check("name")` or `check(name)`."""
        match self.node:
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)) | ast.Name(name)])):
                return name
        return None

    @cached_property
    def is_stub(self) -> bool:
        """A function that can only raise NotImplementedError, or has nothing in it."""
        if not isinstance(self.node, ast.FunctionDef):
            return False
        for node in self.node.body:
            if _raises_not_implemented(node):
                before = self.node.body[: self.node.body.index(node)]
                return not any(isinstance(n, ast.Return) for s in before for n in ast.walk(s))
        return all(map(_is_filler, self.node.body))

    @property
    def is_blank(self) -> bool:
        """An assignment as it stands in an unanswered quiz cell."""
        node = self.node
        return (
            isinstance(node, ast.Assign)
            and isinstance(node.value, ast.Constant)
            and node.value.value in (None, ..., "")
        )


@dataclass(eq=False)
class Unparsed:
    """Lines that are not Python."""

    filename: str
    cell: int
    text: str
    start: int  # the line that the text starts on
    line: int  # the line of the error
    message: str

    checks = None
    is_stub = binds_unseen = False
    is_definition = True
    reads = frozenset[str]()

    @property
    def span(self) -> list[int]:
        return [self.cell, self.start, self.start + self.text.rstrip().count("\n")]

    @property
    def binds(self) -> set[str]:
        assignment = _ASSIGNS.match(self.text)
        return {assignment[1]} if assignment else set(_DEFINES.findall(self.text))

    @property
    def typed(self) -> str | None:
        assignment = _ASSIGNS.match(self.text)
        return assignment[2].partition("#")[0].strip() if assignment else None


Piece = Statement | Unparsed


def split(cell: str, number: int, transform: Callable[[str], str], label: str) -> list[Piece]:
    """`transform` turns IPython's syntax into Python. It is slow, so plain cells go without."""
    filename = f"<{label} {number + 1}>"
    while magic := _CELL_MAGIC.match(cell):
        if magic[2] in _SKIPPED:
            return []
        if magic[2] not in _WRAPPERS:
            cell = cell[magic.start(1) :]
            break
        cell = cell[: magic.start(1)] + cell[magic.end(1) :]
    lines = [line + "\n" for line in cell.split("\n")]
    linecache.cache[filename] = (len(cell), None, lines, filename)  # every lesson has a cell 1
    try:
        return _statements(cell, filename, number, transform)
    except _PARSE_ERRORS:
        return _salvage(lines, filename, number, transform)


@cache
def _statements(
    cell: str, filename: str, number: int, transform: Callable[[str], str]
) -> list[Piece]:
    return [Statement(filename, number, node) for node in _parse(cell, 0, filename, transform)]


def _parse(
    text: str, offset: int, filename: str, transform: Callable[[str], str]
) -> list[ast.stmt]:
    try:
        tree = ast.parse(text, filename)
    except SyntaxError:
        blank = text[: len(text) - len(text.lstrip())].count("\n")  # IPython drops these lines
        try:
            python = "\n" * blank + transform(text)
        except Exception:
            python = text
        tree = ast.parse(python, filename)
    if offset:
        ast.increment_lineno(tree, offset)
    return [part for node in tree.body for part in _one_import_each(node)]


def _salvage(
    lines: list[str], filename: str, cell: int, transform: Callable[[str], str]
) -> list[Piece]:
    """Parse from one unindented line to the next, and further only if something is left open."""
    pieces: list[Piece] = []
    edges, done = _edges(lines), 0
    for i, start in enumerate(edges[:-1]):
        if start < done:
            continue
        errors: list[Exception] = []
        for end in edges[i + 1 : i + 1 + MAX_JOINS]:
            try:
                nodes = _parse("".join(lines[start:end]), start, filename, transform)
                pieces += [Statement(filename, cell, node) for node in nodes]
                done, errors = end, []
                break
            except _PARSE_ERRORS as error:
                errors.append(error)
                if not any(sign in str(error) for sign in _UNFINISHED):
                    break
        if errors:
            line = start + (getattr(errors[0], "lineno", None) or 1)
            message = f"{type(errors[0]).__name__}: {getattr(errors[0], 'msg', errors[0])}"
            if "unexpected indent" in message and pieces and _is_cut_short(pieces[-1]):
                start = pieces.pop().line - 1
            text = "".join(lines[start : edges[i + 1]])
            pieces.append(Unparsed(filename, cell, text, start + 1, line, message))
    return pieces


def _edges(lines: list[str]) -> list[int]:
    edges, decorated = [0], lines[0].startswith("@")
    for number, line in enumerate(lines[1:], 1):
        if _STARTS_STATEMENT.match(line):
            if not decorated:
                edges.append(number)
            decorated = line.startswith("@")
    return [*edges, len(lines)]


def _is_cut_short(piece: Piece) -> bool:
    """Whether this can be the first half of a function in which one line lost its indent."""
    return (
        isinstance(piece, Statement)
        and isinstance(piece.node, ast.FunctionDef)
        and not isinstance(piece.node.body[-1], ast.Return)
    )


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
        if not isinstance(node.ctx, ast.Load):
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
