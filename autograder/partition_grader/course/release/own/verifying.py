"""Check an instructor's exercises before they are released, and say how sharp their cases are."""

import textwrap
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from nbformat import NotebookNode

from partition_grader.cases import self_test
from partition_grader.cases.mutants import mutants
from partition_grader.course.config import Course
from partition_grader.course.release.own.items import Own
from partition_grader.course.release.own.running import beside, blamed
from partition_grader.course.release.own.solution import Solution
from partition_grader.course.release.own.spec_files import as_users_error
from partition_grader.lessons.assembling import student_notebook
from partition_grader.notebooks.reading import code_cells
from partition_grader.spec import Exercise
from partition_grader.worker import Launcher
from partition_lab.engine.cases import Suite
from partition_lab.engine.namespace import Namespace

Findings = tuple[str, list[str], list[str]]
"""An exercise, what stops its release, and what its author should know."""

MUTANT_SECONDS = 4.0
"""CPU time after which no further changed line is tried."""


def verify(course: Course, notebook: NotebookNode, folder: Path, items: dict[str, Own]) -> bool:
    sound = True
    for name, problems, notes in chain(
        _of_cells(folder, items), _of_files(course, notebook, folder, items)
    ):
        print(f"✗ {name}" if problems else f"✓ {name}: the solution passes and the stub fails")
        for line in problems + notes:
            print(textwrap.indent(line, "    "))
        sound &= not problems
    return sound


def _of_cells(folder: Path, items: dict[str, Own]) -> Iterator[Findings]:
    """The solution is judged on the practice cases. The release then grades it on the others."""
    for item in items.values():
        spec, graded, solution = item.spec, item.graded, item.solution
        if solution and isinstance(spec, Exercise) and isinstance(graded, Suite) and item.practice:
            with beside(folder), blamed(solution.label):
                answers = Namespace(solution.names()), Namespace(solution.stub())
                found = [*self_test.too_many_comparisons(graded)] or [
                    *self_test.answer_problems(item.practice, *answers),
                    *self_test.uncaught(spec, graded),
                ]
                notes = [] if found else [*sharpness(solution, graded)]
            yield item.name, found, notes


def _of_files(
    course: Course, notebook: NotebookNode, folder: Path, items: dict[str, Own]
) -> Iterator[Findings]:
    specs = [x.spec for x in items.values() if isinstance(x.spec, Exercise) and not x.solution]
    if not specs:
        return
    with (
        Launcher(confined=False) as one,  # this is the instructor's own code
        Launcher(confined=False) as other,
        one.open(code_cells(notebook), folder) as solution,
        other.open(code_cells(student_notebook(notebook)), folder) as stub,
    ):
        for spec in specs:
            item = items[spec.name]
            suites = [s for s in (item.graded, item.practice) if isinstance(s, Suite)]
            with as_users_error(course.specs / f"{spec.name}.py"):
                each = ([*self_test.problems(spec, suite, solution, stub)] for suite in suites)
                found = next(filter(None, each), [])
            yield spec.name, found, []


def sharpness(solution: Solution, suite: Suite) -> Iterator[str]:
    """What to tell the author of the changes to a solution that its cases cannot see."""
    made, began = mutants(solution.code, solution.hidden_lines), time.process_time()
    passes = self_test.screen(suite, Namespace(solution.names()))
    alive, tried = [], 0
    for mutant in made:
        if time.process_time() - began > MUTANT_SECONDS:
            break
        tried += 1
        try:
            names = solution.names(mutant.source)
        except Exception:
            continue
        if passes(Namespace(names, seconds=0.5)):
            alive.append(mutant.change)
    untried = f" ({len(made) - tried} more were not tried)" if tried < len(made) else ""
    yield f"The cases catch {tried - len(alive)} of {tried} small changes to the solution{untried}."
    if alive:
        yield "These pass, and may be right too. If one is not, draw cases on which it matters:"
        yield from (f"  {change}" for change in alive)
