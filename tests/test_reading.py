import json
import os
import subprocess
import sys

import nbformat
import pytest

from partition_grader.errors import UserError
from partition_grader.notebooks.reading import MAX_BYTES, MAX_OUTPUT, code_cells, read_notebook

CODE = "def f(x):\n    return x  # σ"


def notebook(*extra, **fields):
    cell = {"cell_type": "code", "source": CODE, "metadata": {}, "outputs": []} | fields
    text = {"cell_type": "markdown", "source": "Why?", "metadata": {}}
    return {"cells": [text, cell, *extra], "metadata": {}, "nbformat": 4, "nbformat_minor": 0}


def saved(tmp_path, content, name="work.ipynb"):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / name


ODD = {
    "byte-order mark": json.dumps(notebook(), ensure_ascii=False).encode("utf-8-sig"),
    "UTF-16": json.dumps(notebook()).encode("utf-16"),
    "lines": notebook(source=CODE.replace("\n", "\r\n").splitlines(keepends=True)),
    "nulls": notebook(None, metadata=None, outputs=None, id=None, execution_count="1"),
    "same ids": notebook(*[{"cell_type": "raw", "id": "cell-0"}] * 2, id="cell-0"),
    "bad id": notebook(id="a b"),
    "Colab": notebook(outputs=[{"output_type": "stream", "text": ["a"], "metadata": {}}, 3])
    | {"metadata": {"widgets": {"application/vnd.jupyter.widget-state+json": {}}}},
    "no version": {"cells": notebook()["cells"]},
    "format 3": {
        "nbformat": 3,
        "worksheets": [{"cells": [{"cell_type": "heading"}, {"cell_type": "code", "input": CODE}]}],
    },
}


@pytest.mark.parametrize("kind", ODD)
def test_odd_notebooks_read_as_valid_ones(tmp_path, kind):
    path = saved(tmp_path, ODD[kind])
    read = read_notebook(path)
    assert nbformat.validator.isvalid(read)
    assert len({cell.id for cell in read.cells}) == len(read.cells)
    assert code_cells(path) == code_cells(read) == [CODE]


def test_only_short_text_outputs_are_kept(tmp_path):
    outputs = [
        {"output_type": "display_data", "data": {"image/png": "A" * 10**6}},
        {"output_type": "execute_result", "data": {"text/html": "<b>", "text/plain": ["0.", "4"]}},
        {"output_type": "stream", "name": "stdout", "text": "x" * 10**6},
    ]
    read = read_notebook(saved(tmp_path, notebook(outputs=outputs)))
    result, stream = read.cells[1].outputs
    assert result.data == {"text/plain": "0.4"}
    assert stream.text == "x" * MAX_OUTPUT
    assert nbformat.validator.isvalid(read)


def test_half_an_emoji_does_no_harm(tmp_path):
    path = saved(tmp_path, notebook(source="# \ud83d", metadata={"a": "\ud83d"}))
    assert code_cells(path) == ["# ?"]
    assert nbformat.writes(read_notebook(path)).encode()


REFUSED = {
    "is empty": " \n",
    "truncated or damaged": json.dumps(notebook())[:-30],
    "merge conflict": '{\n<<<<<<< HEAD\n"cells": []}',
    "not JSON": "<!DOCTYPE html>",
    "not UTF-8": b"PK\x03\x04\xff\xfe",
    "no list of cells": [1, 2],
    "too deeply to be": "[" * 200_000,
    "levels of metadata": notebook(metadata=json.loads('{"a":' * 200 + "1" + "}" * 200)),
    "10,000 cells": {"cells": [{}] * 10_001},
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_file_and_the_cause(tmp_path, cause):
    with pytest.raises(UserError, match=f"^work.ipynb .*{cause}"):
        read_notebook(saved(tmp_path, REFUSED[cause]))


def test_what_is_not_a_fit_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.ipynb").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    causes = {"huge.ipynb": "100 MB", "gone.py": "does not exist", ".": "not a regular file"}
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.ipynb")
        causes["pipe.ipynb"] = "not a regular file"
    for name, cause in causes.items():
        with pytest.raises(UserError, match=cause):
            code_cells(tmp_path / name)


@pytest.mark.parametrize("mark", ["# %%", "#%% A title", "# In[ ]:", "# In[12]:  "])
def test_exported_scripts_fall_back_into_cells(tmp_path, mark):
    text = f"{mark}\n{CODE}\n{mark}\n\n# %%demo f\nf = 1\n{mark}\ndef g():\n{mark}\n    pass\n"
    path = saved(tmp_path, text.replace("\n", "\r\n").encode("utf-8-sig"), "work.PY")
    assert code_cells(path) == [CODE + "\n", "%%demo f\nf = 1\n", f"def g():\n{mark}\n    pass\n"]


def test_demos_are_known_in_a_lessons_source(tmp_path):
    path = saved(tmp_path, 'a = 1\n# %% demo="f g"\nf(1)\n', "lesson.py")
    assert code_cells(path) == ["a = 1\n", "%%demo f g\nf(1)\n"]


def test_a_script_in_another_encoding_is_refused_clearly(tmp_path):
    with pytest.raises(UserError, match="Save it as UTF-8"):
        code_cells(saved(tmp_path, CODE.encode("utf-16"), "work.py"))


def test_code_cells_does_without_nbformat(tmp_path):
    script = "import sys; from partition_grader.notebooks.reading import code_cells; "
    script += "code_cells(sys.argv[1]); print('nbformat' in sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script, saved(tmp_path, notebook())])
    assert output.strip() == b"False"
