"""The code of a submission, in the order in which it is run."""

import re

from partition_grader.grading.scheme import Scheme
from partition_grader.notebooks.metadata import Cell, Notebook, grade_id, nbgrader_metadata
from partition_lab.engine.forms import ID_NAME

_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)


def program(notebook: Notebook, scheme: Scheme) -> list[str]:
    """The lesson's imports, then every code cell and every answer that lost its cell type."""
    names = answer_names(scheme).values()
    code = "\n".join(c["source"] for c in notebook["cells"] if c["cell_type"] == "code")
    first, rest = [scheme.setup], []
    for cell in notebook["cells"]:
        source = cell["source"]
        if cell["cell_type"] == "code":
            rest.append(source)
        elif source.strip() not in scheme.texts and (
            held := [n for n in names if binds(source, n)]
        ):
            # A draft that was switched off must not replace the answer, so it goes first.
            is_draft = any(binds(code, name) for name in held)
            (first if is_draft else rest).append(_FENCE.sub("", source))
    # With no drafts, a cell keeps the number that the student counts in an error message.
    return rest if first == rest[:1] else first + rest


def answer_names(scheme: Scheme) -> dict[str, str]:
    """For the grade_id of each code cell that students fill in, the name that it should bind."""
    ids = (grade_id(cell) for cell in scheme.cells if _is_code_answer(cell))
    return {name: ID_NAME if name == "student_id" else name for name in ids}


def binds(source: str, name: str) -> bool:
    if name not in source:
        return False
    name = re.escape(name)
    return bool(re.search(rf"^(?:[ \t]*def +{name} *\(|{name} *=(?!=))", source, re.MULTILINE))


def _is_code_answer(cell: Cell) -> bool:
    return cell["cell_type"] == "code" and bool(nbgrader_metadata(cell).get("solution"))
