"""Put a quiz into Canvas or Moodle so that it is marked there as we mark it."""

import math
from itertools import combinations
from pathlib import Path

from partition_grader.course.classroom.chosen import Quiz, marking_guide, prompt, right_values
from partition_grader.errors import UserError
from partition_grader.grading.quiz_marks import mark
from partition_grader.lms.quiz import moodle_xml, qti
from partition_grader.lms.quiz.items import Answer, Item, Variant
from partition_grader.output import add, new_zip, write_file
from partition_grader.pages.markup import with_latex
from partition_grader.pages.prose import listed_options, option_reasons
from partition_grader.questions import Key, fill, margin

MOST_COMBINED = 5  # options, which make 31 combinations
_LARGEST = 1e20  # beyond this, Canvas's answer box writes an exponent


def write_qti(quiz: Quiz, output: Path, variants: int, checkboxes: bool) -> list[Item]:
    items = _items(quiz, variants, checkboxes, qti.PLACES)
    with new_zip(output) as archive:
        for name, data in qti.package(quiz.title, items).items():
            add(archive, name, data)
    return items


def write_moodle_xml(quiz: Quiz, output: Path, variants: int, checkboxes: bool) -> list[Item]:
    items = _items(quiz, variants, checkboxes, moodle_xml.PLACES)
    write_file(output, moodle_xml.question_bank(quiz.title, items))
    return items


def _items(quiz: Quiz, wanted: int, checkboxes: bool, places: int) -> list[Item]:
    items = []
    for key in quiz.keys:
        name, kind = key.form.name, key.form.kind
        if kind == "written":
            variants = [Variant(with_latex(key.prompt), guide=with_latex(marking_guide(key)))]
        elif kind == "number":
            power, usable = _unit(key, quiz.variants(key), wanted, places)
            variants = [_number(key, variant, power) for variant in usable]
            if power:
                quiz.notes.append((name, f"asks for its answer times 1e{power}, against rounding"))
        elif kind == "many" and not checkboxes and len(key.options) <= MOST_COMBINED:
            kind, variants = "one", [_combined(key)]
        else:
            variants = [_choice(key)]
            if kind == "many":
                quiz.notes.append((name, "gives part marks for a partly right answer"))
                if key.accepted:
                    quiz.notes.append((name, "takes its key alone, not the answers you accepted"))
        items.append(Item(name, kind, key.points, variants))
    return items


def _choice(key: Key) -> Variant:
    """Each option carries its letter, so an explanation that names one survives shuffling."""
    answers = []
    for letter, option in zip(key.form.letters, key.options, strict=True):
        right, why = option.right, option.why
        if key.form.kind == "one" and not right:
            marked = mark(key, letter)
            if marked.status == "passed":  # the instructor has accepted it too
                right, why = True, marked.why
        answers.append(Answer(right, with_latex(why), with_latex(f"**{letter}.** {option.text}")))
    how = "\n\nChoose all that apply." * (key.form.kind == "many")
    return Variant(with_latex(key.prompt + how), answers)


def _combined(key: Key) -> Variant:
    """Neither system marks checkboxes all or nothing, so a student picks one set of letters."""
    letters = key.form.letters
    sets = (", ".join(c) for n in range(len(letters)) for c in combinations(letters, n + 1))
    answers = [Answer(mark(key, chosen).status == "passed", text=chosen) for chosen in sets]
    text = f"{key.prompt}\n\n{listed_options(key)}\n\nChoose the line with all that apply."
    return Variant(with_latex(text), answers, with_latex(option_reasons(key)))


def _unit(key: Key, variants: list[int], wanted: int, places: int) -> tuple[int, list[int]]:
    """The mildest power of ten at which enough variants outlast rounding, and those variants."""

    def usable(power: int) -> list[int]:
        def fits(value: float) -> bool:
            size = abs(value) * 10.0**power
            return not value or (size * (key.rtol or 0.01) >= 10.0**-places and size < _LARGEST)

        return [v for v in variants if all(map(fits, right_values(key, v)))][:wanted]

    best = 0
    for power in sorted(range(-300, 301, 3), key=abs):
        if len(usable(best)) >= min(wanted, len(variants) / 2):
            break
        best = max(best, power, key=lambda power: len(usable(power)))
    if not usable(best):
        raise UserError(f"The answers of {key.form.name} are too far apart in size to export.")
    return best, usable(best)


def _number(key: Key, variant: int, power: int) -> Variant:
    def answer(value: float, right: bool, why: str = "") -> Answer:
        feedback, scale = with_latex(fill(why, key.numbers[variant])), 10.0**power
        return Answer(right, feedback, value=value * scale, margin=margin(value, key.rtol) * scale)

    answers = [answer(value, True) for value in right_values(key, variant)]
    for (_, why), value in zip(key.slips, key.values[variant][1:], strict=True):
        if math.isfinite(value * 10.0**power) and mark(key, value, variant).status == "failed":
            answers.append(answer(value, False, why))
    how = f"Give a decimal number, {key.precision}."
    if power:
        how = f"**Multiply your answer by $10^{{{power}}}$.** {how}"
    text = f"{prompt(key, variant)}\n\n{how}"
    return Variant(with_latex(text), answers, with_latex(fill(key.why, key.numbers[variant])))
