"""Change a question's key, and keep what students were asked."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from partition_grader.errors import UserError
from partition_grader.questions import Key, Numeric, fill
from partition_lab.engine.forms import Unclear, read_letters

_CORRECTED = "Your instructor has corrected the key."
_FUNCTIONS = {
    **{name: getattr(math, name) for name in ("comb", "factorial", "e", "pi")},
    **{name: getattr(np, name) for name in ("exp", "log", "log2", "log10", "sqrt", "tanh")},
    "np": np,
}


@dataclass(frozen=True)
class Amendment:
    question: str
    answer: str | None  # letters, or a formula in the question's numbers. None undoes the others.
    only: bool = False  # whether it takes the place of the key
    why: str = ""


def amended(key: Key, amendments: Sequence[Amendment]) -> Key:
    for change in amendments:
        if key.form.kind == "written":
            raise UserError(f"{change.question} is marked by hand, so it has no key.")
        key = (_amend_number if key.form.kind == "number" else _amend_choice)(key, change)
    return key


def as_handed_out(spec: object, key: Key, old: Key) -> Key:
    """A changed question's key, for the numbers and the letters that students already have."""
    name = key.form.name
    way_out = "Give the changed question a new name or, if nobody has it yet, use --new-numbers."
    texts = [option.text for option in key.options]
    for letter, option, text in zip(old.form.letters, old.options, texts, strict=False):
        if option.text != text and option.text in texts:
            raise UserError(f"Option {letter} of {name} has moved since its release. {way_out}")
    if not old.form.variants:
        if key.form.variants or (key.form.kind == "number") != (old.form.kind == "number"):
            raise UserError(f"{name} was released as another kind of question. {way_out}")
        return key
    try:
        if not isinstance(spec, Numeric) or not key.form.variants:
            raise ValueError("it has no numbers any more")
        ways = [spec.answer, *(slip.value for slip in spec.slips)]
        values = [[float(way(**numbers)) for way in ways] for numbers in old.numbers]
        prompts = [fill(key.prompt, numbers) for numbers in old.numbers]
        for text in key.why, *(why for _, why in key.slips):
            fill(text, old.numbers[0])
        if not all(math.isfinite(answer) for answer, *_ in values):
            raise ValueError("an answer is not finite")
    except Exception as error:
        raise UserError(
            f"{name} does not fit the numbers that were handed out ({error}). {way_out}"
        ) from None
    form = replace(key.form, variants=prompts)
    return replace(key, form=form, numbers=old.numbers, values=values)


def _amend_choice(key: Key, change: Amendment) -> Key:
    try:
        letters = read_letters(key.form, change.answer)
    except Unclear as error:
        raise UserError(f'"{change.answer}" is no answer to {change.question}. {error}') from None
    if not change.only:
        return replace(key, accepted=[*key.accepted, [letters]])
    options = [
        option
        if option.right == (letter in letters)
        else replace(option, right=not option.right, why=change.why or _CORRECTED)
        for letter, option in zip(key.form.letters, key.options, strict=True)
    ]
    return replace(key, options=options, accepted=())


def _amend_number(key: Key, change: Amendment) -> Key:
    answers = _evaluate(change, key.numbers)
    if not change.only:
        return replace(key, accepted=[*key.accepted, answers])
    values = [[answer, *slips] for answer, (_, *slips) in zip(answers, key.values, strict=True)]
    return replace(key, values=values, why=change.why or _CORRECTED, accepted=())


def _evaluate(change: Amendment, variants: Sequence[Mapping[str, Any]]) -> list[float]:
    """The formula is the instructor's own, typed on their command line."""
    example = ", ".join(f"{name} = {value}" for name, value in variants[0].items())
    wanted = f"a formula in each student's numbers, such as {example}" if example else "a number"
    try:
        formula = compile(str(change.answer).strip().replace("^", "**"), "the answer", "eval")
        if example and variants[0].keys().isdisjoint(formula.co_names):
            raise ValueError("it is the same for everyone")
        answers = []
        for numbers in variants:
            given = {n: np.array(x) if isinstance(x, list) else x for n, x in numbers.items()}
            with np.errstate(all="raise"):
                answers.append(float(eval(formula, _FUNCTIONS | given)))
        if not np.isfinite(answers).all():
            raise ValueError("it is not finite")
    except Exception as error:
        raise UserError(
            f'"{change.answer}" is no answer to {change.question}: {error}. Give {wanted}.'
        ) from None
    return answers
