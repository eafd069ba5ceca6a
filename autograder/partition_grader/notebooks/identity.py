"""Which lesson a notebook is, by what is in it. Its file name says nothing."""

import re
from collections.abc import Collection, Mapping

from partition_grader.notebooks.metadata import Notebook

_CHECKED = re.compile(r"""^check\(["'](\w+)["']\)""", re.MULTILINE)
_DEFINED = re.compile(r"^(?:[ \t]*def +(\w+) *\(|(\w+) *=(?!=))", re.MULTILINE)
_OWN_ZIP = re.compile(r"Put (.+)\.zip or its partition_lab folder")  # in a lesson's first cell


def which_lesson(notebook: Notebook, lessons: Mapping[str, Collection[str]]) -> str | None:
    """`lessons` gives the names of each one's exercises and questions. None if it is none of them.

    Lessons may share exercises, so the one that fits best wins. Of equals, the first does.
    """
    text = _text(notebook)
    claim, checked = _claim(notebook, text), checked_names(notebook)
    present = checked | {function or variable for function, variable in _DEFINED.findall(text)}
    items = checked | (present & {name for names in lessons.values() for name in names})

    def fit(lesson: str) -> float:
        names = set(lessons[lesson])
        shared = len(names & items)
        likeness = shared / max(1, len(names | items))
        if lesson == claim:
            return likeness + 0.5
        is_plausible = likeness > 0.5 if claim else shared >= len(checked - names)
        return likeness * is_plausible

    best = max(lessons, key=fit, default=None)
    return best if best is not None and fit(best) else None


def is_handout(notebook: Notebook) -> bool:
    """Whether it began as some lesson, and is not a file of loose answers."""
    return bool(_claim(notebook, _text(notebook)) or checked_names(notebook))


def checked_names(notebook: Notebook) -> set[str]:
    return set(_CHECKED.findall(_text(notebook)))


def _text(notebook: Notebook) -> str:
    return "\n".join(cell["source"] for cell in notebook["cells"])


def _claim(notebook: Notebook, text: str) -> str:
    """The lesson that its metadata names, or else its first cell."""
    ours = notebook["metadata"].get("partition_lab")
    if isinstance(ours, dict) and isinstance(ours.get("lesson"), str):
        return str(ours["lesson"])
    return found[1] if (found := _OWN_ZIP.search(text)) else ""
