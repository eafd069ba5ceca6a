"""Who handed a file in, from the name that Canvas or Moodle gives it in a download."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

Lms = Literal["canvas", "moodle"]

ANONYMOUS = "anon_"

_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<key>\d{1,18}))?_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?", re.S
)
_FILE = r"_(?:(?P<upload>\d{1,18})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_CANVAS = (
    re.compile(r"(?P<name>)(?P<late>LATE_)?(?P<key>anon_[A-Za-z0-9]{5})" + _FILE, re.S),
    re.compile(r"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<key>\d{1,18})" + _FILE, re.S),
    re.compile(r"(?P<name>)(?P<late>LATE_)?(?P<key>anon_[A-Za-z0-9]+)" + _FILE, re.S),
)


@dataclass(frozen=True)
class Sender:
    lms: Lms
    key: str  # Canvas's user id, or Moodle's participant number for this one assignment
    name: str
    late: bool = False
    other: str = ""  # the user id by the other reading, where a Canvas name has two


@dataclass(frozen=True)
class Label:
    sender: Sender
    path: PurePosixPath  # as the student named it
    upload: int = 0  # Canvas's attachment id, which grows with time

    def shifted(self) -> "Label | None":
        """`mon_1_50_90_a` is "90_a" from user 1, or else "a" from user 50 of the group mon_1."""
        sender, match = self.sender, re.fullmatch(r"([1-9]\d{0,17})_(.+)", str(self.path), re.S)
        if not (match and self.upload and sender.key.isdigit()) or sender.late:
            return None
        name = f"{sender.name}_{sender.key}"
        other = Sender("canvas", str(self.upload), name, other=sender.key)
        return Label(other, PurePosixPath(match[2]), int(match[1]))


def read_label(path: PurePosixPath) -> Label | None:
    """Folders around the download's own names are passed over: zipping it again adds one."""
    for read in (_moodle, _canvas):
        for index, part in enumerate(path.parts):
            if label := read(part, path.parts[index + 1 :]):
                return label
    return None


def _moodle(part: str, below: tuple[str, ...]) -> Label | None:
    match = _MOODLE.fullmatch(part)
    if not match or not (match["file"] or below):
        return None
    sender = Sender("moodle", match["key"] or "0", match["name"].strip())
    return Label(sender, PurePosixPath(match["file"] or "", *below))


def _canvas(part: str, below: tuple[str, ...]) -> Label | None:
    match = next(filter(None, (pattern.fullmatch(part) for pattern in _CANVAS)), None)
    if not match or below:
        return None
    sender = Sender("canvas", match["key"], match["name"], bool(match["late"]))
    return Label(sender, PurePosixPath(match["file"] or match["entry"]), int(match["upload"] or 0))


def words(text: str) -> list[str]:
    """The words of a name or a title, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return re.findall(r"[^\W_]+", plain)


def fold(text: str) -> str:
    return "".join(words(text))


def spellings(name: str) -> set[str]:
    """Folded, with each of its words first: Canvas calls Ann Lee "leeann"."""
    parts = words(name)
    return {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}
