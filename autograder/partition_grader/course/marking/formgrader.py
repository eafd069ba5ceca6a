"""Formgrader's page for a lesson: first what needs a mark, with its rubric. The rest is folded."""

from contextlib import suppress

from markupsafe import Markup

from partition_grader.course.config import Course
from partition_grader.course.grades.final import standings
from partition_grader.course.marking.answers import is_code, read_answer, written_tasks
from partition_grader.course.marking.rubrics import Rubric, read_rubric
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.notebooks.metadata import Cell, grade_id
from partition_grader.pages.markup import clean, inline, markdown, plain

# Formgrader puts each cell in a box of its own, so the fold hides the boxes that follow it.
_STYLE = Markup(
    "<style>.lab { contain: paint; overflow-x: auto } .lab img { max-width: 100% }"
    ".lab .display { display: block } .lab.rubric { background: #f4f5f8; padding: 10px }"
    ".fold summary { display: list-item; cursor: pointer } #notebook .prompt { display: none }"
    ".cell:has(.fold details:not([open])) ~ .cell { display: none !important }</style>"
)
_FOLD = Markup("<details><summary>Show the rest of the student's work</summary></details>")
_UNREAD = "# The file could not be read, so there is nothing to show."


def short_form(course: Course, lesson: str, student: str, cells: list[Cell]) -> list[Cell]:
    """`cells` are the marked copy's. Each that has a box for a score is kept."""
    scheme = Scheme(course.scheme(lesson))
    standing = standings(course, lesson, student).get(student)
    if standing is None or standing.result is None:
        return cells
    is_read, written = standing.result.graded, written_tasks(scheme)
    prompts = {cell.get("id"): cell["source"] for cell in scheme.cells}
    boxes = {grade_id(c): c if is_read else _unread(c) for c in cells if grade_id(c)}
    added = [c for c in cells if not grade_id(c) and c["source"].strip() not in scheme.texts]
    added = [cell for cell in added if cell.get("id") != "not-final"]

    def shown(task: Task) -> list[Cell]:
        own = [boxes.pop(name) for name in dict.fromkeys((task.name, task.cell)) if name in boxes]
        if task not in written:
            prompt = prompts.get(f"prompt_{task.name}")
            return [_text(markdown(prompt)), *own] if prompt and is_read else own
        rubric = read_rubric(course, scheme, task)
        if is_read and not is_code(scheme, task):
            with suppress(UserError):  # then the marked copy's text will do
                answer = read_answer(course, scheme, task, standing).html
                own = [{**c, "source": _text(answer or plain("No answer."))["source"]} for c in own]
        question = Markup("<h4>{}</h4>").format(task.name) + markdown(rubric.question)
        return [_text(question), *own, _text(_guide(rubric), "rubric")]

    short = {mark.cell for mark in standing.marks if mark.awaited or mark.score < mark.max_score}
    first = [task for task in written if task.points]
    first += [task for task in scheme.tasks if task.cell in short and task not in first]
    late = [f"Late: {standing.penalty:g} points come off these marks."] * bool(standing.penalty)
    page = [_text(plain(why), "alert alert-warning") for why in standing.attention + late]
    page += [cell for task in first for cell in shown(task)]
    rest = [cell for task in scheme.tasks if task not in first for cell in shown(task)]
    fold = _text(_STYLE + _FOLD, "fold")
    page += [*added, fold] if standing.result.held else [fold, *added]  # an answer may be in them
    page += [*rest, *boxes.values()]
    return [{**cell, "id": f"cell-{number}"} for number, cell in enumerate(page)]


def _unread(cell: Cell) -> Cell:
    if cell["cell_type"] == "code":
        return {**cell, "source": _UNREAD, "outputs": []}
    return {**cell, "source": _UNREAD.removeprefix("# ")}


def _guide(rubric: Rubric) -> Markup:
    row = Markup("<li><b>{:+.3g}</b> {}</li>")
    lines = Markup().join(row.format(line.points, inline(line.text)) for line in rubric.lines)
    model = markdown(f"**Model answer**\n\n{rubric.model}" if rubric.model else "")
    return Markup("<ul>{}</ul>").format(lines) + model + markdown(rubric.notes)


def _text(html: Markup, classes: str = "") -> Cell:
    """One line of HTML, which neither nbconvert's Markdown nor MathJax looks into."""
    line = clean(str(html)).translate({ord(char): f"&#{ord(char)};" for char in "\n$\\"})
    source = f'<div class="lab tex2jax_ignore {classes}">{line}</div>'
    return {"cell_type": "markdown", "metadata": {}, "source": source}
