"""Write the pages on which markers mark one question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.grades.final import Standing, standings
from partition_grader.course.marking import marks_file
from partition_grader.course.marking.answers import Answer, aliases, read_answer, written_tasks
from partition_grader.course.marking.rubrics import Rubric, read_rubric
from partition_grader.errors import UserError
from partition_grader.grading.choosing import fingerprint
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.pages.rendering import write_page
from partition_grader.progress import counted
from partition_lab.tiers import unknown

MAX_MARKERS = 200


@dataclass
class Written:
    pages: dict[Path, int] = field(default_factory=dict)  # how many answers each holds
    left: list[tuple[str, str]] = field(default_factory=list)  # who, and why


def write_pages(
    course: Course,
    lesson: str,
    question: str | None,
    markers: Sequence[str],
    folder: Path,
    again: bool = False,
) -> Written:
    """A page for each question and marker. `again` takes in answers that already have a mark."""
    scheme, written = Scheme(course.scheme(lesson)), Written()
    tasks, labels = _tasks(scheme, question), _labels(markers)
    everyone = standings(course, lesson)
    for task in tasks:
        rubric, answers = read_rubric(course, scheme, task), []
        shuffled = sorted(aliases(course, lesson, task, [*everyone]).items())
        for alias, student in counted(f"Reading {task.name}", shuffled):
            if _wants_mark(everyone[student], task, again):
                try:
                    answers.append((alias, current_answer(course, scheme, task, everyone[student])))
                except UserError as error:
                    written.left.append((student, str(error)))
        for turn, (marker, label) in enumerate(labels.items()):
            if share := answers[turn :: len(labels)]:
                path = folder / f"{lesson}-{_file_name(task.name)}{label}.html"
                _write(path, course, lesson, task, rubric, marker, share)
                written.pages[path] = len(share)
    written.left = sorted(set(written.left))
    return written


def current_answer(course: Course, scheme: Scheme, task: Task, standing: Standing) -> Answer:
    """The answer as a marker sees it. Raises UserError if what is handed in has not been graded."""
    result = standing.result
    if result is None or not result.graded:
        raise UserError(standing.problem or "It could not be graded.")
    now = fingerprint(course.folder("submitted", scheme.lesson, standing.person.id), scheme)
    if result.fingerprint and now != result.fingerprint:
        raise UserError("The work has changed since it was graded. Run `partition-lab grade`.")
    answer = read_answer(course, scheme, task, standing)
    if not answer.text.strip():
        raise UserError(f"There is no answer under {task.name}. Look at the work in formgrader.")
    return answer.unsigned(standing)


def _wants_mark(standing: Standing, task: Task, again: bool) -> bool:
    mark = next((mark for mark in standing.marks if mark.cell == task.cell), None)
    return mark is None or mark.awaited or (again and mark.by_hand)


def _tasks(scheme: Scheme, question: str | None) -> list[Task]:
    tasks = {task.name: task for task in written_tasks(scheme) if task.points}
    if not tasks:
        raise UserError(f"{scheme.lesson} has no written question.")
    if question and question not in tasks:
        raise UserError(f"Only a written question is marked here. {unknown(question, [*tasks])}")
    return [tasks[question]] if question else [*tasks.values()]


def _labels(markers: Sequence[str]) -> dict[str, str]:
    """Each marker's part of a file's name."""
    if len(markers) == 1 and markers[0].isdecimal():
        markers = [f"marker {n + 1}" for n in range(min(int(markers[0]), MAX_MARKERS + 1))]
    if len(markers) > MAX_MARKERS:
        raise UserError(f"A question can be split among {MAX_MARKERS} markers at most.")
    labels = {marker: f"-{_file_name(marker)}" for marker in markers}
    if len({label.casefold() for label in labels.values()}) < len(markers):
        raise UserError("Two markers have the same name. Tell them apart, as in AnnL,AnnK.")
    return labels or {"": ""}


def _file_name(text: str) -> str:
    return re.sub(r"\W+", "_", text)[:60]


def _write(
    path: Path,
    course: Course,
    lesson: str,
    task: Task,
    rubric: Rubric,
    marker: str,
    answers: list[tuple[str, Answer]],
) -> None:
    (store,) = aliases(course, lesson, task, [f"/{task.points}/{marker}"])  # no student's id
    only_deducts = all(line.points <= 0 for line in rubric.lines)
    data = {
        "format": marks_file.FORMAT,
        "lesson": lesson,
        "question": task.name,
        "points": task.points,
        "marker": marker,
        "store": store,
        "file": f"{path.stem}-marks.json",
        "start": task.points if only_deducts else 0,
        "lines": [{"id": line.id, "points": line.points} for line in rubric.lines],
        "answers": [{"answer": alias, "version": answer.version} for alias, answer in answers],
    }
    shown = [answer for _, answer in answers]
    write_page(path, "marking.html", "marking.js", data=data, rubric=rubric, answers=shown)
