"""One student with three answers that never return: `python -m benchmarks.hangs`."""

import json
import re
import tempfile
from pathlib import Path

import typer

from benchmarks.classes import RIGHT, empty_course, scores, with_class
from benchmarks.timing import OURS, Rounds, run, show
from partition_grader.course.config import Course
from partition_grader.grading.scheme import Scheme

ENDLESS = "while True: pass"
NEVER_SETTLES = "x = 1.0\n    while abs(x) > 1e-9: x = -x"
HUGE_RANGE = "for _ in range(10**12): pass"
SLEEP = "import time; time.sleep(10**6)"
KINDS = {
    "while True": [ENDLESS] * 3,
    "no convergence, range, sleep": [NEVER_SETTLES, HUGE_RANGE, SLEEP],
}


def hanging(empty: Course, hangs: list[str]) -> Course:
    """The first exercises hang, and the others are right."""
    course, (lesson,) = with_class(empty, 1, RIGHT), empty.lessons
    path = course.notebook("submitted", lesson, *course.students(lesson))
    notebook = json.loads(path.read_bytes())
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    for name, hang in zip(Scheme(course.scheme(lesson)).exercises, hangs, strict=False):
        cells[name]["source"] = re.sub(r"(?m)^    _ = 0$", f"    {hang}", cells[name]["source"])
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return course


def main(lesson: str = "05", rounds: Rounds = 3) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        empty = empty_course(Path(scratch, "empty"), lesson)
        for kind, hangs in KINDS.items():
            courses = [hanging(empty, hangs) for _ in range(rounds)]
            times = [run(course.root, *OURS, "grade") for course in courses]
            lost = [cell for (_, cell), score in scores(courses[0]).items() if score == 0]
            show(kind, times, f"no points for {', '.join(lost)}")


if __name__ == "__main__":
    typer.run(main)
