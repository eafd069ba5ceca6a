"""Add a public lesson to a course, and release it."""

import copy
from collections.abc import Mapping

from nbformat import NotebookNode

from partition_grader.course.config import Course
from partition_grader.course.nbgrader.cells import create_tables
from partition_grader.course.nbgrader.gradebook import is_released
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.course.release import proof, saved_cases
from partition_grader.course.release.draft import Draft, drafting
from partition_grader.course.release.fresh_items import Fresh
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons.assembling import source_notebook
from partition_grader.lessons.catalog import Lesson
from partition_grader.lessons.markers import released_source
from partition_grader.notebooks.metadata import grade_id
from partition_grader.questions import Key
from partition_lab.engine.cases import Suite


def is_whole(course: Course, lesson: str) -> bool:
    made = [course.notebook(step, lesson) for step in ("source", "release")]
    if not all(path.exists() for path in [*made, Scheme(course.scheme(lesson)).notebook_path]):
        return False
    with open_gradebook(course, create=True) as db:
        create_tables(db)
        return is_released(db, lesson)


def add(course: Course, lesson: Lesson, fresh: Mapping[str, Fresh]) -> None:
    """Our tests grade every lesson as we ship it, so only a copy that differs is graded here."""
    course = copy.deepcopy(course)
    course.config.CheckCellMetadata.enabled = False  # slow, and these cells are ours
    with drafting(course, lesson.name) as draft:
        kept = _kept_items(draft, lesson)
        for name in fresh.keys() - kept.keys():
            saved_cases.save_public(draft.scheme, name, fresh[name].item)
        notebook = source_notebook(lesson, {name: x.item for name, x in fresh.items()} | kept)
        draft.complete(notebook)
        is_proved = not kept and all(one.is_proved for one in fresh.values())
        if not (is_proved and _is_as_shipped(draft.scheme, notebook)):
            with proof.own_launcher(course) as launcher:
                if flaws := proof.flaws(draft.scheme, notebook, launcher):
                    raise UserError("\n".join([f"{lesson.name} was not added.", *flaws]))
        draft.publish()


def _kept_items(draft: Draft, lesson: Lesson) -> dict[str, Suite | Key]:
    """Of an earlier copy of the lesson: what was graded on, handed out as numbers, or mended."""
    graded_on, kept = draft.course.results(lesson.name).is_dir(), {}
    for name in lesson.items:
        saved = saved_cases.saved(draft.scheme, name)
        item = saved.get("item")
        is_fixed = isinstance(item, Key) and (item.form.variants or "amendments" in saved)
        if item and (graded_on or is_fixed):
            kept[name] = item
    return kept


def _is_as_shipped(scheme: Scheme, source: NotebookNode) -> bool:
    """A course's own settings for nbgrader may have changed the students' code or answers."""
    ours = [released_source(c) for c in source.cells if c.cell_type == "code" or grade_id(c)]
    return ours == [c["source"] for c in scheme.cells if c["cell_type"] == "code" or grade_id(c)]
