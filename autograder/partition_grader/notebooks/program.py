"""The code of a notebook, in the order in which it is run."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from textwrap import dedent

from partition_grader.notebooks.metadata import Notebook

MAX_CODE = 50_000

_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_UNTOUCHED = re.compile(r'raise NotImplementedError|\A\s*\w+ *= *(?:\.\.\.|""|None)\s*\Z')
_SKIPPING_MAGIC = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(?:demo|timeit)\b.*")


@dataclass(frozen=True)
class Program:
    cells: list[str]
    places: list[int | None]  # each one's index among the notebook's cells, if it is theirs

    def quote(self, spans: Sequence[Sequence[int]], given: Collection[str] = ()) -> str:
        """The statements that a worker has pointed at, without those from cells in `given`."""
        theirs = [s for s in spans[1:] if self.cells[s[0]].strip() not in given]
        pieces = (
            dedent("\n".join(self.cells[cell].split("\n")[max(first, 1) - 1 : last]))
            for cell, first, last in sorted(map(tuple, [*spans[:1], *theirs]))
        )
        return "\n\n".join(dict.fromkeys(pieces))[:MAX_CODE]


def program(
    notebook: Notebook, names: Collection[str], setup: str = "", given: Collection[str] = ()
) -> Program:
    """`setup`, then every code cell and any answer that stands only in a cell that is not run.

    `names` are those of the answers, and `given` holds the lesson's own cells, which have none.
    """
    cells = notebook["cells"]
    runs = [c["cell_type"] == "code" and not _SKIPPING_MAGIC.match(c["source"]) for c in cells]
    code = [cell["source"] for cell, run in zip(cells, runs, strict=True) if run]
    first: list[tuple[str, int | None]] = [(setup, None)] if setup else []
    rest: list[tuple[str, int | None]] = []
    for place, (cell, run) in enumerate(zip(cells, runs, strict=True)):
        source = cell["source"]
        held = [] if run or source.strip() in given else [n for n in names if binds(source, n)]
        rivals = [[text for text in code if binds(text, name)] for name in held]
        if any(all(map(_UNTOUCHED.search, texts)) for texts in rivals):
            # Where a stub stands too, the answer goes first, so that the stub's check sees it.
            source = _SKIPPING_MAGIC.sub(r"\1", _FENCE.sub("", source))
            (first if any(rivals) else rest).append((source, place))
        elif cell["cell_type"] == "code":
            rest.append((source, place))
    # With no drafts, a cell keeps the number that the student counts in an error message.
    both = rest if [text for text, _ in first] == [text for text, _ in rest[:1]] else first + rest
    return Program([text for text, _ in both], [place for _, place in both])


def binds(source: str, name: str) -> bool:
    if name not in source:
        return False
    name = re.escape(name)
    return bool(re.search(rf"^(?:[ \t]*def +{name} *\(|{name} *=(?!=))", source, re.MULTILINE))
