"""A quiz question as a student's folder knows it: what form an answer takes, and no key."""

import hashlib
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .calls import Reply
from .codec import record

ID_NAME = "STUDENT_ID"

_PREAMBLE = re.compile(r"(?i)^\s*(?:the |my )?(?:answer|choice|option)s? *(?:is|are)?[\s:=]*")
# Options as they are copied with their text: "C) After it, ...", "A, C: since ...", "**B.** Yes".
_FIRST_LABEL = re.compile(r"(?i)[\s*(-]*([A-Z](?: *(?:,|&|and) *[A-Z]\b)*)\**(?:[).:]| [-–—(])")
_LATER_LABEL = re.compile(r"(?:[\n;,.]|\band)[\s*(-]*([A-Z])[).:]\**\s+\S")
_SECOND_THOUGHT = re.compile(
    r"\b(?i:or|no|maybe|perhaps|actually|rather|instead|mean|also)\b[\s,(*]+([A-Z])(?![\w(])"
)


@record
@dataclass(frozen=True)
class Form:
    name: str
    kind: Literal["number", "one", "many", "written"]
    letters: str = ""
    variants: Sequence[str] = ()  # the prompts, if each student gets their own numbers

    def variant_for(self, student_id: str) -> int:
        digest = hashlib.sha256(f"{student_id}/{self.name}".encode()).digest()
        return int.from_bytes(digest[:8], "big") % max(1, len(self.variants))


class Unclear(Exception):
    """An answer that cannot be read, or that can be read as each of `readings`."""

    def __init__(self, message: str, readings: Sequence[float] = (), hedge: bool = False) -> None:
        super().__init__(message)
        self.readings, self.is_understood = readings, hedge or bool(readings)


def clean_id(reply: Reply) -> str:
    """An id as typed, without what does not tell two students apart. Empty if there is none."""
    if isinstance(reply, float) and reply.is_integer():
        reply = str(int(reply))
    text = unicodedata.normalize("NFKC", reply) if isinstance(reply, str) else ""
    return " ".join(text.casefold().split())


def is_blank(reply: Reply) -> bool:
    return reply is None or reply == [] or (isinstance(reply, str) and reply.strip() in ("", "..."))


def as_read(form: Form, reply: Reply) -> str:
    is_number = form.kind == "number"
    return f"{read_number(reply):.12g}" if is_number else ", ".join(read_letters(form, reply))


def read_letters(form: Form, reply: Reply) -> str:
    """The chosen options, in order, as in "AC"."""
    items = reply if isinstance(reply, list) else [reply]
    texts = (unicodedata.normalize("NFKC", x) if isinstance(x, str) else "?" for x in items)
    chosen = {letter for text in texts for letter in _letters(_PREAMBLE.sub("", text), form)}
    if not chosen or not chosen <= set(form.letters):
        example = '"A"' if form.kind == "one" else '"A, B"'
        raise Unclear(f"Use the letters A to {form.letters[-1]}, in quotes, as in {example}.")
    if form.kind == "one" and len(chosen) > 1:
        raise Unclear("Choose just one option.", hedge=True)
    return "".join(sorted(chosen))


def _letters(text: str, form: Form) -> set[str]:
    def bare(text: str) -> set[str]:
        return set(re.sub(r"\bAND\b|\bOPTIONS?\b|[\s,;.&+/*()\[\]{}'\"“”‘’]", "", text.upper()))

    first = _FIRST_LABEL.match(text)
    if bare(text) <= set(form.letters) or not first:
        return bare(text)
    if set(_SECOND_THOUGHT.findall(text, first.end())) & set(form.letters) - bare(first[1]):
        return {"?"}
    later = _LATER_LABEL.findall(text, first.end())
    return bare(first[1]) | (set(later) & set(form.letters))


def read_number(reply: Reply) -> float:
    if isinstance(reply, list) and len(reply) == 1:
        reply = reply[0]
    if isinstance(reply, list):
        raise Unclear(
            "Python takes a comma outside quotes for a list of numbers. Write one number, "
            "with a point for decimals and nothing between thousands.",
            _comma_readings(reply),
        )
    try:
        value = _evaluate(_last_side(reply)) if isinstance(reply, str) else reply
    except (ArithmeticError, ValueError, RecursionError):
        value = None
    if not isinstance(value, float) or not math.isfinite(value):
        raise Unclear('That is not a number. These forms work: 0.25, 1/4, 2.5e8 and "25%".')
    return value


def _last_side(text: str) -> str:
    """The number in "Z = 20" or "about 20.". Several equations are more than one answer."""
    *before, side = re.split(r"[=≈]", _PREAMBLE.sub("", text))
    if any(re.search(r"[;\n]|, |\b(?:and|or)\b", middle) for middle in before[1:]):
        raise ValueError
    return re.sub(r"(?i)^\s*(?:about|approx\w*\.?|roughly)\s|(?<=[\d%])\.\s*$", "", side)


def _comma_readings(items: Sequence[Reply]) -> list[float]:
    whole = [int(x) for x in items if isinstance(x, float) and x.is_integer()]
    if len(whole) != len(items) or len(whole) < 2 or min(whole[1:]) < 0:
        return []
    thousands = [float(f"{whole[0]}{''.join(f'{x:03}' for x in whole[1:])}")]
    return thousands + ([float(f"{whole[0]}.{whole[1]}")] if len(whole) == 2 else [])


def _evaluate(text: str) -> float:
    text = re.sub(r"[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = unicodedata.normalize("NFKC", text).lower().strip(" '\"“”‘’=≈~")
    text = re.sub(r"[−–]", "-", text).replace("**", "^").replace("⁄", "/")
    text = re.sub(r"\^ *\(([-+]?\d+)\)$", r"^\1", text)  # 10^(-3)
    if text.endswith("%"):
        return _evaluate(text[:-1]) / 100
    if "/" in text:
        top, bottom = text.rsplit("/", 1)
        if re.search(r"[*x×·]", bottom) or re.search(r"\d\s+\d", top):
            raise ValueError  # 1/2*3 and 1 1/2 mean different things to different people
        return _evaluate(top) / _evaluate(bottom)
    if len(factors := re.split(r"[*x×·]", text)) > 1:
        return math.prod(map(_evaluate, factors))
    if text.count("^") == 1:
        base, power = map(_evaluate, text.split("^"))
        return math.copysign(math.pow(abs(base), power), base)
    return _decimal(re.sub(r"(?<=\d)[ '’](?=\d{3}(?!\d))|(?<=^-) +", "", text))


def _decimal(text: str) -> float:
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        readings = float(text.replace(",", ".")), float(text.replace(",", ""))
        either = " or ".join(f"{x:g}" for x in readings)
        raise Unclear(f'"{text}" could be {either}. Write it as one of those.', readings)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        return float(text.replace(",", ""))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}((\.\d{3})+,\d*|(\.\d{3}){2,})", text):
        text = text.replace(".", "")
    return float(text.replace(",", "."))
