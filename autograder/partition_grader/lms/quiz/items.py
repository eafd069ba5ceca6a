"""A question as an LMS takes it. All its text is HTML, with LaTeX between \\( and \\)."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring


@dataclass(frozen=True)
class Answer:
    right: bool
    feedback: str = ""
    text: str = ""  # of an option
    value: float = 0.0  # of a number
    margin: float = 0.0


@dataclass(frozen=True)
class Variant:
    text: str
    answers: Sequence[Answer] = ()  # of a number, the right ones come first
    explanation: str = ""  # for every student, afterwards
    guide: str = ""  # for markers alone


@dataclass(frozen=True)
class Item:
    name: str
    kind: Literal["number", "one", "many", "written"]
    points: float
    variants: Sequence[Variant]

    def title(self, index: int) -> str:
        return self.name if len(self.variants) == 1 else f"{self.name} {index + 1}"


def decimal(number: float) -> str:
    """With a point and no exponent, and without the last digits of rounding error."""
    digits = format(Decimal(f"{number + 0.0:.15g}"), "f")
    return digits if "." in digits else f"{digits}.0"


def put(parent: Element, path: str, text: str = "", /, **attributes: str) -> Element:
    """Add new elements, as in "a/b", each inside the one before. The last gets the rest."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def as_xml(root: Element) -> bytes:
    indent(root)
    return bytes(tostring(root, "UTF-8", xml_declaration=True))
