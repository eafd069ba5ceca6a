"""How far a learner is, by the verdicts in their saved notebooks. No answer is run."""

import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.lessons.catalog import Lesson, lessons
from partition_grader.notebooks.quiz_cells import written_answer, written_label
from partition_grader.notebooks.reading import read_plainly
from partition_lab.cards import chip

_VERDICT = re.compile(r"(?:^|\r)([✓✗]) `?(\w+)`?   \d", re.MULTILINE)
_MEANINGS = {"✓": "passed", "✗": "not right yet", "○": "no answer checked yet"}


@dataclass(frozen=True)
class Standing:
    lesson: Lesson
    marks: dict[str, str] = field(default_factory=dict)  # of the items that this copy has
    trouble: str = ""

    def among(self, names: list[str]) -> dict[str, str]:
        return {name: self.marks[name] for name in names if name in self.marks}

    @property
    def remark(self) -> str:
        lacks = [x for x in self.lesson.items if x not in self.marks]
        older = f"Your copy lacks {', '.join(lacks)}. A reset brings today's lesson."
        return self.trouble or (older if lacks else "")


def standing(folder: Path, lesson: Lesson) -> Standing:
    try:
        cells = read_plainly(lesson.copy_in(folder))["cells"]
    except UserError as error:
        return Standing(lesson, trouble=str(error))
    text = "\n".join(cell["source"] for cell in cells)
    outputs = (output for cell in cells for output in cell.get("outputs", ()))
    said = (o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)
    verdicts = {found for output in said for found in _VERDICT.findall(output)}

    def mark(name: str) -> str:
        # As in grading, the best of several checks counts. Prose counts once it is written.
        is_written = written_label(name) in text or f"check_{name}" in (c["id"] for c in cells)
        if ("✓", name) in verdicts or (is_written and written_answer(cells, name)):
            return "✓"
        return "✗" if ("✗", name) in verdicts else "○"

    words = set(re.findall(r"\w+", text))
    return Standing(lesson, {x: mark(x) for x in lesson.items if x in words})


def table(folder: Path) -> dict[str, str]:
    """A row for each lesson, as a notebook's output."""
    standings = [standing(folder, lesson) for lesson in lessons()]
    exercises = [one.among(one.lesson.exercises) for one in standings]
    questions = [one.among(one.lesson.questions) for one in standings]
    total = f"{_count(*exercises)} exercises and {_count(*questions)} questions done"
    lines, rows = [total], [_row("th", "lesson", "exercises", "questions")]
    for one, *kinds in zip(standings, exercises, questions, strict=True):
        title = label(one.lesson)
        counts = "exercises {}, questions {}".format(*map(_count, kinds))
        lines.append(f"{title}: {counts}. {one.remark}".strip())
        link = f'<a href="{one.lesson.copy_in(Path())}">{escape(title)}</a>'
        link += f"<br><small>{escape(one.remark)}</small>" if one.remark else ""
        rows.append(_row("td", link, *(f"{_count(kind)}<br>{_chips(kind)}" for kind in kinds)))
    key = " ".join(chip(mark, meaning) for mark, meaning in _MEANINGS.items())
    html = f"<p><b>{total}</b></p><table>{''.join(rows)}</table><p>{key}</p>"
    return {"text/html": html, "text/plain": "\n".join(lines)}


def label(lesson: Lesson) -> str:
    """Its number and title, without TeX, which a menu cannot show."""
    return f"{int(lesson.name[:2])}. " + re.sub(r"[$\\]", "", lesson.title)


def _count(*groups: dict[str, str]) -> str:
    marks = [mark for group in groups for mark in group.values()]
    return f"{marks.count('✓')} / {len(marks)}"


def _chips(marks: dict[str, str]) -> str:
    chips = (chip(mark, title=f"{name}: {_MEANINGS[mark]}") for name, mark in marks.items())
    return f'<span style="white-space: nowrap; font-size: 85%">{"".join(chips)}</span>'


def _row(tag: str, *cells: str) -> str:
    inside = "".join(f'<{tag} style="text-align: left">{cell}</{tag}>' for cell in cells)
    return f"<tr>{inside}</tr>"
