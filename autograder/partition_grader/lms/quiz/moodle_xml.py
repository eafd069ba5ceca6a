"""Questions as Moodle XML, for a course's question bank."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from partition_grader.errors import UserError
from partition_grader.lms.quiz.items import Item, Variant, as_xml, decimal, put

PLACES = 12  # Moodle widens every margin by 1e-14

_TYPES = {"number": "numerical", "one": "multichoice", "many": "multichoice", "written": "essay"}
_MOST_RIGHT = 10  # Moodle has no grade of an eleventh


def question_bank(title: str, items: Sequence[Item]) -> bytes:
    """Each question has a category of its own, from which a quiz can draw a variant."""
    root = Element("quiz")
    for item in items:
        path = f"$course$/top/{title}/{item.name}"
        put(put(root, "question", type="category"), "category/text", path)
        for index, variant in enumerate(item.variants):
            node = put(root, "question", type=_TYPES[item.kind])
            put(node, "name/text", item.title(index))
            _html(node, "questiontext", variant.text)
            _html(node, "generalfeedback", variant.explanation)
            put(node, "defaultgrade", decimal(item.points))
            if item.kind == "written":
                put(node, "responseformat", "editor")
                _html(node, "graderinfo", variant.guide)
            elif item.kind == "number":
                _numbers(node, variant)
            else:
                _options(node, item, variant)
    return as_xml(root)


def _numbers(node: Element, variant: Variant) -> None:
    for answer in variant.answers:  # the first that fits counts
        entry = put(node, "answer", fraction="100" if answer.right else "0")
        put(entry, "text", decimal(answer.value))
        put(entry, "tolerance", decimal(answer.margin))
        _html(entry, "feedback", answer.feedback)


def _options(node: Element, item: Item, variant: Variant) -> None:
    many, rights = item.kind == "many", sum(answer.right for answer in variant.answers)
    if many and rights > _MOST_RIGHT:
        raise UserError(f"{item.name} has over {_MOST_RIGHT} right options, too many for Moodle.")
    put(node, "single", "false" if many else "true")
    put(node, "shuffleanswers", "0")
    put(node, "answernumbering", "none")
    right, wrong = (f"{100 / rights:.7g}", "-100") if many else ("100", "0")
    for answer in variant.answers:
        entry = put(node, "answer", fraction=right if answer.right else wrong, format="html")
        put(entry, "text", answer.text)
        _html(entry, "feedback", answer.feedback)


def _html(parent: Element, tag: str, html: str) -> None:
    put(put(parent, tag, format="html"), "text", html)
