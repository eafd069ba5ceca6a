"""From a cell with a prompt and an answer to the spec of a question."""

import inspect
import re
from collections.abc import Callable, Mapping
from numbers import Real
from string import ascii_uppercase
from typing import Any

import numpy as np

from partition_grader.course.release.own.running import Flaw, Names, run, settings, wrong_ways
from partition_grader.questions import (
    Choice,
    Numeric,
    Option,
    Question,
    Slip,
    Written,
    rubric_points,
)

SETTINGS = ("PROMPT", "ANSWER", "NUMBERS", "OPTIONS", "RUBRIC", "WHY")


def derive(name: str, source: str, scope: Names) -> Question:
    names = dict(scope)
    run(source, names, f"the cell of {name}")
    given = settings(source, names, SETTINGS)
    for needed in "PROMPT", "ANSWER":
        if needed not in given:
            raise Flaw(f"A question needs a PROMPT and an ANSWER, and {needed} is not set.")
    prompt, why = _text(given, "PROMPT"), _text(given, "WHY")
    answer = given["ANSWER"]
    if "OPTIONS" in given:
        _refuse(given, "a question with OPTIONS", "NUMBERS", "RUBRIC")
        question: Question = _choice(name, prompt, given["OPTIONS"], answer, why)
    elif isinstance(answer, str):
        _refuse(given, "a written question, whose ANSWER is text", "NUMBERS", "WHY")
        question = _written(name, prompt, _text(given, "ANSWER"), given.get("RUBRIC", []))
    else:
        _refuse(given, "a question whose ANSWER is a number", "RUBRIC")
        own = {key: value for key, value in names.items() if value is not scope.get(key)}
        question = _numeric(name, prompt, answer, why, given.get("NUMBERS", {}), own)
    if blanks := set(re.findall(r"<<(\w+)>>", prompt + why)) - set(given.get("NUMBERS", ())):
        raise Flaw(f"The text has <<{min(blanks)}>>, but NUMBERS gives no values for it.")
    return question


def _text(given: Names, name: str) -> str:
    text = given.get(name, "")
    if not isinstance(text, str):
        raise Flaw(f"{name} must be text, in quotes.")
    if re.search(r"[\a\b\f\r\v]|\$[^$\n]*\t", text):
        raise Flaw(f'A backslash in {name} was read as an escape. Write r"..." for LaTeX.')
    return inspect.cleandoc(text)


def _refuse(given: Names, kind: str, *names: str) -> None:
    for name in names:
        if name in given:
            raise Flaw(f"{name} does not go with {kind}.")


def _choice(name: str, prompt: str, options: Any, answer: Any, why: str) -> Choice:
    """`options` lists the texts, or maps each to what a student who chose it is told."""
    if not isinstance(options, list | tuple | dict) or not 2 <= len(options) <= 26:
        raise Flaw("OPTIONS must be a list of two or more texts.")
    texts = [_text({"OPTIONS": str(option)}, "OPTIONS") for option in options]
    letters = ascii_uppercase[: len(texts)]
    if len(set(texts)) < len(texts):
        raise Flaw("Two of the OPTIONS are the same.")
    several = isinstance(answer, list | tuple | set)
    right = {*map(str, answer)} if several else {*re.split(r"[, ]+", str(answer).strip())}
    if not right or not right <= set(letters):
        raise Flaw(f'ANSWER must be letters from A to {letters[-1]}, as in "B" or "A, B".')
    whys = [*options.values()] if isinstance(options, dict) else [""] * len(texts)
    made = [
        Option(text, own or (why if letter in right else ""), letter in right)
        for letter, text, own in zip(letters, texts, whys, strict=True)
    ]
    return Choice(name, prompt, made, multiple=several or len(right) > 1)


def _written(name: str, prompt: str, model: str, rubric: Any) -> Written:
    if re.fullmatch(r"[A-Z](, *[A-Z])*|[-+\d.eE]+", model):
        raise Flaw(
            f'An ANSWER in quotes is marked by hand. For "{model}", add OPTIONS if it is a choice, '
            "or drop the quotes if it is a number."
        )
    if not isinstance(rubric, list | tuple) or not all(isinstance(line, str) for line in rubric):
        raise Flaw('RUBRIC must be a list of lines, as in ["1: names the cause", "1: ..."].')
    return Written(name, prompt, model, rubric, rubric_points(rubric) or Written.points)


def _numeric(name: str, prompt: str, answer: Any, why: str, ranges: Any, own: Names) -> Numeric:
    if not isinstance(ranges, Mapping):
        raise Flaw('NUMBERS must give each name its values, as in {"T": range(2, 9)}.')
    values = {key: _values(key, given) for key, given in ranges.items()}
    for key in values:
        if f"<<{key}>>" not in prompt:
            raise Flaw(f"PROMPT never shows `{key}`. Write <<{key}>> where it belongs.")
    if not callable(answer) and (values or not isinstance(answer, Real) or answer is True):
        formula = f"lambda {', '.join(values)}: ..."
        raise Flaw(f"ANSWER must be {f'a function, as in `{formula}`' if values else 'a number'}.")
    slips = [
        Slip(words, _formula(key, function, values), hint)
        for key, words, function, hint in wrong_ways(own)
    ]

    def numbers(rng: np.random.Generator) -> dict[str, Any]:
        return {key: choices[rng.integers(len(choices))] for key, choices in values.items()}

    right = _formula("ANSWER", answer if callable(answer) else lambda: answer, values)
    return Numeric(name, prompt, right, why, slips, numbers if values else None)


def _values(name: str, given: Any) -> list[Any]:
    if isinstance(given, tuple) and len(given) == 2:
        raise Flaw(
            f"Is `{name}` one of two values, or between them? Write a list, or a range such as "
            "range(2, 9) or np.arange(0.5, 2, 0.1)."
        )
    if not isinstance(given, list | tuple | range | np.ndarray) or not len(given):
        raise Flaw(f"NUMBERS must give `{name}` a list or a range with some values in it.")
    shown = [value.tolist() if hasattr(value, "tolist") else value for value in given[:100_000]]
    # The answer is worked out from the digits that the student sees.
    return [float(f"{x:.6g}") if isinstance(x, float) else x for x in shown]


def _formula(name: str, function: Callable[..., Any], values: Names) -> Callable[..., float]:
    """It may take only the numbers that it needs."""
    parameters = inspect.signature(function).parameters
    for key, parameter in parameters.items():
        if key not in values and parameter.default is parameter.empty:
            raise Flaw(f"{name} takes `{key}`, but NUMBERS gives no values for it.")

    def value(**numbers: Any) -> float:
        with np.errstate(all="ignore"):
            result = function(**{key: numbers[key] for key in parameters if key in numbers})
        if not isinstance(np.asarray(result)[()], Real):
            raise Flaw(f"{name} must return one number, and returns {type(result).__name__}.")
        return float(result)

    return value
