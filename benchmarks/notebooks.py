"""Lessons and their checks, timed in a real kernel: `python -m benchmarks.notebooks`."""

import json
import statistics
import tempfile
import time
from pathlib import Path

from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from rich.console import Console
from rich.table import Table

from partition_grader.cases.full_tier import practice_suite
from partition_grader.cases.mutants import mutants
from partition_grader.lessons.assembling import source_notebook
from partition_grader.lessons.catalog import Lesson, lessons
from partition_grader.lessons.helper import copy_helper
from partition_grader.lessons.markers import released_source
from partition_grader.lessons.worked import run_program, worked_cells, worked_program
from partition_grader.study.settings import write_settings
from partition_lab.engine.judge import judge
from partition_lab.engine.namespace import Namespace
from partition_lab.tiers import SETTINGS

# Each check's cell is timed inside the kernel.
_TIMED = """
import time as _time
_start = _time.perf_counter(); check("NAME"); _seconds["NAME"] = _time.perf_counter() - _start
"""


def wrong_answer(lesson: Lesson, name: str) -> str:
    """The first small change to the solution that runs and fails, or else a result of None."""
    for mutant in mutants(worked_cells(lesson)[name]):
        try:
            names = run_program(f"{worked_program(lesson)}\n{mutant.source}")
        except SyntaxError:
            continue
        example = judge(practice_suite(name), Namespace(names), hints=False).example
        if example and example.missed:
            return mutant.source
    return f"def {name}(*args): pass"


def run(lesson: Lesson, folder: Path, demos: bool, wrong: bool) -> tuple[float, dict[str, float]]:
    """The wall time of Run All, kernel included, and that of each exercise's check."""
    notebook = source_notebook(lesson)
    cells: list[NotebookNode] = [new_code_cell("_seconds = {}")]
    for cell in notebook.cells:
        if (name := cell.id.removeprefix("test_")) != cell.id:
            coding = name in lesson.exercises
            cell.source = _TIMED.replace("NAME", name) if coding else released_source(cell)
            if coding and wrong:
                mistaken = f"_right = {name}\n{wrong_answer(lesson, name)}"
                cell.source = f"{mistaken}\n{cell.source}\n{name} = _right"
        if demos or not cell.source.startswith("%%demo"):
            cells.append(cell)
    notebook.cells = [*cells, new_code_cell("import json; print(json.dumps(_seconds))")]
    start = time.perf_counter()
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    return time.perf_counter() - start, json.loads(notebook.cells[-1].outputs[0].text)


def main() -> None:
    kinds = ("practice", "full", "full, wrong and shrunk")
    table = Table("lesson", "Run All, s", *(f"slowest check: {kind}" for kind in kinds), box=None)
    checks: list[list[float]] = [[], [], []]
    with tempfile.TemporaryDirectory() as course, tempfile.TemporaryDirectory() as study:
        copy_helper(Path(course))
        copy_helper(Path(study))
        write_settings(Path(study, SETTINGS), {})
        for lesson in lessons():
            whole, full = run(lesson, Path(study), demos=True, wrong=False)
            _, practice = run(lesson, Path(course), demos=False, wrong=False)
            _, wrong = run(lesson, Path(study), demos=False, wrong=True)
            slowest = []
            for times, seconds in zip(checks, (practice, full, wrong), strict=True):
                times += seconds.values()
                slowest.append("{1:.2f} {0}".format(*max(seconds.items(), key=lambda x: x[1])))
            table.add_row(lesson.name[:2], f"{whole:.1f}", *slowest)
    table.add_row("median", "", *(f"{statistics.median(times):.3f}" for times in checks))
    Console(width=130).print(table)


if __name__ == "__main__":
    main()
