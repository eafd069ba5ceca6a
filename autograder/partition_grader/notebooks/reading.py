"""Read a notebook or a script as students really save it."""

import importlib.util
import json
import re
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from partition_grader.errors import UserError

if TYPE_CHECKING:
    from nbformat import NotebookNode

MAX_BYTES = 100_000_000
MAX_CELLS = 10_000
MAX_DEPTH = 50
MAX_OUTPUT = 2_000  # characters of text kept from one output
MAX_OUTPUTS = 20  # outputs kept from one cell
NOTEBOOK_ENDINGS = (".ipynb", ".ipynb.json", ".ipynb.txt")  # the last two as browsers save them

_ID = re.compile(r"[a-zA-Z0-9_-]{1,64}")
# Where VS Code, Spyder, Jupytext and nbconvert start a cell, unless a block goes on below.
_CELL_MARK = re.compile(r"^# ?(?:%%(?: .*)?|In\[[ \d]*\]:)[ \t]*\n(?!\n*[ \t]+\S)", re.MULTILINE)
_AUTHORED_DEMO = re.compile(r'^# %% demo="(.*)"$', re.MULTILINE)  # as a lesson's source has it
# Colab's "Download .py" comments out the whole of a cell that starts with a cell magic.
_COLAB_CELL = re.compile(r"^# Commented out IPython magic .*\n(# %%.*\n?(?:#.*\n?)*)", re.MULTILINE)
_COMMENTED_DEMO = re.compile(r"\A\s*# (?=%%demo\b)")


def read_notebook(path: Path | str) -> "NotebookNode":
    """The notebook in format 4.5, with unique cell ids and only its short text outputs."""
    from nbformat import from_dict  # slow to import, and `code_cells` does without

    as_text = json.dumps(read_plainly(Path(path)), ensure_ascii=False)
    return from_dict(json.loads(_text(as_text)))  # `_text` mends the metadata too


def code_cells(source: Path | str | Mapping[str, Any]) -> list[str]:
    """The text of each code cell of a notebook, or of a notebook or Python file."""
    if not isinstance(source, Mapping):
        path = Path(source)
        if path.suffix.lower() == ".py":
            return _script_cells(path)
        source = read_plainly(path)
    return [_text(cell["source"]) for cell in source["cells"] if cell["cell_type"] == "code"]


def _bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UserError(f"{path.name} is not a regular file.")
        if status.st_size > MAX_BYTES:
            raise UserError(
                f"{path.name} is over the size limit of {MAX_BYTES // 10**6} MB. "
                "Clear its outputs and save it again."
            )
        return path.read_bytes()
    except FileNotFoundError:
        raise UserError(f"{path.name} does not exist.") from None
    except OSError as error:
        raise UserError(f"{path.name} cannot be read: {error.strerror}.") from None


def _script_cells(path: Path) -> list[str]:
    try:
        text = importlib.util.decode_source(_bytes(path))
    except (SyntaxError, UnicodeError):
        raise UserError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    text = _COLAB_CELL.sub(lambda m: f"# %%\n{_uncommented(m[1])}\n# %%\n", text)
    text = _AUTHORED_DEMO.sub(r"# %%\n%%demo \1", text)
    return [_COMMENTED_DEMO.sub("", cell) for cell in _CELL_MARK.split(text) if cell.strip()]


def _uncommented(lines: str) -> str:
    return re.sub(r"^# ?", "", lines, flags=re.MULTILINE)


def _json(path: Path) -> Any:
    data = _bytes(path)
    if not data or data.isspace():
        raise UserError(f"{path.name} is empty.")
    try:
        return json.loads(data, strict=False)
    except RecursionError:
        raise UserError(f"{path.name} is nested too deeply to be a notebook.") from None
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith("{"):
            raise UserError(f"{path.name} is not a notebook: it is not JSON.") from None
        cause = "holds a merge conflict" if "\n<<<<<<< " in error.doc else "is truncated or damaged"
        raise UserError(f"{path.name} {cause}: its JSON breaks at line {error.lineno}.") from None
    except ValueError:
        raise UserError(f"{path.name} is truncated or not a notebook: not UTF-8 JSON.") from None


