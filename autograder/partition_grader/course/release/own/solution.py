"""An exercise's cell, which can be run as the instructor wrote it or as students get it."""

from dataclasses import dataclass

from nbformat.v4 import new_code_cell

from partition_grader.course.release.own.running import Flaw, Names, run
from partition_grader.lessons.markers import CASES, SOLUTION, released_source


@dataclass(frozen=True)
class Solution:
    """An exercise's cell, and the names that stood when it ran."""

    name: str
    source: str
    scope: Names

    @property
    def label(self) -> str:
        return f"the cell of {self.name}"

    @property
    def code(self) -> str:
        """The cell with its block blanked, so that lines keep their numbers."""
        return CASES.sub(lambda block: "\n" * block[0].count("\n"), self.source)

    @property
    def block(self) -> str:
        found = CASES.search(self.source)
        assert found
        return "\n" * self.source.count("\n", 0, found.start()) + found[0]

    @property
    def hidden_lines(self) -> set[int]:
        spans = (region.span() for region in SOLUTION.finditer(self.code))
        lines = ([self.code.count("\n", 0, at) + 1 for at in span] for span in spans)
        return {line for first, last in lines for line in range(first, last)}

    def names(self, code: str | None = None) -> Names:
        """What stands after the cell, or after `code` in its place."""
        names = {key: value for key, value in self.scope.items() if key != self.name}
        run(self.code if code is None else code, names, self.label)
        return names

    def stub(self) -> Names:
        """What stands after the cell as students get it."""
        try:
            return self.names(released_source(new_code_cell(self.source)))
        except (NotImplementedError, SyntaxError):
            raise Flaw(
                "Students' copy of it would not run. Put ### BEGIN SOLUTION and ### END SOLUTION "
                "inside the function, indented like its body."
            ) from None
