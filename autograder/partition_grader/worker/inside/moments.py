"""When, in the run of a notebook, an exercise is judged: at its check, and at the end.

A moment is the number of the step that would come next.
"""

import ast
import builtins
from collections.abc import Iterator, Mapping

from .statements import Piece, Statement
from .wire import END

MAX_TRIES = 4
"""Of an exercise's checks, and of its definitions, the first and the last few count."""


class Moments:
    def __init__(
        self, pieces: Mapping[int, Piece], added: Mapping[int, set[str]], same: set[int]
    ) -> None:
        """`added` has the new names that each step left behind, if it has been run.

        `same` has the checks whose answer is known to act at the end just as it did then.
        """
        self.pieces, self.added, self.same = pieces, added, same
        self.firsts = {  # the step that first binds each name that Python does not have
            name: step
            for step in reversed([*pieces])
            for name in pieces[step].binds | added.get(step, set())
            if name not in vars(builtins)
        }
        # Each step that may alter what exists already, and the step from which that exists.
        self.upsets = dict(self._upsets())

    def of(self, name: str) -> list[int]:
        """Latest first, which is how equal failures rank. The end is last, or in a check's place.

        They are tried in this order, so the end also leads the list if its answer is the same one.
        """
        checks = [step for step, piece in self.pieces.items() if piece.checks == name]
        drafts = [s for s, p in self.pieces.items() if name in p.binds and not p.is_stub]
        own = _few([step for step in drafts if self.pieces[step].is_definition] or drafts[:1])
        steps = _few(checks)
        for ready in {*own, *map(self._last_helper, own)}:
            steps += [check for check in checks if check > ready][:1] or self._after_cell(ready)
        moments = {s: END if self.is_settled(s) else s for s in sorted(steps, reverse=True)}
        latest = next(iter(moments.values()), END)
        later = (piece for step, piece in self.pieces.items() if step >= latest)
        is_replaced = any({name, "*"} & piece.binds and not piece.is_stub for piece in later)
        kept = (moment for step, moment in moments.items() if moment != END or step in checks)
        ranked = list(dict.fromkeys([*kept, END]))
        return ranked if is_replaced or ranked[0] == END else [END, *ranked]

    def _last_helper(self, step: int) -> int:
        """The step from which all that a definition needs is there. It may stand below it."""
        needed = [step]
        for one in needed:  # grows as it goes
            found = {self.firsts[name] for name in self.pieces[one].reads if name in self.firsts}
            needed += found - set(needed)
        return max(needed)

    def _after_cell(self, step: int) -> list[int]:
        """A script is one long cell, so also before the cell first alters what exists."""
        cell = self.pieces[step].cell
        end = 1 + max(s for s, piece in self.pieces.items() if piece.cell == cell)
        rebinds = (s for s, since in self.upsets.items() if step < s < end and since <= step)
        return [next((s for s in rebinds if self.pieces[s].binds), end), end]

    def is_settled(self, moment: int) -> bool:
        """Whether the end is as good, as it is if all that follows only adds new names."""
        upsets = (since < moment <= step for step, since in self.upsets.items())
        return moment in self.same or not any(upsets)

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


def _few(steps: list[int]) -> list[int]:
    return steps[:1] + steps[1:][1 - MAX_TRIES :]


def _only_binds(statement: Statement) -> bool:
    node = statement.node
    if isinstance(node, ast.FunctionDef) and not node.decorator_list:
        runs: ast.AST = node.args
    elif isinstance(node, ast.Assign) and all(isinstance(t, ast.Name) for t in node.targets):
        runs = node.value
    else:
        return statement.is_idle
    return not any(isinstance(n, ast.Call | ast.Await | ast.NamedExpr) for n in ast.walk(runs))
