"""The questions that an instructor names, with the points, keys and rubrics of their course."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from partition_grader.course.compose.shelf import Source, find_items, is_called, sources
from partition_grader.course.config import Course
from partition_grader.course.marking.answers import is_code, written_tasks
from partition_grader.course.marking.rubrics import read_rubric
from partition_grader.course.release import saved_cases
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.lms.columns import spell
from partition_grader.questions import Key
from partition_lab.engine.forms import Form

_NEEDS_A_PICTURE = re.compile(
    r"(?i)\b(?:your|the) (?:picture|plot|demo)s?\b|!\[[^]]*\]\((?!data:)|<img\b(?![^>]*data:)"
)


@dataclass
class Quiz:
    title: str
    keys: list[Key]
    seed: int = 0
    notes: list[tuple[str, str]] = field(default_factory=list)  # a question, and what it loses

    @property
    def points(self) -> float:
        return sum(key.points for key in self.keys)

    def rng(self, purpose: str) -> random.Random:
        """A question keeps its numbers when another is added."""
        return random.Random(f"{self.seed}/{purpose}")

    def variants(self, key: Key) -> list[int]:
        """All of them, in the order in which this quiz uses them."""
        count = len(key.form.variants) or 1
        return self.rng(key.form.name).sample(range(count), count)


def choose(course: Course, words: Sequence[str], title: str, seed: int = 0) -> Quiz:
    """In the order given. A lesson stands for all its questions, as that lesson has them."""
    shelf = sorted(sources(course), key=lambda source: not source.is_in_course)
    if not re.fullmatch(r"\w[\w .,()-]{0,99}", title):
        raise UserError(f'"{title}" cannot name a file. Use letters, digits and spaces.')
    if any(title in source.names for source in shelf):
        raise UserError(f"The quiz's name comes first, as in `quiz1 {title} ...`.")
    chosen: dict[str, Key] = {}
    for word in words:
        whole = [source for source in shelf if is_called(source, word.removesuffix(".ipynb"))]
        for source, names in find_items(whole or shelf, [word]).items():
            if not (keys := keys_of(source, names)):
                raise UserError(f"{word} holds no question. A quiz cannot run an exercise's code.")
            chosen |= keys
    if not chosen:
        raise UserError("Name a question or a lesson. `partition-lab course items` lists them.")
    # From the course's secret, or a student could run the same command and get the same papers.
    quiz = Quiz(title, list(chosen.values()), saved_cases.seed(course, title, f"quiz {seed}"))
    for name, key in chosen.items():
        if _NEEDS_A_PICTURE.search(" ".join([key.prompt, *(o.text for o in key.options)])):
            quiz.notes.append((name, "speaks of a picture that is not in the quiz"))
    return quiz


def keys_of(source: Source, names: Sequence[str]) -> dict[str, Key]:
    """Of those names that are questions."""
    if source.public and not source.is_in_course:
        return {name: source.public.key(name) for name in names if name in source.public.questions}
    scheme = Scheme(source.course.scheme(source.name))
    keys = {task.name: task.graded for task in scheme.tasks if isinstance(task.graded, Key)}
    for task in written_tasks(scheme):
        if task.name in names and not is_code(scheme, task):
            rubric = read_rubric(source.course, scheme, task)
            lines = [f"{spell(line.points)}: {line.text}" for line in rubric.lines]
            form = Form(task.name, "written")
            keys[task.name] = Key(form, task.points, rubric.question, rubric.model, rubric=lines)
    return {name: keys[name] for name in names if name in keys}


def prompt(key: Key, variant: int) -> str:
    return key.form.variants[variant] if key.form.variants else key.prompt


def right_values(key: Key, variant: int) -> list[float]:
    return [key.values[variant][0], *(other[variant] for other in key.accepted)]


def marking_guide(key: Key) -> str:
    rubric = "\n".join(f"- {line}" for line in key.rubric)
    return f"{key.why}\n\n**Rubric**\n\n{rubric}" if rubric else key.why
