"""The mutants of a public solution that its cases cannot see."""

from collections.abc import Sequence

from partition_grader.cases.mutants import Mutant, mutants
from partition_grader.lessons.catalog import Lesson
from partition_grader.lessons.worked import run_program, worked_cells
from partition_lab.engine.cases import Suite
from partition_lab.engine.namespace import Namespace
from partition_lab.engine.trials import smallest_failure, varies


def survivors(lesson: Lesson, name: str, suites: Sequence[Suite]) -> tuple[int, list[Mutant]]:
    """How many mutants there are, and those that pass any one of the suites."""
    cells = worked_cells(lesson)

    def survives(mutant: Mutant) -> bool:
        try:
            names = run_program("\n\n".join({**cells, name: mutant.source}.values()))
        except Exception:
            return False
        answers = Namespace(names, seconds=2)
        return any(
            smallest_failure(suite, answers) is None
            and (not suite.replay or varies(suite, answers))
            for suite in suites
        )

    made = mutants(cells[name])
    return len(made), list(filter(survives, made))
