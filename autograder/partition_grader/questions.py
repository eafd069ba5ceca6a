"""The spec of a quiz question, and its frozen key. Prompts and reasons are Markdown."""

import math
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from string import ascii_uppercase
from typing import Any

import numpy as np

from partition_lab.engine.codec import record
from partition_lab.engine.forms import Form

VARIANTS = 200
_WORTH = re.compile(r"^\d*\.?\d+(?=( points?)?:)")  # as in "0.5: names the cause"


@record
@dataclass(frozen=True)
class Option:
    text: str
    why: str
    """Why it is right, or what a student who chose it has got wrong."""
    right: bool = False


@dataclass(frozen=True)
class Choice:
    name: str
    prompt: str
    options: Sequence[Option]
    multiple: bool = False
    points: float = 1.0


@dataclass(frozen=True)
class Slip:
    """A wrong way to work out a number: a short name, the number, and what went wrong."""

    name: str
    value: Callable[..., float]
    why: str


@dataclass(frozen=True)
class Numeric:
    name: str
    prompt: str
    """`<<a>>` stands for the number named `a`, here and in every `why`."""
    answer: Callable[..., float]
    """Takes the numbers as keywords, as each slip does."""
    why: str = ""
    slips: Sequence[Slip] = ()
    numbers: Callable[[np.random.Generator], Mapping[str, Any]] | None = None
    rtol: float = 0.01
    points: float = 1.0


@dataclass(frozen=True)
class Written:
    name: str
    prompt: str
    model: str
    rubric: Sequence[str]
    points: float = 2.0


Question = Choice | Numeric | Written


@record
@dataclass(frozen=True)
class Key:
    """All that marking a question takes, as data, so that a course can keep it unchanged."""

    form: Form
    points: float
    prompt: str
    why: str = ""  # for a written question, the model answer
    options: Sequence[Option] = ()
    rubric: Sequence[str] = ()
    rtol: float = 0.0
    slips: Sequence[Sequence[str]] = ()  # name and why
    numbers: Sequence[Mapping[str, Any]] = ()  # for each variant
    values: Sequence[Sequence[float]] = ()  # for each variant: the answer, then each slip's value
    accepted: Sequence[Sequence[Any]] = ()  # other answers that count, each given for every variant

    @property
    def right_letters(self) -> str:
        return "".join(x for x, o in zip(self.form.letters, self.options, strict=True) if o.right)

    @property
    def precision(self) -> str:
        return "to three significant digits or more" if self.rtol else "exactly"

    def worth(self, points: float) -> "Key":
        """The same question for other points, with its rubric scaled to them."""
        if points == self.points or not self.points:
            return replace(self, points=points)

        def scaled(number: re.Match[str]) -> str:
            return f"{float(number[0]) * points / self.points:.4g}"

        return replace(self, points=points, rubric=[_WORTH.sub(scaled, x) for x in self.rubric])


def rubric_points(rubric: Sequence[str]) -> float:
    return sum(float(number[0]) for line in rubric if (number := _WORTH.match(line)))


def fill(text: str, numbers: Mapping[str, Any]) -> str:
    def shown(match: re.Match[str]) -> str:
        value = numbers[match[1]]
        return f"{value:.10g}" if isinstance(value, float) else str(value)

    return re.sub(r"<<(\w+)>>", shown, text)


def is_close(value: float, right: float, rtol: float) -> bool:
    return abs(value - right) <= margin(right, rtol)


def margin(right: float, rtol: float) -> float:
    return (rtol + 1e-12) * abs(right) if right else 1e-9


def freeze_key(question: Question, variants: int = VARIANTS) -> Key:
    name, points, prompt = question.name, question.points, question.prompt
    if isinstance(question, Written):
        return Key(Form(name, "written"), points, prompt, question.model, rubric=question.rubric)
    if isinstance(question, Choice):
        right = sum(option.right for option in question.options)
        if right == 0 or (right > 1 and not question.multiple):
            raise ValueError(f"{name} has {right} right options")
        letters = ascii_uppercase[: len(question.options)]
        form = Form(name, "many" if question.multiple else "one", letters)
        return Key(form, points, prompt, options=question.options)
    found = _variants(question, variants)
    numbers, values = zip(*found.values(), strict=True)
    return Key(
        Form(name, "number", variants=list(found) if question.numbers else []),
        points,
        prompt,
        question.why,
        rtol=question.rtol,
        slips=[(slip.name, slip.why) for slip in question.slips],
        numbers=numbers,
        values=values,
    )


def _variants(question: Numeric, most: int) -> dict[str, tuple[dict[str, Any], list[float]]]:
    """By their prompts: sets of numbers on which the answer and every slip can be told apart."""
    rng = np.random.default_rng(zlib.crc32(question.name.encode()))
    ways = [question.answer, *(slip.value for slip in question.slips)]
    found, tried, defined = {}, set(), False
    for _ in range(10 * VARIANTS if question.numbers else 1):
        drawn = question.numbers(rng) if question.numbers else {}
        numbers = {name: np.asarray(value).tolist() for name, value in drawn.items()}
        if (text := repr(numbers)) in tried:
            continue
        tried.add(text)
        values = [float(way(**numbers)) for way in ways]
        if not math.isfinite(values[0]):
            continue
        defined = True
        if not any(is_close(b, a, 3 * question.rtol) for a, b in combinations(values, 2)):
            found[fill(question.prompt, numbers)] = numbers, values
        if len(found) == most:
            break
    if not defined:
        raise ValueError(f"The answer of {question.name} is never a finite number.")
    if not found:
        raise ValueError(
            f"No set of numbers tells the answer of {question.name} and each of its slips apart."
        )
    return found
