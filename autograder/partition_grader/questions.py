"""The spec of a quiz question, and its frozen key. Prompts and reasons are Markdown."""

import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np

from partition_lab.engine.codec import record
from partition_lab.engine.forms import Form

VARIANTS = 200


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
    why: str
    slips: Sequence[Slip]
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


def fill(text: str, numbers: Mapping[str, Any]) -> str:
    def shown(match: re.Match[str]) -> str:
        value = numbers[match[1]]
        return f"{value:.10g}" if isinstance(value, float) else str(value)

    return re.sub(r"<<(\w+)>>", shown, text)


def is_close(value: float, right: float, rtol: float) -> bool:
    return abs(value - right) <= (rtol + 1e-12) * abs(right) + (1e-9 if right == 0 else 0)


def freeze_key(question: Question) -> Key:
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
    numbers, values = zip(*_variants(question), strict=True)
    prompts = [fill(prompt, n) for n in numbers] if question.numbers else []
    return Key(
        Form(name, "number", variants=prompts),
        points,
        prompt,
        question.why,
        rtol=question.rtol,
        slips=[(slip.name, slip.why) for slip in question.slips],
        numbers=numbers,
        values=values,
    )


def _variants(question: Numeric) -> list[tuple[dict[str, Any], list[float]]]:
    """Different sets of numbers, on each of which the answer and every slip can be told apart."""
    rng = np.random.default_rng(zlib.crc32(question.name.encode()))
    found = {}
    for _ in range(10 * VARIANTS if question.numbers else 1):
        drawn = question.numbers(rng) if question.numbers else {}
        numbers = {name: np.asarray(value).tolist() for name, value in drawn.items()}
        ways = [question.answer, *(slip.value for slip in question.slips)]
        values = [float(way(**numbers)) for way in ways]
        pairs = ((a, b) for i, a in enumerate(values) for b in values[:i])
        if np.isfinite(values[0]) and not any(is_close(a, b, 3 * question.rtol) for a, b in pairs):
            found[fill(question.prompt, numbers)] = numbers, values
        if len(found) == VARIANTS:
            break
    if len(found) < (VARIANTS // 4 if question.numbers else 1):
        raise ValueError(f"{question.name} has too few sets of numbers that tell its slips apart")
    return list(found.values())
