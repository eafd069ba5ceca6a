"""Where nbgrader's generate_assignment has to treat one of our notebooks differently."""

import json
import re
import shutil
from typing import Any

from nbgrader import api, preprocessors, utils
from sqlalchemy import delete, select, update

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.files import write_text
from partition_grader.grading.scheme import Scheme
from partition_grader.grading.solutions import save_solutions
from partition_grader.grading.written import is_written
from partition_grader.lessons.cells import is_definition, released_source
from partition_grader.notebooks.metadata import points, task_name
from partition_grader.questions import Key


class ClearSolutions(preprocessors.ClearSolutions):
    """Our stubs, whatever the course's are. A quiz answer gets none, so that Run All goes on."""

    def preprocess(self, nb: Any, resources: Any) -> Any:
        nb.cells = [cell for cell in nb.cells if not is_definition(cell)]
        _state_points(nb.cells)
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        if utils.is_solution(cell):
            source = released_source(cell)
            if source != cell.source and self.begin_solution_delimeter not in source:
                cell.source = source
                return cell, resources
        return super().preprocess_cell(cell, resources, index)


class ClearHiddenTests(preprocessors.ClearHiddenTests):
    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> Any:
        if utils.is_grade(cell):
            cell.source = released_source(cell)
        return super().preprocess_cell(cell, resources, index)


class SaveCells(preprocessors.SaveCells):
    """nbgrader refuses to add or remove a cell once there are submissions. This does it for it."""

    def _create_notebook(self, nb: Any) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except api.MissingEntry:
            notebook = None
        if notebook is not None and notebook.submissions:
            self._check_marks(notebook)
            self._match_cells(notebook)
            self.gradebook.db.commit()
        super()._create_notebook(nb)

    def _check_marks(self, notebook: Any) -> None:
        """A manual mark is lost, with its cell or its points, only if the instructor says so."""
        new, db = self.new_grade_cells | self.new_task_cells, self.gradebook.db
        for cell in *notebook.grade_cells, *notebook.task_cells:
            most = new[cell.name]["max_score"] if cell.name in new else -float("inf")
            unfit = api.Grade.cell_id == cell.id, api.Grade.manual_score > max(most, -1e300)
            if most < cell.max_score and (
                marks := db.scalars(select(api.Grade.id).where(*unfit)).all()
            ):
                if not self.config.PartitionLab.get("discard_marks", False):
                    raise UserError(
                        f"{cell.name} has {len(marks)} manual mark(s) that no longer fit. Change "
                        f"them, or run `partition-lab course release {self.assignment_id} "
                        "--discard-marks`."
                    )
                db.execute(update(api.Grade).where(*unfit).values(manual_score=None))

    def _match_cells(self, notebook: Any) -> None:
        db = self.gradebook.db
        kinds = [
            (api.GradeCell, notebook.grade_cells, self.new_grade_cells, [api.Grade]),
            (api.SolutionCell, notebook.solution_cells, self.new_solution_cells, [api.Comment]),
            (api.TaskCell, notebook.task_cells, self.new_task_cells, [api.Grade, api.Comment]),
            (api.SourceCell, list(notebook.source_cells), self.new_source_cells, []),
        ]
        for model, old, new, rows in kinds:
            for cell in (cell for cell in old if cell.name not in new):
                for row in rows:
                    db.execute(delete(row).where(row.cell_id == cell.id))
                db.delete(cell)
            for name in [name for name in new if all(cell.name != name for cell in old)]:
                made = model(id=api.new_uuid(), name=name, notebook_id=notebook.id, **new[name])
                db.add(made)
                db.flush()
                for row in rows:
                    db.add_all(row(cell_id=made.id, notebook_id=s.id) for s in notebook.submissions)


_OURS = {ours.__base__: ours for ours in (ClearSolutions, ClearHiddenTests, SaveCells)}


def adapted(preprocessor: Any) -> Any:
    """Ours in place of nbgrader's, or on top of a course's own subclass of it."""
    theirs = type(preprocessor)
    for stock, ours in _OURS.items():
        if stock and isinstance(preprocessor, stock):
            both = ours if theirs is stock else type(theirs.__name__, (ours, theirs), {})
            return both(parent=preprocessor.parent)
    return preprocessor


def save_scheme(course: Course, lesson: str, released: str) -> None:
    """Grade by this release from now on."""
    scheme, notebook = Scheme(course.scheme(lesson)), json.loads(released)
    notebook["metadata"].setdefault("partition_lab", {})["lesson"] = lesson
    shutil.rmtree(scheme.files, ignore_errors=True)
    source = course.folder("source", lesson)
    ignored = [*course.setting("ignore", []), "*.ipynb", "partition_lab", ".*"]
    for path in utils.find_all_files(str(source), ignored):
        target = scheme.files / source.joinpath(path).relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    write_text(scheme.notebook_path, json.dumps(notebook, indent=1))
    save_solutions(scheme, course.notebook("source", lesson))
    _write_rubric(course, scheme)


def _write_rubric(course: Course, scheme: Scheme) -> None:
    sections = [
        f"## `{task.name}` ({task.points:g} points)\n\n{key.prompt}\n\n"
        f"**Model answer.** {key.why}\n\n" + "".join(f"- {line}\n" for line in key.rubric)
        for task in scheme.tasks
        if is_written(task) and isinstance(key := task.graded, Key)
    ]
    path, last = course.rubric(scheme.lesson), scheme.folder / "rubric.md"
    edited = path.exists() and (not last.exists() or path.read_bytes() != last.read_bytes())
    if sections and not edited:
        for target in path, last:
            write_text(target, "\n".join([f"# Written answers in {scheme.lesson}\n", *sections]))


def _state_points(cells: list[Any]) -> None:
    """A question's text names its points, which the instructor may have changed."""
    worth = {task_name(cell): points(cell) for cell in cells if points(cell) is not None}

    def stated(match: re.Match[str]) -> str:
        value = worth.get(match[2])
        return match[0] if value is None else f"{match[1]}{value:g} point{'s' * (value != 1)};"

    for cell in cells:
        cell.source = re.sub(r"^(\*\*Question `(\w+)`\*\* \()[\d.]+ points?;", stated, cell.source)
