"""Exercises of one cell each: `python -m benchmarks.private [NAME ...] [--seeds N] [--hints]`.

Times are CPU seconds. "Derive" is all that a release does for one exercise in this process.
"""

import argparse
import time
from dataclasses import dataclass, field

from benchmarks.private_cells import EXERCISES, FIRST_CELL, Edits
from partition_grader.course.release.own import exercise, running, verifying
from partition_grader.course.release.own.solution import Solution
from partition_lab.engine.codec import decode, encode
from partition_lab.engine.judge import Verdict, judge
from partition_lab.engine.namespace import Namespace


@dataclass
class Row:
    lines: int
    derive: float
    judge: float
    sharpness: list[str]
    slowest: float = 0.0
    right: dict[str, Verdict] = field(default_factory=dict)
    wrong: dict[str, Verdict] = field(default_factory=dict)

    @property
    def refused(self) -> list[str]:
        return [form for form, verdict in self.right.items() if verdict.status != "passed"]

    @property
    def passed(self) -> list[str]:
        return [form for form, verdict in self.wrong.items() if verdict.status == "passed"]


def measure(name: str, seed: int) -> Row:
    cell, right, wrong = EXERCISES[name]
    solution = Solution(name, cell, running.first_cell(FIRST_CELL))
    began = time.process_time()
    suite = decode(encode(exercise.suites(exercise.derive(solution), seed, [])[0]))
    sharpness = [*verifying.sharpness(solution, suite)]
    derived = time.process_time() - began

    def timed(edits: Edits) -> tuple[Verdict, float]:
        code = solution.code
        for old, new in edits:
            assert old in code, (name, old)
            code = code.replace(old, new, 1)
        began = time.process_time()
        return judge(suite, Namespace(solution.names(code))), time.process_time() - began

    verdict, seconds = timed([])
    row = Row(len(cell.splitlines()) + 1, derived + seconds, seconds, sharpness)
    row.right["the solution"] = verdict
    for form, edits in right.items():
        row.right[form], seconds = timed(edits)
        row.slowest = max(row.slowest, seconds)
    row.wrong = {form: timed(edits)[0] for form, edits in wrong.items()}
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(EXERCISES))
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--hints", action="store_true")
    options = parser.parse_args()
    print("| exercise | lines | right refused | wrong passed | derive | judge | slowest |")
    for name in options.names:
        for seed in range(1, options.seeds + 1):
            row = measure(name, seed)
            print(
                f"| {name} | {row.lines} | {len(row.refused)} of {len(row.right)} "
                f"| {len(row.passed)} of {len(row.wrong)} | {row.derive:.1f} | {row.judge:.2f} "
                f"| {row.slowest:.1f} |",
                *row.refused,
                *row.passed,
                flush=True,
            )
            if options.hints:
                hints = (f"{form}: {v.score:g}, {v.hint}" for form, v in row.wrong.items())
                print("", *row.sharpness, *hints, sep="\n    ")


if __name__ == "__main__":
    main()
