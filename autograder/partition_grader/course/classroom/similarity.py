"""The code that was judged, laid out for a similarity checker such as JPlag, Moss or Dolos."""

import ast
import contextlib
import warnings
from collections.abc import Iterable
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.exports.outcome import Outcome
from partition_grader.course.exports.shown_items import shown_items
from partition_grader.course.grades.final import standings
from partition_grader.errors import UserError
from partition_grader.files import write_text
from partition_grader.grading.scheme import Scheme
from partition_grader.notebooks.metadata import grade_id
from partition_grader.progress import counted


def write_code(course: Course, lesson: str, folder: Path) -> Outcome:
    """submissions/STUDENT/LESSON.py for each student, and the blank as base/LESSON.py."""
    written, programs, file = Outcome(), {}, f"{lesson}.py"
    for student, standing in counted("Reading code", standings(course, lesson).items()):
        items = shown_items(course, lesson, standing).values()
        answered = (i for i in items if i.kind == "exercise" and i.status != "unanswered")
        if program := _joined(item.code for item in answered):
            programs[student] = program
            written.notes += [(student, standing.problem)] if standing.problem else []
        else:
            written.left.append((student, standing.problem or "No exercise was answered."))
    if not programs:
        why = "{}: {}".format(*written.left[0]) if written.left else "Nobody has handed it in."
        raise UserError(f"No code has been graded in {lesson}. {why}")

    for earlier in (folder / "submissions").glob("*/"):
        if earlier.name not in programs and (earlier / file).is_file():
            (earlier / file).unlink()
            with contextlib.suppress(OSError):  # it holds something else
                earlier.rmdir()
    for student, program in counted("Writing", programs.items()):
        write_text(folder / "submissions" / student / file, program)
    scheme = Scheme(course.scheme(lesson))
    blanks = (cell["source"] for cell in scheme.cells if grade_id(cell) in scheme.exercises)
    write_text(folder / "base" / file, _joined([scheme.setup, *blanks]))
    written.count = len(programs)
    return written


def _joined(sources: Iterable[str]) -> str:
    """A helper or an import that several answers share stands once."""
    pieces = dict.fromkeys(piece for source in sources for piece in _statements(source) if piece)
    return "\n\n\n".join(pieces).encode(errors="replace").decode() + "\n" * bool(pieces)


def _statements(source: str) -> list[str]:
    """Each with the comments above it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ends = [node.end_lineno for node in ast.parse(source).body]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        ends = []
    lines, cuts = source.split("\n"), [0, *ends[:-1], None]
    return ["\n".join(lines[a:b]).strip("\n") for a, b in zip(cuts, cuts[1:], strict=False)]
