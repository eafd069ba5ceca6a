"""How fair and how sharp the judge is: `python -m benchmarks.judge [LESSON|EXERCISE ...]`."""

import argparse
import math
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

from threadpoolctl import threadpool_limits

from partition_grader.authoring.commands import select
from partition_grader.cases.drawing import as_answer, draw_suite
from partition_grader.lessons.catalog import lesson_of
from partition_lab.engine.cases import Suite
from partition_lab.engine.judge import judge
from partition_lab.tiers import Practice

FIRST_SEED = 10_000  # far from the seeds that specs were tuned on


def fairness(name: str, runs: int) -> dict[str, float]:
    """Correct forms on fresh cases. Those with slow loops run once, and are timed."""
    lesson = lesson_of(name)
    exercise = lesson.exercise(name)
    forms = import_module(f"tests.answers.{lesson.specs.name}").RIGHT.get(name, [exercise.oracle])
    quick = [form for form in forms if not form.__name__.startswith("slow_")]
    made = refused = 0
    slowest = 0.0
    for turn in range(math.ceil(runs / len(quick))):
        suite = draw_suite(exercise, FIRST_SEED + turn)
        for form in quick if turn else forms:
            start = time.process_time()
            refused += judge(suite, as_answer(exercise, form)).status != "passed"
            made, slowest = made + 1, max(slowest, time.process_time() - start)
    return {"forms": len(forms), "runs": made, "refused": refused, "slowest s": round(slowest, 1)}


def sharpness(name: str, seeds: int) -> dict[str, float]:
    """Known mistakes, on the practice cases and on fresh ones."""
    exercise, practice = lesson_of(name).exercise(name), Practice().item(name)
    assert isinstance(practice, Suite)
    tried = caught = named = 0
    for suite in [practice, *(draw_suite(exercise, FIRST_SEED + seed) for seed in range(seeds))]:
        for mistake in exercise.mistakes:
            verdict = judge(suite, as_answer(exercise, mistake.function), None, lambda: practice)
            tried += 1
            caught += verdict.status == "failed"
            named += verdict.cause is not None and verdict.cause.name == mistake.name
    return {"mistakes": len(exercise.mistakes), "tried": tried, "caught": caught, "named": named}


def measure(name: str, runs: int, seeds: int) -> dict[str, float]:
    with threadpool_limits(1):
        return fairness(name, runs) | sharpness(name, seeds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--runs", type=int, default=1000, help="of correct forms, an exercise")
    parser.add_argument("--seeds", type=int, default=10, help="fresh suites for known mistakes")
    options = parser.parse_args()
    names = [name for chosen in select(options.names).values() for name in chosen]
    total: Counter[str] = Counter()
    with ProcessPoolExecutor() as pool:
        jobs = [pool.submit(measure, name, options.runs, options.seeds) for name in names]
        for name, job in zip(names, jobs, strict=True):
            row = job.result()
            print(f"{name:34}", *(f"{key} {value:<5g}" for key, value in row.items()), flush=True)
            total.update({key: int(value) for key, value in row.items() if key != "slowest s"})
    print(f"{len(names)} exercises:", *(f"{key} {value:,}  " for key, value in total.items()))


if __name__ == "__main__":
    main()
