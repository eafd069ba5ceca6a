"""When, in the run of a notebook, an exercise is judged: at its check, and at the end.

A moment is the number of the step that would come next.
"""

import ast
import builtins
from collections.abc import Iterator, Mapping

from .statements import Piece, Statement
from .wire import END

MAX_CHECKS = 4
"""Of an exercise's checks, the first and the last few count."""


class Moments:
    def __init__(self, pieces: Mapping[int, Piece], added: Mapping[int, set[str]]) -> None:
        """`added` has the new names that each step left behind, if it has been run."""
        self.pieces, self.added = pieces, added
        # Each step that may alter what exists already, and the step from which that exists.
        self.upsets = dict(self._upsets())

    def of(self, name: str) -> list[int]:
        """In the order in which to try them. The end comes first if its answer is the same one."""
        checks = [step for step, piece in self.pieces.items() if piece.checks == name]
        steps = checks[:1] + checks[1:][1 - MAX_CHECKS :]
        drafts = [s for s, p in self.pieces.items() if name in p.binds and not p.is_stub]
        own = [step for step in drafts if self.pieces[step].is_definition][-1:] or drafts[:1]
        if own and own[0] > max(checks, default=-1):
            steps += self._after_cell(own[0])
        steps = [END if self._is_settled(step) else step for step in reversed(steps)]
        later = (piece for step, piece in self.pieces.items() if steps and step >= steps[0])
        is_replaced = any({name, "*"} & piece.binds and not piece.is_stub for piece in later)
        return list(dict.fromkeys([*steps, END] if is_replaced else [END, *steps]))

    def _after_cell(self, step: int) -> list[int]:
        """A script is one long cell, so also before the cell first alters what exists."""
        cell = self.pieces[step].cell
        end = 1 + max(s for s, piece in self.pieces.items() if piece.cell == cell)
        rebinds = (s for s, since in self.upsets.items() if step < s < end and since <= step)
        return [next((s for s in rebinds if self.pieces[s].binds), end), end]

    def _is_settled(self, moment: int) -> bool:
        """Whether all that follows only adds new names, so that the end is as good."""
        return not any(since < moment <= step for step, since in self.upsets.items())

    def _upsets(self) -> Iterator[tuple[int, int]]:
        since, unseen = dict.fromkeys(vars(builtins), -1), END
        for step, piece in self.pieces.items():
            if isinstance(piece, Statement) and not _only_binds(piece):
                yield step, -1
            elif piece.binds:
                yield step, min(since.get(name, unseen) for name in piece.binds)
            if piece.binds_unseen and step not in self.added:
                unseen = min(unseen, step)
            for name in piece.binds | self.added.get(step, set()):
                since.setdefault(name, min(unseen, step))


def _only_binds(statement: Statement) -> bool:
    node = statement.node
    if isinstance(node, ast.FunctionDef) and not node.decorator_list:
        runs: ast.AST = node.args
    elif isinstance(node, ast.Assign) and all(isinstance(t, ast.Name) for t in node.targets):
        runs = node.value
    else:
        return statement.is_idle
    return not any(isinstance(n, ast.Call | ast.Await | ast.NamedExpr) for n in ast.walk(runs))
