"""Formgrader's page for a lesson: first what needs a mark, with its rubric. The rest is folded."""

from collections.abc import Iterator
from contextlib import suppress

from markupsafe import Markup

from partition_grader.course.config import Course
from partition_grader.course.grades.final import Standing, standings
from partition_grader.course.marking.answers import is_code, read_answer, written_tasks
from partition_grader.course.marking.rubrics import Rubric, read_rubric
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.notebooks.metadata import Cell, grade_id
from partition_grader.pages.markup import clean, inline, markdown, plain

_STYLE = """<style>
.lab { contain: paint; overflow-x: auto; } .lab img { max-width: 100%; }
.lab .display { display: block; margin: 6px 0; } .lab.rubric { background: #f4f5f8; padding: 10px; }
.lab-fold { display: list-item; cursor: pointer; margin: 14px 0; font-size: 16px; }
#notebook .prompt { display: none; }
</style>"""
_UNREAD = "The file could not be read, so there is no answer to show."


def short_form(course: Course, lesson: str, student: str, cells: list[Cell]) -> list[Cell]:
    """`cells` are the marked copy's. Each that has a box for a score or a comment is kept."""
    scheme, standing = (
        Scheme(course.scheme(lesson)),
        standings(course, lesson, student).get(student),
    )
    if standing is None or standing.result is None:
        return cells
    boxes = {grade_id(cell): cell for cell in cells if grade_id(cell)}
    is_read, written = standing.result.graded, written_tasks(scheme)
    settled = {m.cell for m in standing.marks if not m.awaited and m.score >= m.max_score}

    def shown(task: Task) -> Iterator[Cell]:
        own = [boxes.pop(name) for name in dict.fromkeys((task.name, task.cell)) if name in boxes]
        if not is_read:
            own = [{**cell, "source": _UNREAD, **_no_outputs(cell)} for cell in own]
        if task not in written:
            prompt = next((c for c in cells if c.get("id") == f"prompt_{task.name}"), None)
            yield from [_text(markdown(prompt["source"])), *own] if prompt and is_read else own
            return
        rubric = read_rubric(course, scheme, task)
        yield _text(Markup("<h4>{}</h4>").format(task.name) + markdown(rubric.question))
        for cell in own:
            yield cell if is_code(scheme, task) else _answered(cell, course, scheme, task, standing)
        yield _text(_guide(rubric), "rubric")

    first = [task for task in written if task.points]
    first += [t for t in scheme.tasks if t.points and t not in first and t.cell not in settled]
    page = [_raw(_STYLE), *(_text(plain(why), "alert alert-warning") for why in standing.attention)]
    page += [cell for task in first for cell in shown(task)]
    rest = [cell for task in scheme.tasks if task not in first for cell in shown(task)]
    added = [c for c in cells if not grade_id(c) and c["source"].strip() not in scheme.texts]
    added = [cell for cell in added if cell.get("id") != "not-final"]
    page += _folded("Cells that the student added", added, is_open=bool(standing.result.held))
    page += _folded("Answers that lost no points", [*rest, *(boxes.values() if is_read else ())])
    return [{**cell, "id": f"cell-{number}"} for number, cell in enumerate(page)]


def _answered(cell: Cell, course: Course, scheme: Scheme, task: Task, standing: Standing) -> Cell:
    with suppress(UserError):  # then the marked copy's text will do
        if standing.result and standing.result.graded:
            html = read_answer(course, scheme, task, standing).html or Markup("<i>No answer.</i>")
            return {**cell, "source": _text(html)["source"]}
    return cell


def _guide(rubric: Rubric) -> Markup:
    row = Markup("<li><b>{:+.3g}</b> {}</li>")
    lines = Markup().join(row.format(line.points, inline(line.text)) for line in rubric.lines)
    model = markdown(f"**Model answer**\n\n{rubric.model}" if rubric.model else "")
    return Markup("<ul>{}</ul>").format(lines) + model + markdown(rubric.notes)


def _no_outputs(cell: Cell) -> dict[str, list[object]]:
    return {"outputs": []} if "outputs" in cell else {}


def _folded(title: str, cells: list[Cell], is_open: bool = False) -> list[Cell]:
    start = f'<details{" open" * is_open}><summary class="lab-fold">{title}</summary>'
    return [_raw(start), *cells, _raw("</details>")] if cells else []


def _text(html: Markup, classes: str = "") -> Cell:
    """One line of HTML, which neither nbconvert's Markdown nor MathJax looks into."""
    line = clean(str(html)).translate({ord(char): f"&#{ord(char)};" for char in "\n$\\"})
    source = f'<div class="lab tex2jax_ignore {classes}">{line}</div>'
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _raw(html: str) -> Cell:
    return {"cell_type": "raw", "metadata": {"raw_mimetype": "text/html"}, "source": html}
