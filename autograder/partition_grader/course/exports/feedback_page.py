"""One student's feedback page, from what grading found and from the final grade."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from textwrap import shorten

from markupsafe import Markup

from partition_grader.course.config import Course
from partition_grader.course.exports.shown_items import shown_items
from partition_grader.course.grades.final import CellScore, Standing
from partition_grader.course.marking.answers import Answer, is_code, read_answer, written_tasks
from partition_grader.course.marking.marks_file import read_taken
from partition_grader.course.marking.rubrics import Line, bare, read_rubric, solutions
from partition_grader.errors import UserError
from partition_grader.grading.results import Item
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.pages import markup
from partition_grader.pages.prose import listed_options, option_reasons, subject
from partition_grader.pages.rendering import render
from partition_grader.questions import Key, fill

ENDINGS = {False: "\n<!-- Partition Lab -->\n", True: "\n<!-- Partition Lab, with answers -->\n"}
"""A page's last line says whether it shows the answers, so that it can be written again."""


@dataclass
class Entry:
    """An exercise or a question, as the page shows it. Its `str`s are Markdown."""

    mark: CellScore
    item: Item
    asked: str = ""
    written: Markup | None = None
    model: str = ""
    rubric: list[tuple[Line, float | None]] = field(default_factory=list)  # with the share given

    @property
    def lost(self) -> bool:
        return not self.mark.awaited and self.mark.score < self.mark.max_score

    @property
    def reason(self) -> Markup:
        """In a line or two."""
        mark, item = self.mark, self.item
        if mark.awaited:
            return markup.plain("Your instructor has still to mark this.")
        if mark.by_hand:
            return _opening(mark.comment) or markup.plain("Marked by hand, with no comment.")
        if item.status == "unanswered":
            return markup.plain(item.note or item.hint or "No answer was given.")
        if item.kind == "question":
            said = f"You answered {shorten(item.reply, 24, placeholder='…')}. " * bool(item.reply)
            return markup.plain(said) + (_opening(item.why) or markup.plain(item.note))
        failed = ", ".join(name for name, passed in item.aspects.items() if not passed)
        why = item.hint or shorten(item.example.partition("Smallest case")[0], 300) or item.note
        return markup.plain(f"Not passed: {failed}. {why}" if item.score or not why else why)


class FeedbackPages:
    """For one lesson. Only with `answers` is a solution, a key or a rubric read for a page."""

    def __init__(self, course: Course, lesson: str, answers: bool = False) -> None:
        self.course, self.lesson, self.answers = course, lesson, answers
        self.scheme = scheme = Scheme(course.scheme(lesson))
        self.tasks = {task.cell: task for task in scheme.tasks}
        self.subjects = {task.cell: subject(task, scheme) for task in scheme.tasks}
        self.written = {task.cell: is_code(scheme, task) for task in written_tasks(scheme)}
        revealed = self.written if answers else ()
        self.rubrics = {cell: read_rubric(course, scheme, self.tasks[cell]) for cell in revealed}
        self.solutions = solutions(course, lesson) if answers else {}
        self.taken = read_taken(course, lesson) if answers else {}

    def page(self, standing: Standing) -> str:
        items = shown_items(self.course, self.lesson, standing)
        entries = [self._entry(standing, mark, items) for mark in standing.marks]
        is_read = bool(standing.result and standing.result.graded)
        notes = (item.note or item.feedback for item in items.values())
        page = render(
            "feedback.html",
            lesson=self.lesson,
            title=self._title,
            standing=standing,
            entries=entries,
            is_read=is_read,
            unread="" if is_read else next(notes, ""),
        )
        return page + ENDINGS[self.answers]

    @cached_property
    def _title(self) -> str:
        texts = (cell["source"] for cell in self.scheme.cells if cell["cell_type"] == "markdown")
        heading = re.match(r"# (.+)", next(texts, ""))
        return heading[1] if heading else self.lesson

    def _entry(self, standing: Standing, mark: CellScore, items: dict[str, Item]) -> Entry:
        if mark.item is None:  # a cell of another notebook, or work that was only marked by hand
            return Entry(mark, Item(mark.name, "question", "manual", mark.score, mark.max_score))
        item, task = items[mark.cell], self.tasks[mark.cell]
        item = replace(item, code=bare(item.code))  # an instructor's copy may have been handed in
        entry = Entry(mark, item, self._asked(task, item))
        if task.cell in self.written and item.status != "unanswered":
            entry.written = self._written(standing, task, item)
        if rubric := self.rubrics.get(task.cell):
            taken = self.taken.get(task.cell, {}).get(standing.person.id, [])
            ticks = next((x.ticks for x in taken if x.score == mark.score), {})
            known = not mark.awaited and any(ticks.get(line.id) for line in rubric.lines)
            entry.model = rubric.model
            entry.rubric = [(x, ticks.get(x.id, 0) if known else None) for x in rubric.lines]
        elif self.answers and isinstance(task.graded, Key):
            entry.model = _explained(task.graded, item.asked)
        elif task.kind == "exercise" and (solution := self.solutions.get(task.name)):
            entry.model = f"````python\n{solution}\n````"
        return entry

    def _asked(self, task: Task, item: Item) -> str:
        if not isinstance(key := task.graded, Key):
            return self.subjects[task.cell]
        return f"{item.asked if key.form.variants else key.prompt}\n\n{listed_options(key)}"

    def _written(self, standing: Standing, task: Task, item: Item) -> Markup:
        answer = Answer(item.reply, self.written[task.cell])
        if not item.reply or re.search("attachment:|data:image/", item.reply):
            with suppress(UserError):  # the notebook has gone, or could never be read
                answer = read_answer(self.course, self.scheme, task, standing)
        return answer.html


def _explained(key: Key, asked: str) -> str:
    """The right answer to a quiz question, for this student's numbers, and why."""
    if key.form.kind != "number":
        return f"**{', '.join(key.right_letters)}**\n\n{option_reasons(key)}"
    if asked in key.form.variants or not key.form.variants:
        variant, example = list(key.form.variants).index(asked) if key.form.variants else 0, ""
    else:
        variant, example = 0, f"For one set of numbers: {key.form.variants[0]}\n\n"
    return f"{example}**{key.values[variant][0]:.6g}**\n\n{fill(key.why, key.numbers[variant])}"


def _opening(text: str) -> Markup:
    return markup.inline(" ".join(text.split("\n\n")[:3]))
