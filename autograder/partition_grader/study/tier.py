"""The tier of a self-study folder: full tests, marked quizzes and worked solutions."""

import secrets
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from partition_grader.cases.full_tier import judge_fully
from partition_grader.errors import UserError
from partition_grader.grading.quiz_marks import mark
from partition_grader.lessons import catalog
from partition_grader.lessons.worked import run_program, worked_cells, worked_program
from partition_grader.notebooks.quiz_cells import written_answer
from partition_grader.notebooks.reading import read_plainly
from partition_grader.questions import Key, fill
from partition_grader.study.settings import read_sets, write_settings
from partition_lab.engine.calls import Answers
from partition_lab.engine.cases import Suite
from partition_lab.engine.follow_through import followed
from partition_lab.engine.forms import Form, Unclear, as_read
from partition_lab.engine.judge import Verdict
from partition_lab.engine.namespace import Namespace
from partition_lab.engine.trials import Progress
from partition_lab.tiers import Practice, Refusal, bind_worked

_STALE = "That was right for the numbers that you had before. Now answer for the new ones."


class SelfStudy(Practice):
    label = "full tests"

    def __init__(self, settings: Path) -> None:
        self.settings = settings
        self._drawn: Counter[str] = Counter()
        read_sets(settings)  # a damaged file is refused once, here

    def verdict(self, suite: Suite, answers: Namespace, progress: Progress | None) -> Verdict:
        lesson = _lesson_of(suite.name)

        def judge(name: str) -> Verdict:
            return judge_fully(lesson.exercise(name), answers, None, lesson.exercises, progress)

        def correct(names: Sequence[str]) -> dict[str, Any]:
            worked = run_program(worked_program(lesson))
            return {name: worked[name] for name in names}

        return followed(suite.name, answers.names, lesson.exercises, judge, correct)

    def variant(self, form: Form, answers: Answers, new: bool = False) -> tuple[int, str]:
        sets = read_sets(self.settings)
        if new:
            # Each cell draws once, so that Run All brings back the numbers that were answered.
            self._drawn[form.name] += 1
            draw = f"{form.name}/{_running_cell() or self._drawn[form.name]}"
            step = 1 + secrets.randbelow(len(form.variants) - 1)
            sets[form.name] = sets.setdefault(draw, sets.get(form.name, 0) + step)
            write_settings(self.settings, sets)
        caption = f'For other numbers, run ask("{form.name}", new=True) in a new cell.'
        return sets.get(form.name, 0) % max(1, len(form.variants)), caption

    def item(self, name: str) -> Suite | Form:
        item = super().item(name)
        return _lesson_of(name).key(name).form if isinstance(item, Form) else item

    def mark(self, form: Form, answers: Answers) -> tuple[bool, str]:
        key = _lesson_of(form.name).key(form.name)
        if form.kind == "written":
            return True, self._after_attempt(key)
        reply = answers.reply(form.name)
        try:
            result = mark(key, reply, self.variant(form, answers)[0])
        except Unclear as unclear:
            return False, f"? `{form.name}`   {unclear}"
        if result.status != "failed":
            return result.status == "passed", result.render(key)
        if any(mark(key, reply, at).status == "passed" for at in self._seen(form)):
            return False, f"○ `{form.name}`   {_STALE}"
        return False, f"{result.render(key)}\n\nYour answer was read as {as_read(form, reply)}."

    def solution(self, name: str, names: dict[str, Any]) -> str:
        lesson = _lesson_of(name)
        if name in lesson.exercises:
            bind_worked(name, worked_program(lesson), names)
            return (
                f"```python\n{worked_cells(lesson)[name]}\n```\n\n"
                f"Later cells now use this `{name}`. Run your own cell again to go back to yours."
            )
        key = lesson.key(name)
        if key.form.kind == "written":
            return self._after_attempt(key)
        if key.form.kind == "number":
            at = read_sets(self.settings).get(name, 0) % len(key.values)
            return f"**{key.values[at][0]:.12g}**. {fill(key.why, key.numbers[at])}"
        return mark(key, key.right_letters).why

    def last_resort(self, name: str) -> str:
        return f'That was the last nudge. Still stuck? solution("{name}") shows the worked answer.'

    def progress(self) -> None:
        from partition_grader.study.dashboard import show

        show(self.settings.parent)

    def _seen(self, form: Form) -> set[int]:
        sets = read_sets(self.settings).items()
        drawn = [at for draw, at in sets if draw.startswith(f"{form.name}/")]
        return {at % len(form.variants) for at in [0, *drawn]} if drawn else set()

    def _after_attempt(self, key: Key) -> str:
        # A kernel cannot see Markdown cells, so the attempt is read from the saved notebooks.
        name = key.form.name
        for path in self.settings.parent.glob("*.ipynb"):
            text = path.read_text(encoding="utf-8-sig", errors="replace")
            if name in text and written_answer(_cells(path), name):
                rubric = "\n".join(f"- {line}" for line in key.rubric)
                return (
                    f"**A model answer to `{name}`.** {key.why}\n\n"
                    f"No program marks prose. Hold your answer against these points:\n\n{rubric}"
                )
        return (
            f"○ `{name}`   not answered yet. Write your answer above, save the notebook, "
            "and run this cell again to see a model answer."
        )


def _running_cell() -> str:
    """The id that JupyterLab gives it. Some other programs send none."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return str(getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId") or "")


def _cells(path: Path) -> list[Any]:
    try:
        return list(read_plainly(path)["cells"])
    except UserError:
        return []


def _lesson_of(name: str) -> catalog.Lesson:
    try:
        return catalog.lesson_of(name)
    except UserError as error:
        raise Refusal(str(error)) from None
