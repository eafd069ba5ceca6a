"""What a student saw and wrote in a notebook's quiz cells."""

import re
from collections.abc import Sequence

from partition_grader.notebooks.metadata import Cell
from partition_grader.questions import Key

WRITTEN_STUB = "YOUR ANSWER HERE"


def variant_shown(cells: Sequence[Cell], key: Key) -> tuple[int, str] | None:
    """The set of numbers in the notebook's saved output, and the id that it was drawn for."""
    caption = re.compile(rf"^Set (\d{{1,9}}) of {key.form.name}, for the id (.+)$", re.MULTILINE)
    texts = ("".join(out.get("text", "")) for cell in cells for out in cell.get("outputs", ()))
    shown = [(int(m[1]), m[2].strip()) for text in texts for m in caption.finditer(text)]
    return next((s for s in reversed(shown) if s[0] == key.form.variant_for(s[1])), None)


def written_label(name: str) -> str:
    return f"**Your answer to `{name}`:**"


def written_answer(cells: Sequence[Cell], name: str) -> str:
    """A written answer's text, even if an editor has dropped the cell's id and metadata.

    It is whatever stands between the question and its check, or else in the answer's own cell.
    """
    texts = ["".join(cell["source"]) for cell in cells]
    label = written_label(name)
    own = [
        i
        for i, cell in enumerate(cells)
        if label in texts[i]
        or name in (cell.get("id"), cell.get("metadata", {}).get("nbgrader", {}).get("grade_id"))
    ]
    prompt = next((i for i, text in enumerate(texts) if f"**Question `{name}`**" in text), None)
    check = next((i for i, text in enumerate(texts) if f'check("{name}")' in text), None)
    between = range(prompt + 1, check) if prompt is not None and check is not None else ()
    found = (
        texts[i].replace(label, "").replace(WRITTEN_STUB, "") for i in sorted({*own, *between})
    )
    return "\n\n".join(dict.fromkeys(text.strip() for text in found if text.strip()))
