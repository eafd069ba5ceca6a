"""Draw the public lessons' items for a course, on every core, while `course init` does the rest."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from partition_grader.cases.processes import drawing_processes
from partition_grader.course.config import Course
from partition_grader.course.release import saved_cases
from partition_grader.grading.pool import cores
from partition_grader.lessons.catalog import Lesson
from partition_grader.lessons.worked import run_program, worked_program
from partition_grader.questions import Key
from partition_lab.engine.cases import Suite
from partition_lab.engine.judge import judge
from partition_lab.engine.namespace import Namespace


@dataclass(frozen=True)
class Fresh:
    item: Suite | Key
    is_proved: bool  # whether the lesson's solution passes these cases


@contextmanager
def drawing(course: Course, lessons: Sequence[Lesson]) -> Iterator[Iterator[dict[str, Fresh]]]:
    """Starts at once, and gives each lesson's items in turn. Enter it before starting a thread."""
    seeds = [{x: saved_cases.seed(course, one.name, x) for x in one.items} for one in lessons]
    with drawing_processes(cores()) as pool:
        yield pool.map(_draw, lessons, seeds)


def _draw(lesson: Lesson, seeds: dict[str, int]) -> dict[str, Fresh]:
    solutions, fresh = Namespace(run_program(worked_program(lesson))), {}
    for name, seed in seeds.items():
        item = saved_cases.draw_public(name, seed)
        is_proved = isinstance(item, Key) or judge(item, solutions, hints=False).status == "passed"
        fresh[name] = Fresh(item, is_proved)
    return fresh
