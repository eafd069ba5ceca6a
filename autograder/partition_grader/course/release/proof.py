"""Grade a release's own solutions and its blank, as a student's work would be graded."""

import textwrap

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.grading.results import Item
from partition_grader.grading.scheme import Scheme
from partition_grader.grading.submission import grade_notebook
from partition_grader.grading.written import is_written
from partition_grader.notebooks.metadata import Notebook, grade_id, nbgrader_metadata
from partition_grader.worker import Launcher, confinement_problem


def own_launcher(course: Course) -> Launcher:
    """Confined if it can be, since what a solution reads from the course no student could."""
    unconfined = course.config.PartitionLab.get("unconfined", False) or confinement_problem()
    return Launcher(not unconfined, [course.root])


def flaws(scheme: Scheme, source: Notebook, launcher: Launcher) -> list[str]:
    """Nothing, if the solutions earn every automatic point and the blank earns none."""
    answers = {grade_id(c): c for c in source["cells"] if nbgrader_metadata(c).get("solution")}
    cells = [{**c, "source": answers.get(grade_id(c), c)["source"]} for c in scheme.cells]
    automatic = {task.cell for task in scheme.tasks if task.points and not is_written(task)}
    try:
        solved = grade_notebook({**scheme.notebook, "cells": cells}, scheme, launcher).items
        blank = grade_notebook(scheme.notebook, scheme, launcher).items
    except UserError as error:
        return [f"✗ {error}"]
    # With follow-through credit a solution can pass though the one that it calls is wrong.
    wrong = [i for i in solved if i.cell in automatic and (i.status != "passed" or i.given)]
    free = [item for item in blank if item.score]
    return [_wrong(scheme.lesson, item) for item in wrong] + [
        f"✗ {item.name}: an untouched notebook earns {item.score:g} of its {item.max_score:g} "
        "points. Its answer must stand between ### BEGIN SOLUTION and ### END SOLUTION."
        for item in free
    ]


def _wrong(lesson: str, item: Item) -> str:
    if item.kind == "question":
        return (
            f"✗ {item.name}: the notebook's answer is not the key's. To change the key, run "
            f"`partition-lab course accept {lesson} {item.name} ANSWER --only`."
        )
    head = f"✗ {item.name}: the notebook's own solution does not pass when it is graded."
    return f"{head}\n{textwrap.indent(item.feedback, '    ')}"
