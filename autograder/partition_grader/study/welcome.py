"""The welcome page of a learner's folder. Our cells are renewed, and theirs are kept."""

import hashlib
from pathlib import Path
from typing import Any

import nbformat
from nbformat import from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from partition_grader.files import write_text
from partition_grader.lessons.assembling import KERNEL, as_text
from partition_grader.lessons.catalog import SOLUTIONS
from partition_grader.study.folder import put_aside
from partition_grader.study.progress import table

WELCOME = "00_welcome.ipynb"
_PROGRESS = "from partition_lab import progress; progress()"
_FIRST_PAGE = "28e904c290fadc23"
"""The digest of the one cell of the first release's page, which did not record its own."""


def renew(folder: Path) -> None:
    path = folder / WELCOME
    above, below = (SOLUTIONS / "welcome.md").read_text(encoding="utf-8").split("\nPROGRESS\n")
    progress = new_output("display_data", table(folder))
    ours = [
        new_markdown_cell(above.strip(), id="welcome"),
        new_code_cell(_PROGRESS, id="progress", outputs=[progress]),
        new_markdown_cell(below.strip(), id="commands"),
    ]
    digests = [_digest(cell) for cell in ours]
    page = new_notebook(cells=ours, metadata={"kernelspec": KERNEL})
    try:
        old = nbformat.reads(path.read_text("utf-8-sig"), 4) if path.exists() else new_notebook()
        known = {_FIRST_PAGE, *digests, *old.metadata.get("partition_lab", {}).get("welcome", ())}
        theirs = [cell for cell in old.cells if _digest(cell) not in known]
    except Exception:  # nbformat has many ways to refuse a damaged file
        put_aside(path)
    else:
        page.metadata.update(old.metadata)
        page.cells += [from_dict(cell | {"id": f"own-{at}"}) for at, cell in enumerate(theirs)]
    page.metadata["partition_lab"] = {"welcome": digests}
    write_text(path, as_text(page))


def _digest(cell: Any) -> str:
    return hashlib.sha256(cell["source"].strip().encode()).hexdigest()[:16]
