"""The notebook cells that an exercise or a question becomes, with nbgrader's metadata."""

from typing import Any

from nbformat import NotebookNode, from_dict

from partition_grader.lessons.markers import BLANK_TAG, SOLUTION
from partition_grader.notebooks.quiz_cells import written_label
from partition_grader.questions import Key
from partition_grader.terminal import plural
from partition_lab.engine.forms import ID_NAME

SOURCE_ID = "instructor"
"""The id for which the source notebook answers the questions that have numbers of one's own."""


def markdown_cell(source: str, id: str, metadata: dict[str, Any] | None = None) -> NotebookNode:
    """nbformat's own makers check every cell against its schema. Once a notebook is enough."""
    cell = {"cell_type": "markdown", "id": id, "metadata": metadata or {}, "source": source}
    return from_dict(cell)


def code_cell(source: str, id: str, metadata: dict[str, Any] | None = None) -> NotebookNode:
    cell = markdown_cell(source, id, metadata)
    return NotebookNode(cell, cell_type="code", execution_count=None, outputs=[])


def exercise_cells(name: str, source: str, points: float) -> list[NotebookNode]:
    if not SOLUTION.search(source):
        raise ValueError(f"The cell of {name} needs ### BEGIN SOLUTION and ### END SOLUTION lines")
    answer = code_cell(source, id=name, metadata=_graded(name, solution=True))
    return [answer, _test_cell(name, points, f"  # {plural(points, 'point')}")]


def question_cells(key: Key) -> list[NotebookNode]:
    name = key.form.name
    cells = [markdown_cell(_prompt(key), id=f"prompt_{name}")]
    if key.form.kind == "written":
        rubric = "\n".join(f"- {line}" for line in key.rubric)
        source = f"{written_label(name)}\n\n" + _region(f"{key.why}\n\nRubric:\n\n{rubric}")
        metadata = _graded(name, solution=True, points=key.points)
        answer = markdown_cell(source, id=name, metadata=metadata)
        return [*cells, answer, code_cell(f'check("{name}")', id=f"check_{name}")]
    if key.form.variants:
        cells.append(code_cell(f'ask("{name}")', id=f"ask_{name}"))
    if key.form.kind == "number":
        blank, right = "...", repr(key.values[key.form.variant_for(SOURCE_ID)][0])
    else:
        blank, right = '""', f'"{", ".join(key.right_letters)}"'
    return [*cells, _blank_cell(name, name, blank, right), _test_cell(name, key.points)]


def id_cells() -> list[NotebookNode]:
    text = (
        "**In a course,** type your student id between the quotes and run the cell. Some questions "
        "take their numbers from it, so do not change it later. In self-study, leave it empty."
    )
    cell = _blank_cell("student_id", ID_NAME, '""', f'"{SOURCE_ID}"')
    return [markdown_cell(text, id="prompt_student_id"), cell]


def _prompt(key: Key) -> str:
    how = {
        "number": f"give a number, {key.precision}",
        "one": 'choose one, as in `"A"`',
        "many": 'choose all that apply, as in `"A, B"`',
        "written": "double-click the next cell and write a few sentences",
    }[key.form.kind]
    head = f"**Question `{key.form.name}`** ({plural(key.points, 'point')}; {how})"
    options = zip(key.form.letters, key.options, strict=True)
    listed = "\n".join(f"- **{letter}.** {option.text}" for letter, option in options)
    body = "Run the next cell to see it." if key.form.variants else key.prompt
    return f"{head}\n\n{body}\n\n{listed}".strip()


def _blank_cell(grade_id: str, variable: str, blank: str, right: str) -> NotebookNode:
    source = f"{variable} = {blank}\n" + _region(f"{variable} = {right}")
    metadata = {**_graded(grade_id, solution=True), "tags": [BLANK_TAG]}
    return code_cell(source, id=grade_id, metadata=metadata)


def _test_cell(name: str, points: float, remark: str = "") -> NotebookNode:
    source = (
        f'check("{name}"){remark}\n'
        "### BEGIN HIDDEN TESTS\n"
        "from partition_grader.hidden import hidden_test\n"
        f'hidden_test("{name}", globals())\n'
        "### END HIDDEN TESTS"
    )
    grade_id = f"test_{name}"
    return code_cell(source, id=grade_id, metadata=_graded(grade_id, points=points))


def _region(text: str) -> str:
    return f"### BEGIN SOLUTION\n{text}\n### END SOLUTION"


def _graded(grade_id: str, solution: bool = False, points: float | None = None) -> dict[str, Any]:
    nbgrader = {
        "grade_id": grade_id,
        "grade": points is not None,
        "solution": solution,
        "locked": not solution,
        "task": False,
        "schema_version": 3,
        **({} if points is None else {"points": points}),
    }
    return {"nbgrader": nbgrader, "deletable": False, **({} if solution else {"editable": False})}
