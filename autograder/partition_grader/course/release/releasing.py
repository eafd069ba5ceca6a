"""What `course release`, `course points`, `course accept` and generate_assignment do."""

from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from partition_grader.course.config import Course
from partition_grader.course.grades.marks import rescale
from partition_grader.course.nbgrader.hooks import add_later_hooks
from partition_grader.course.release import proof, rubric_file, saved_keys
from partition_grader.course.release.draft import Draft, drafting, require_own_gradebook
from partition_grader.course.release.keys import Amendment
from partition_grader.course.release.own import items
from partition_grader.course.release.own.expanding import expand
from partition_grader.course.release.own.verifying import verify
from partition_grader.course.release.points import set_points
from partition_grader.errors import UserError
from partition_grader.files import only_writer
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons import catalog
from partition_grader.notebooks.metadata import grade_id, points
from partition_grader.notebooks.reading import read_notebook


def release(
    course: Course,
    name: str,
    discard_marks: bool = False,
    worth: Mapping[str, float] | None = None,
    total: float | None = None,
    scale_marks: bool = False,
    new_numbers: bool = False,
    amendment: Amendment | None = None,
    taken_from: Mapping[str, str] | None = None,
) -> bool:
    """Whether the lesson was released. If not, or on any error, the course is as it was.

    `taken_from` names the lesson that each question has just been copied from.
    """
    lesson = name if course.notebook("source", name).is_file() else _find(course, name)
    path = course.notebook("source", lesson)
    if new_numbers and course.students(lesson):
        raise UserError(f"Work on {lesson} has been handed in, so its numbers must stay.")
    with only_writer(course.private), drafting(course, lesson) as draft:
        notebook = read_source(path)
        require_own_gradebook(course, lesson)
        for question, home in (taken_from or {}).items():
            saved_keys.inherit(draft.scheme, notebook, question, Scheme(course.scheme(home)))
        own = {
            item.name: items.save(draft.scheme, item, notebook, new_numbers)
            for item in items.load_all(course, lesson, notebook).values()
        }
        if not own and not any(map(_is_our_item, notebook.cells)):
            raise UserError(f"{path.name} has no cell that starts with `# exercise: NAME`.")
        expand(notebook, own)
        set_points(notebook, worth or {}, total)
        if amendment:
            saved_keys.amend(draft.scheme, notebook, amendment)
        if not (verify(course, notebook, path.parent, own) and _complete(draft, notebook)):
            print(f"{lesson} was not released.")
            return False
        if scale_marks or (total is not None and not discard_marks):
            rescale(course, lesson, draft.publish("scale"))
        else:
            _say_marks_wait(draft.publish("discard" if discard_marks else "keep"))
        if taken_from:
            rubric_file.inherit(course, lesson, taken_from)
        add_later_hooks(course)
    tasks = Scheme(course.scheme(lesson)).tasks
    if by_hand := [task.cell for task in tasks if task.graded is None]:
        print(f"These cells have no spec, so they wait for a manual mark: {', '.join(by_hand)}.")
    most = sum(task.points for task in tasks)
    print(f"Released {lesson}, worth {most:g} points, to {course.folder('release', lesson)}.")
    if amendment:
        _say_where_else(course, lesson, amendment.question)
    return True


def _is_our_item(cell: NotebookNode) -> bool:
    is_written = cell.cell_type == "markdown" and grade_id(cell) in catalog.homes()
    is_ours = 'check("' in cell.source or is_written
    return is_ours and points(cell) is not None


def _complete(draft: Draft, notebook: NotebookNode) -> bool:
    with proof.own_launcher(draft.course) as launcher:  # it warms up meanwhile
        draft.complete(notebook)
        flaws = proof.flaws(draft.scheme, notebook, launcher)
    for flaw in flaws:
        print(flaw)
    return not flaws


def _say_marks_wait(repointed: Mapping[str, tuple[float, float]]) -> None:
    for cell, (old, new) in repointed.items():
        print(
            f"The manual marks of {cell} were given out of {old:g}, so after the next `grade` they "
            f"wait for you to confirm them. To scale them instead, set its points back to {old:g}, "
            f"and then to {new:g} with --scale-marks."
        )


def _say_where_else(course: Course, lesson: str, question: str) -> None:
    for other in course.lessons:
        if other != lesson and question in map(grade_id, Scheme(course.scheme(other)).cells):
            print(
                f"{other} has {question} too, and keeps its own key. To change that one, run "
                f"`partition-lab course accept {other} {question} ...`."
            )


def read_source(path: Path) -> NotebookNode:
    """The whole notebook, with its pictures, and an id for each cell."""
    checked = read_notebook(path)
    notebook = nbformat.v4.to_notebook_json(nbformat.reader.parse_json(path.read_bytes()))
    if notebook.get("nbformat") != 4 or len(notebook.cells) != len(checked.cells):
        raise UserError(f"{path.name} is not in notebook format 4. Save it from JupyterLab.")
    notebook.nbformat_minor = checked.nbformat_minor
    for cell, tidy in zip(notebook.cells, checked.cells, strict=True):
        cell.id, cell.source = tidy.id, tidy.source
    return notebook


def _find(course: Course, name: str) -> str:
    try:
        return course.find_lesson(name)
    except UserError as error:
        own_path = course.notebook("source", Path(name).stem)
        if own_path.is_file():
            return own_path.stem
        raise UserError(f"{error} A lesson of your own belongs in {own_path}.") from None
