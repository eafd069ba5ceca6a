"""Write rubrics/LESSON.md. It follows the source notebook, until the instructor edits it."""

import re
from collections.abc import Mapping

from nbformat import NotebookNode

from partition_grader.course.config import Course
from partition_grader.course.marking.rubrics import MODEL, read_rubric
from partition_grader.files import write_text
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.grading.written import is_written
from partition_grader.notebooks.metadata import grade_id
from partition_grader.questions import Key

AS_WRITTEN = "rubric.md"
"""The scheme's copy of the file, by which an edit is noticed."""


def is_edited(course: Course, lesson: str) -> bool:
    path, ours = course.rubric(lesson), course.scheme(lesson) / AS_WRITTEN
    return path.exists() and (not ours.exists() or path.read_bytes() != ours.read_bytes())


def from_source(scheme: Scheme, notebook: NotebookNode) -> str:
    """Empty, if the lesson has no written question."""
    sources = {grade_id(cell): cell.source for cell in notebook.cells}
    sections = [
        _section(task, key.prompt, _model_and_rubric(sources[task.cell], key))
        for task in scheme.tasks
        if is_written(task) and isinstance(key := task.graded, Key)
    ]
    return _whole(scheme.lesson, sections) if sections else ""


def inherit(course: Course, lesson: str, taken_from: Mapping[str, str]) -> None:
    """A question brings the edits to its own lesson's file, unless this one's has edits too."""
    edited = {x: Scheme(course.scheme(x)) for x in {*taken_from.values()} if is_edited(course, x)}
    homes = {x: home for at, home in edited.items() for x in home.names if taken_from.get(x) == at}
    scheme = Scheme(course.scheme(lesson))
    written = [task.name for task in scheme.tasks if is_written(task)]
    if homes.keys() & written and not is_edited(course, lesson):
        sections = [_as_marked(course, homes.get(name, scheme), name) for name in written]
        write_text(course.rubric(lesson), _whole(lesson, sections))


def _as_marked(course: Course, scheme: Scheme, name: str) -> str:
    task = scheme.tasks[scheme.names.index(name)]
    rubric = read_rubric(course, scheme, task)
    lines = "\n".join(f"- {line.points:g}: {line.text}" for line in rubric.lines)
    return _section(task, rubric.question, f"{rubric.model}\n\n{lines}\n\n{rubric.notes}".strip())


def _model_and_rubric(source: str, key: Key) -> str:
    """As the question's cell has them, where the instructor may have edited them."""
    if found := re.search(r"### BEGIN SOLUTION(.*)### END SOLUTION", source, re.S):
        return found[1].strip().replace("\n\nRubric:", "", 1)
    return f"{key.why}\n\n" + "\n".join(f"- {line}" for line in key.rubric)


def _section(task: Task, prompt: str, guide: str) -> str:
    return f"## `{task.name}` ({task.points:g} points)\n\n{prompt}\n\n{MODEL} {guide}\n"


def _whole(lesson: str, sections: list[str]) -> str:
    return "\n".join([f"# Written answers in {lesson}\n", *sections])
