"""Each exercise's reference function on fresh cases: `python -m benchmarks.oracles`."""

import timeit
from functools import partial

import numpy as np
from rich.console import Console
from rich.table import Table

from partition_grader.cases.drawing import draw_suite
from partition_grader.lessons.catalog import lessons
from partition_grader.spec import Exercise
from partition_lab.engine.calls import Rng, Rows
from partition_lab.engine.cases import Case


def milliseconds(exercise: Exercise, case: Case) -> float:
    args = [a.expand() if isinstance(a, Rows) else a for a in case.args]
    args = [np.random.default_rng(0) if isinstance(a, Rng) else a for a in args]
    return 1000 * min(timeit.repeat(partial(exercise.oracle, *args), number=1, repeat=5))


def main() -> None:
    table = Table("function", "smallest case, ms", "largest case, ms", box=None)
    for lesson in lessons():
        for exercise in map(lesson.exercise, lesson.exercises):
            times = [milliseconds(exercise, case) for case in draw_suite(exercise, 777).cases]
            table.add_row(exercise.name, f"{min(times):.3f}", f"{max(times):.3f}")
    Console().print(table)


if __name__ == "__main__":
    main()
