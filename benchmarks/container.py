"""Grading in a container against native confinement: `python -m benchmarks.container`.

It needs Linux with Landlock, and an engine. Each time is that of a whole command, once the image
exists, and the median of the rounds. Every score must agree.
"""

import statistics
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.grading import MIXED, OURS, empty_course, run, scores, with_class
from partition_grader.course.config import CONFIG
from partition_grader.grading.pool import cores
from partition_grader.lessons import catalog
from partition_grader.worker import confinement_problem
from partition_grader.worker.container.engine import find_engine
from partition_grader.worker.container.image import DEFAULT_BASE, ensure_image


def main(
    lessons: Annotated[str, typer.Option(help="Separated by commas.")] = "01,05",
    students: Annotated[int, typer.Option(min=1, help="The size of the class.")] = 100,
    rounds: Annotated[int, typer.Option(min=1)] = 3,
    engine: Annotated[str, typer.Option(help="docker or podman.")] = "podman",
    image: Annotated[str, typer.Option(help="The base image.")] = DEFAULT_BASE,
) -> None:
    if problem := confinement_problem():
        sys.exit(f"There is nothing to compare with, because {problem}")
    ensure_image(find_engine([engine]), image)
    settings = {"container": True, "container_engine": engine, "container_image": image}
    with tempfile.TemporaryDirectory() as scratch:
        for lesson in (catalog.find_lesson(name).name for name in lessons.split(",")):
            empty = empty_course(Path(scratch, lesson), lesson)
            here, there = (
                with_class(empty, Path(scratch, f"{lesson}-{side}"), students, MIXED)
                for side in ("native", "container")
            )
            with (there.root / CONFIG).open("a", encoding="utf-8") as config:
                config.writelines(f"c.PartitionLab.{k} = {v!r}\n" for k, v in settings.items())
            times = [
                [run(course.root, *OURS, "grade", "--force").seconds for course in (here, there)]
                for _ in range(rounds)
            ]
            if scores(here) != scores(there):
                sys.exit(f"The scores of {lesson} disagree.")
            native, contained = map(statistics.median, zip(*times, strict=True))
            print(
                f"{lesson}, {students} notebooks: {native:.1f} s native, {contained:.1f} s in "
                f"{engine}, {contained / native:.2f} times as long"
            )
    print(f"Every score agrees. Cores: {cores()}.")


if __name__ == "__main__":
    typer.run(main)
