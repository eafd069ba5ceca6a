"""Turn the cells of private items into nbgrader's cells."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from partition_grader.course.release.own import layout
from partition_grader.course.release.own.items import Own
from partition_grader.errors import UserError
from partition_grader.lessons.cells import exercise_cells, id_cells, question_cells
from partition_grader.lessons.markers import MARKER, definition_id, marker
from partition_grader.notebooks.metadata import grade_id, points, task_name
from partition_grader.questions import Key


def expand(notebook: NotebookNode, own: dict[str, Own]) -> None:
    """A question's cells are made afresh each time, so that they follow its spec."""
    keys = {name: item.graded for name, item in own.items() if isinstance(item.graded, Key)}
    built = {task_name(cell): points(cell) for cell in notebook.cells if points(cell) is not None}
    keys = {name: key.worth(built.get(name, key.points) or 0.0) for name, key in keys.items()}
    made_ids = {cell.id for key in keys.values() for cell in question_cells(key)}
    defined = {layout.asks(cell) for cell in notebook.cells}
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        if name := layout.asks(cell):
            cells += [
                new_code_cell(cell.source, id=definition_id(name)),
                *question_cells(keys[name]),
            ]
        elif found := marker(cell):
            cells += _expanded(cell, found[0], own[found[1]])
        elif points(cell) is not None and (name := task_name(cell)) in keys:
            cells += [] if name in defined else question_cells(keys[name])
        elif cell.id not in made_ids and not _belongs_to(cell, keys):
            cells.append(cell)
    if any(key.form.variants for key in keys.values()) and "student_id" not in map(grade_id, cells):
        after = 1 + next(i for i, cell in enumerate(cells) if cell.id == "setup")
        cells[after:after] = id_cells()
    notebook.cells = cells


def _belongs_to(cell: NotebookNode, keys: dict[str, Key]) -> bool:
    return any(
        name == grade_id(cell) or cell.id in (f"ask_{name}", f"check_{name}") for name in keys
    )


def _expanded(cell: NotebookNode, kind: str, item: Own) -> list[NotebookNode]:
    if (kind == "question") != isinstance(item.graded, Key):
        raise UserError(f"{item.name} is marked as {kind}, but its spec is not that of one.")
    if isinstance(item.graded, Key):
        return question_cells(item.graded)
    return exercise_cells(item.name, MARKER.sub("", cell.source).strip(), item.graded.max_score)
