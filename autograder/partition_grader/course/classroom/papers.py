"""A quiz on paper: versions with their own numbers and order, and a key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Self

from partition_grader.course.classroom.chosen import Quiz, marking_guide, prompt, right_values
from partition_grader.pages.rendering import write_page
from partition_grader.questions import Key, Option, fill, margin

_BY_PLACE = re.compile(
    r"(?i)\b(?:above|below|previous|preceding|former|latter|these|those|the others)\s*(?:[.,;:]|$)"
    r"|\bof the (?:above|below)\b|^(?:both|neither|none|all)\W*$"
    r"|\b(?:first|second|third|fourth|last|next|previous)(?: \w+)? (?:option|choice|answer|claim)"
)


@dataclass(frozen=True)
class Asked:
    """A question as one paper has it. Its text is Markdown."""

    key: Key
    variant: int
    order: Sequence[int]  # of the key's options

    @classmethod
    def plainly(cls, key: Key) -> Self:
        return cls(key, 0, range(len(key.options)))

    @property
    def prompt(self) -> str:
        return prompt(self.key, self.variant)

    @property
    def options(self) -> list[tuple[str, Option]]:
        shown = (self.key.options[at] for at in self.order)
        return list(zip(self.key.form.letters, shown, strict=True))

    @property
    def answers(self) -> list[str]:
        """The key's own, and then those that the instructor accepts too."""
        if self.key.form.kind == "number":
            return [self._with_range(value) for value in right_values(self.key, self.variant)]
        moved = {ascii_uppercase[at]: ascii_uppercase[to] for to, at in enumerate(self.order)}
        sets = [self.key.right_letters, *(other[0] for other in self.key.accepted)]
        return [", ".join(sorted(moved[x] for x in letters)) for letters in sets if letters]

    @property
    def why(self) -> str:
        if self.key.form.kind == "number":
            return fill(self.key.why, self.key.numbers[self.variant])
        return marking_guide(self.key)

    def _with_range(self, value: float) -> str:
        if not (self.key.rtol and value):
            return f"{value + 0.0:.15g}"
        low, high = (value + sign * margin(value, self.key.rtol) for sign in (-1, 1))
        digits = len(f"{1 / self.key.rtol:.0f}") + 2
        return f"{value:.{digits}g} (from {low:.{digits}g} to {high:.{digits}g})"


def versions(quiz: Quiz, count: int) -> dict[str, list[Asked]]:
    """No two share an order or a set of numbers, as long as there are enough."""
    orders = _orders(quiz, "order", len(quiz.keys), count)
    columns = []
    for key in quiz.keys:
        variants, size = quiz.variants(key), len(key.options)
        places = _orders(quiz, f"options/{key.form.name}", size, count)
        if not may_shuffle(key):
            places = [list(range(size))] * count
        columns.append([Asked(key, variants[v % len(variants)], places[v]) for v in range(count)])
    return {ascii_uppercase[v]: [columns[at][v] for at in orders[v]] for v in range(count)}


def may_shuffle(key: Key) -> bool:
    """Not if any of its text may name an option by its letter or its place."""
    texts = [key.prompt, *(text for o in key.options for text in (o.text, o.why))]
    # "A" is an article only where it starts a sentence and goes on to a noun.
    article = r"(?:^|[.?!:]\s+)A (?!(?:and|or|is|but|only|alone|says|holds)\b)"
    prose = [re.sub(rf"\$[^$]*\$|`[^`]*`|{article}", " ", text) for text in texts]
    letter = rf"\b[A{key.form.letters}]\b|\([a-e]\)"
    return not any(re.search(letter, text) or _BY_PLACE.search(text.strip()) for text in prose)


def write_papers(quiz: Quiz, count: int, folder: Path) -> list[Path]:
    """A file a version, so that two never share a sheet. No paper is left that the key lacks."""
    drawn = versions(quiz, count)
    paths = {version: folder / f"{quiz.title}-{version}.html" for version in ascii_uppercase}
    for version, path in paths.items():
        if version in drawn:
            write_page(path, "paper.html", quiz=quiz, version=version, questions=drawn[version])
        else:
            path.unlink(missing_ok=True)
    write_key(quiz, key := folder / f"{quiz.title}-key.html", drawn)
    return [*(paths[version] for version in drawn), key]


def write_key(quiz: Quiz, output: Path, drawn: dict[str, list[Asked]]) -> None:
    """With no versions, it holds only what is the same for everyone."""
    keys = [key for key in quiz.keys if key.form.kind != "number"]
    shared = [(Asked.plainly(key), not (drawn and may_shuffle(key))) for key in keys]
    write_page(output, "key.html", quiz=quiz, versions=drawn, shared=shared)


def _orders(quiz: Quiz, purpose: str, size: int, count: int) -> list[list[int]]:
    rng = quiz.rng(purpose)
    found = list(dict.fromkeys(tuple(rng.sample(range(size), size)) for _ in range(200)))
    return [list(found[v % len(found)]) for v in range(count)]
