"""Remember which statement gave each name its value, to report the code that is judged."""

import contextlib
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from .statements import Piece, Statement

MAX_PIECES = 100


class Binders:
    def __init__(self, names: dict[str, Any], failed: Mapping[str, Piece]) -> None:
        """`failed` has the last attempt to bind a name, if that came to nothing."""
        self.names, self.failed = names, failed
        self.bound: dict[str, Statement] = {}

    @contextlib.contextmanager
    def watching(self, statement: Statement) -> Iterator[None]:
        every = statement.binds_unseen
        before = dict(self.names) if every else {n: self.names.get(n) for n in statement.binds}
        yield
        for name in self.names if every else statement.binds:
            if before.get(name) is not self.names.get(name) and not statement.is_blank:
                self.bound[name] = statement

    def behind(self, name: str, others: Collection[str]) -> list[Piece]:
        """The statement that bound a name, and then those that it needs, but for `others`."""
        own = [piece for piece in (self.bound.get(name), self.failed.get(name)) if piece]
        if not callable(self.names.get(name)) or (own and own[0].is_stub):
            own.reverse()
        seen = {name, *others}
        for piece in own:  # grows as it goes
            for read in sorted(piece.reads - seen):
                seen.add(read)
                needed = self.failed.get(read) or self.bound.get(read)
                if needed and needed not in own and len(own) < MAX_PIECES:
                    own.append(needed)
        return own
