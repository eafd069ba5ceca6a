"""Every known mistake and hurried answer, to the last thing that a student sees of it.

They are built on the reference, which a worker refuses to import, so they run in this process.
"""

import contextlib
import hashlib
from importlib import import_module
from itertools import zip_longest
from types import SimpleNamespace

import pytest
from markupsafe import escape

from partition_grader.course.exports.feedback_page import FeedbackPages
from partition_grader.course.grades.final import CellScore, Standing
from partition_grader.grading.marked_copy import marked_copy
from partition_grader.grading.submission import grade_notebook
from partition_grader.lessons.catalog import lessons
from partition_grader.lms.people import Person
from partition_grader.worker import END, replies
from partition_lab import notebook as commands
from partition_lab.engine.codec import decode, encode
from partition_lab.engine.namespace import Namespace
from tests.grading.schemes import item, solved


class InProcess(Namespace):
    """A launcher and its session. Each call is made once, and its outcome crosses as bytes."""

    def __init__(self, names):
        super().__init__(names)
        self.outcomes = {}

    def call(self, call):
        key = hashlib.sha1(encode(call)).digest()
        if key not in self.outcomes:
            self.outcomes[key] = decode(encode(super().call(call)))
            assert replies.is_outcome(self.outcomes[key], call)
        return self.outcomes[key]

    def open(self, *_):
        return contextlib.nullcontext(self)

    def moments(self, names):
        return [[END] for _ in names]

    def sources(self, names, answers):
        return [[] for _ in names]

    def describe_all(self, names):
        return [*map(self.describe, names)]

    def visit(self, *_):
        pass

    restart = visit


def wrong_answers(lesson, name):
    hurried = {}
    with contextlib.suppress(ModuleNotFoundError):
        hurried = import_module(f"tests.hurried.l{lesson.name[:2]}").WRONG
    known = [mistake.function for mistake in lesson.exercise(name).mistakes]
    return [*known, *hurried.get(name, ())]


@pytest.mark.slow
@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)
def test_each_is_checked_graded_and_explained(lesson, schemes, capsys, monkeypatch):
    scheme = schemes(lesson.name[:2])
    notebook = solved(scheme)
    pages = FeedbackPages(SimpleNamespace(scheme=lambda _: scheme.folder), lesson.name)
    for functions in zip_longest(*(wrong_answers(lesson, name) for name in lesson.exercises)):
        names = {name: f for name, f in zip(lesson.exercises, functions, strict=True) if f}
        work = InProcess(names)
        monkeypatch.setattr(commands, "Namespace", lambda _, work=work: work)
        result = grade_notebook(notebook, scheme, work)
        marks = [
            CellScore(i.cell, i.score, False, False, i.max_score, item=i) for i in result.items
        ]
        page = pages.page(Standing(Person("ada"), result.max_score, result, marks))
        marked = marked_copy(notebook, scheme, result)
        for name in names:
            commands.check(name)
            checked, graded = capsys.readouterr().out, item(result, name)
            assert graded.status == "failed", (name, names[name])
            assert f"✗ {name}   {graded.score:g} / " in checked
            assert graded.hint or graded.example
            if graded.picture or graded.example.startswith("Among the rows"):
                assert f'alt="{escape(graded.picture_alt)}"' in page
            assert name in page and f"\\u2717 {name}" in marked
