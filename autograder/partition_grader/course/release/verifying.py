"""Check an instructor's exercises before they are released, and say how sharp their cases are."""

import textwrap
import time
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from partition_grader.cases import self_test
from partition_grader.cases.mutants import mutants
from partition_grader.course.config import Course
from partition_grader.course.release.own.exercise import Solution
from partition_grader.course.release.own.running import beside, blamed
from partition_grader.course.release.private_items import Own, as_users_error
from partition_grader.lessons.assembling import student_notebook
from partition_grader.notebooks.reading import code_cells
from partition_grader.spec import Exercise
from partition_grader.worker import Launcher
from partition_lab.engine.calls import Answers
from partition_lab.engine.cases import Suite
from partition_lab.engine.namespace import Namespace

MUTANT_SECONDS = 5.0
"""CPU time after which no further changed line is tried."""


def verify(course: Course, notebook: NotebookNode, folder: Path, items: dict[str, Own]) -> bool:
    exercises = [item for item in items.values() if isinstance(item.spec, Exercise)]
    if not exercises:
        return True
    sound = True
    with (
        Launcher(confined=False) as one,  # this is the instructor's own code
        Launcher(confined=False) as other,
        one.open(code_cells(notebook), folder) as solution,
        other.open(code_cells(student_notebook(notebook)), folder) as stub,
    ):
        for item in exercises:
            if item.solution:
                with beside(folder), blamed(item.solution.label):
                    found = _problems(item, solution, stub)
                    assert isinstance(item.graded, Suite)
                    notes = [] if found else [*sharpness(item.solution, item.graded)]
            else:
                with as_users_error(course.specs / f"{item.name}.py"):
                    found, notes = _problems(item, solution, stub), []
            passed = f"✓ {item.name}: the solution passes and the stub fails"
            print(f"✗ {item.name}" if found else passed)
            for line in found + notes:
                print(textwrap.indent(line, "    "))
            sound &= not found
    return sound


def _problems(item: Own, solution: Answers, stub: Answers) -> list[str]:
    spec, graded, practice = item.spec, item.graded, item.practice
    assert isinstance(spec, Exercise) and isinstance(graded, Suite) and practice
    if item.solution:  # which is the oracle too, and made both suites in the same way
        return [*self_test.answer_problems(graded, solution, stub), *self_test.uncaught(graded)]
    found = ([*self_test.problems(spec, suite, solution, stub)] for suite in (graded, practice))
    return next(filter(None, found), [])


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
