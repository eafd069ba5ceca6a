"""The lines of nbgrader_config.py that point nbgrader at course/plugin.py."""

import json
from pathlib import Path

from partition_grader.course.config import CONFIG, Course
from partition_grader.errors import UserError

_PLUGIN = "partition_grader.course.plugin"
_REQUIRED = {
    "GenerateAssignment.exporter_class": f"{_PLUGIN}.Release",
    "Autograde.exporter_class": f"{_PLUGIN}.Grade",
}
_FIRST = _REQUIRED | {"ExportApp.plugin_class": f"{_PLUGIN}.Export"}
_LATER: dict[str, object] = {  # the first courses lack these
    "GenerateFeedback.exporter_class": f"{_PLUGIN}.FeedbackPage",
    "TemplateExporter.preprocessors": [f"{_PLUGIN}.Formgrade"],
    "ExchangeFactory.release_feedback": f"{_PLUGIN}.ReleaseFeedback",
}


def require_room(course: Course) -> None:
    """A course that sets one of the others keeps its own."""
    for name, ours in _REQUIRED.items():
        theirs = _setting(course, name)
        if theirs is not None and not _extends(course, theirs, ours):
            raise UserError(
                f"This course sets c.{name}, which Partition Lab needs. "
                f"Derive your class from {ours}, and run this again."
            )


def add_hooks(course: Course, path: Path) -> None:
    _append(course, path, {**_FIRST, **_LATER})


def add_later_hooks(course: Course) -> None:
    """For a course that an earlier version set up, unless its lines were taken out."""
    path = course.root / CONFIG
    if path.is_file() and _setting(course, "Autograde.exporter_class") is not None:
        _append(course, path, _LATER)


def _append(course: Course, path: Path, hooks: dict[str, object]) -> None:
    written = path.read_text(encoding="utf-8", errors="replace").splitlines()
    unset = (name for name in hooks if _setting(course, name) is None)
    lines = (f"c.{name} = {json.dumps(hooks[name])}" for name in unset)
    if missing := [line for line in lines if line not in written]:
        append_lines(path, ["# Partition Lab. Other assignments grade as before.", *missing])


def append_lines(path: Path, lines: list[str]) -> None:
    with path.open("a", encoding="utf-8") as file:  # what is there stays, byte for byte
        file.write("\n".join(["\n", *lines, ""]))


def _setting(course: Course, name: str) -> object:
    section, trait = name.split(".")
    return course.config[section].get(trait)


def _extends(course: Course, theirs: object, ours: str) -> bool:
    if theirs == ours:
        return True
    from traitlets.utils.importstring import import_item

    course.allow_imports()
    found = import_item(theirs) if isinstance(theirs, str) else theirs
    return isinstance(found, type) and issubclass(found, import_item(ours))
