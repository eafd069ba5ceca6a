"""Grading in a container against native confinement: `python -m benchmarks.container`.

It needs Linux with Landlock, and an engine. The image is built first. Every score must agree.
"""

import statistics
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.classes import empty_course, scores, with_class
from benchmarks.timing import OURS, Lessons, Rounds, Students, run, show
from partition_grader.course.config import CONFIG
from partition_grader.worker import confinement_problem
from partition_grader.worker.container.engine import find_engine
from partition_grader.worker.container.image import DEFAULT_BASE, ensure_image


def main(
    lessons: Lessons = "01,05",
    students: Students = 100,
    rounds: Rounds = 3,
    engine: Annotated[str, typer.Option(help="docker or podman.")] = "podman",
    image: Annotated[str, typer.Option(help="The base image.")] = DEFAULT_BASE,
) -> None:
    if problem := confinement_problem():
        sys.exit(f"There is nothing to compare with, because {problem}")
    ensure_image(find_engine([engine]), image)
    settings = {"container": True, "container_engine": engine, "container_image": image}
    for lesson in lessons.split(","):
        with tempfile.TemporaryDirectory() as scratch:
            empty = empty_course(Path(scratch, "empty"), lesson)
            native, contained = [], []
            for _ in range(rounds):
                here, there = (with_class(empty, students) for _ in range(2))
                with (there.root / CONFIG).open("a", encoding="utf-8") as config:
                    config.writelines(f"c.PartitionLab.{k} = {v!r}\n" for k, v in settings.items())
                native.append(run(here.root, *OURS, "grade"))
                contained.append(run(there.root, *OURS, "grade"))
            ratio = statistics.median(contained) / statistics.median(native)
            show(f"lesson {lesson}, {students} students: native", native)
            show(
                f"lesson {lesson}, {students} students: {engine}", contained, f"{ratio:.2f} as long"
            )
            if scores(here) != scores(there):
                sys.exit("The scores disagree.")


if __name__ == "__main__":
    typer.run(main)