def read_plainly(path: Path) -> dict[str, Any]:
    """As `read_notebook`, in plain dicts: nbformat takes most of a second to import."""
    raw = _dict(_json(path))
    cells = raw.get("cells")
    if cells is None and "worksheets" in raw:  # format 3
        cells = [c for sheet in _list(raw["worksheets"]) for c in _list(_dict(sheet).get("cells"))]
    if not isinstance(cells, list):
        raise UserError(f"{path.name} is not a notebook: it has no list of cells.")
    if len(cells) > MAX_CELLS:
        raise UserError(f"{path.name} is over the limit of {MAX_CELLS:,} cells.")
    metadata = _dict(raw.get("metadata"))
    metadata.pop("widgets", None)  # saved widget state: heavy, and Colab's is invalid
    cells = [_cell(cell) for cell in cells if isinstance(cell, dict)]
    if _too_deep([metadata, *(cell["metadata"] for cell in cells)]):
        raise UserError(f"{path.name} is nested too deeply: over {MAX_DEPTH} levels of metadata.")
    _make_ids_unique(cells)
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _cell(raw: dict[str, Any]) -> dict[str, Any]:
    kind = raw.get("cell_type", "code")
    cell = {
        "cell_type": kind if kind in ("code", "raw") else "markdown",
        "id": _text(raw.get("id")),
        "metadata": _dict(raw.get("metadata")),
        "source": _text(raw.get("source", raw.get("input"))).replace("\r\n", "\n"),
    }
    if kind != "code":
        pasted = {
            name: {mime: _text(data) for mime, data in _dict(bundle).items()}
            for name, bundle in _dict(raw.get("attachments")).items()
        }
        return cell | ({"attachments": pasted} if pasted else {})
    count = raw.get("execution_count")
    outputs = (_output(_dict(output)) for output in _list(raw.get("outputs"))[:MAX_OUTPUTS])
    return cell | {
        "execution_count": count if type(count) is int and count >= 0 else None,
        "outputs": [output for output in outputs if output],
    }


def _output(raw: dict[str, Any]) -> dict[str, Any] | None:
    kind = raw.get("output_type")
    if kind == "stream":
        name = "stderr" if raw.get("name") == "stderr" else "stdout"
        return {"output_type": kind, "name": name, "text": _text(raw.get("text"))[:MAX_OUTPUT]}
    if kind == "error":
        said = {key: _text(raw.get(key))[:MAX_OUTPUT] for key in ("ename", "evalue")}
        return {"output_type": kind, "traceback": [], **said}
    text = _text(_dict(raw.get("data")).get("text/plain"))[:MAX_OUTPUT]
    if not text:
        return None
    output = {"output_type": "display_data", "data": {"text/plain": text}, "metadata": {}}
    if kind == "execute_result":
        return output | {"output_type": kind, "execution_count": None}
    return output


def _make_ids_unique(cells: list[dict[str, Any]]) -> None:
    taken = {cell["id"] for cell in cells}
    spare = (f"cell-{n}" for n in range(2 * len(cells)) if f"cell-{n}" not in taken)
    seen = set()
    for cell in cells:
        if cell["id"] in seen or not _ID.fullmatch(cell["id"]):
            cell["id"] = next(spare)
        seen.add(cell["id"])


def _too_deep(level: list[Any]) -> bool:
    for _ in range(MAX_DEPTH):
        level = [x for item in level for x in (_list(item) or _dict(item).values())]
        if not level:
            return False
    return True


def _text(value: object) -> str:
    if isinstance(value, list):
        value = "".join(line for line in value if isinstance(line, str))
    # Half an emoji is valid JSON, but can be neither compiled nor saved.
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
