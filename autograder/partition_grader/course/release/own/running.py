"""Run an instructor's cells in this process, and name the cell and the line of what goes wrong."""

import ast
import contextlib
import difflib
import inspect
import io
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from partition_grader.cases.plain import SECRET
from partition_grader.errors import UserError
from partition_lab.engine.calls import CPU_SECONDS
from partition_lab.engine.namespace import TimeUp, cpu_limit

Names = dict[str, Any]
_MAGIC = re.compile(r"^([ \t]*)(?:%%?[a-z]|![\w./]).*$", re.MULTILINE)
_SCOPE = (
    " A cell may use the first code cell and the exercises above it, but no other cell, and a "
    "solution cannot see its own cases."
)


class Flaw(Exception):
    """Something that the author has to mend. `blamed` adds which cell it is in."""


def _parse(source: str, file: str = "<cell>") -> ast.Module:
    try:
        return ast.parse(source, file)
    except SyntaxError:  # IPython's own commands set nothing that an exercise could need
        return ast.parse(_MAGIC.sub(r"\1pass", source), file)


def run(source: str, names: Names, label: str, secret: bool = True) -> None:
    file = f"{SECRET if secret else '<'} {label}>"
    tree = _parse(source, file)
    # A function of the first cell may go into a case, and then its source is parsed again.
    text = source if secret else _MAGIC.sub(r"\1pass", source)
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    with cpu_limit(6 * CPU_SECONDS), contextlib.redirect_stdout(io.StringIO()):
        exec(compile(tree, file, "exec"), names)


def first_cell(source: str) -> Names:
    names: Names = {"__name__": "lesson"}
    with blamed("the first code cell"):
        run(source, names, "the first code cell", secret=False)
    return names


@contextlib.contextmanager
def beside(folder: Path) -> Iterator[None]:
    """Data files and modules are found beside the notebook, as they are in a kernel."""
    sys.path.append(str(folder))
    written, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with contextlib.chdir(folder):
            yield
    finally:
        sys.dont_write_bytecode = written
        sys.path.remove(str(folder))


@contextlib.contextmanager
def blamed(cell: str) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except SyntaxError as error:
        raise UserError(f"In {cell}, line {error.lineno}: SyntaxError: {error.msg}.") from None
    except (Exception, TimeUp, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f.lineno for f in frames if f.filename.endswith(f" {cell}>")]
        if not lines and isinstance(error, Flaw | ValueError):
            raise UserError(f"In {cell}: {error}") from None
        where = f", line {lines[-1]}" if lines else ""
        raise UserError(
            f"In {cell}{where}: {explained(f'{type(error).__name__}: {error}')}"
        ) from None


def explained(message: str) -> str:
    return message.rstrip(".") + "." + _SCOPE * message.startswith("NameError")


def settings(source: str, names: Names, known: Collection[str]) -> Names:
    """The known names that the source sets. One that it sets and never reads may be misspelt."""
    tree = _parse(source)
    read = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    targets = (t for s in tree.body for t in getattr(s, "targets", [getattr(s, "target", s)]))
    bound = [t.id if isinstance(t, ast.Name) else getattr(t, "name", "") for t in targets]
    for name in bound:
        close = difflib.get_close_matches(name.upper(), known, n=1, cutoff=0.75)
        if name not in known and name not in read and (close or name.isupper()):
            advice = f"Did you mean {close[0]}?" if close else f"It may set {', '.join(known)}."
            raise Flaw(f"`{name}` is never used. {advice}")
    return {name: names[name] for name in bound if name in known}


def wrong_ways(names: Names) -> Iterator[tuple[str, str, Callable[..., Any], str]]:
    """Each function called `wrong_...`: its name, that name in words, itself, and its hint."""
    for name, function in names.items():
        if name.startswith("wrong"):
            if not inspect.isfunction(function) or not (hint := inspect.getdoc(function)):
                raise Flaw(f"`{name}` must be a function whose docstring is the student's hint.")
            yield name, name.removeprefix("wrong_").replace("_", " "), function, hint
