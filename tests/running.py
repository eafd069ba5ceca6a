"""Run the real command and real kernels."""

import io
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from unittest.mock import patch

import nbclient
import nbformat
import pytest

from partition_grader.cli import main


def partition_lab(*args, cwd=None):
    command = [sys.executable, "-m", "partition_grader", *map(str, args)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")


def in_process(*args, cwd="."):
    """The same command, without the cost of a new Python."""
    out, err = io.StringIO(), io.StringIO()
    with (
        chdir(cwd),
        patch("sys.argv", ["partition-lab", *map(str, args)]),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return subprocess.CompletedProcess(args, ended.value.code, out.getvalue(), err.getvalue())


def execute(notebook, folder):
    """Run All, in a real kernel. A cell that raises fails the test."""
    if isinstance(notebook, list):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(x) for x in notebook])
    resources = {"metadata": {"path": str(folder)}}
    return nbclient.NotebookClient(notebook, kernel_name="python3", resources=resources).execute()


def text_of(cell):
    outputs = cell.get("outputs", [])
    return "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def edit(path, **sources):
    """Replace the text of cells, by their ids."""
    notebook = nbformat.read(path, 4)
    cells = {cell.id: cell for cell in notebook.cells}
    for cell_id, source in sources.items():
        cells[cell_id].source = source
    nbformat.write(notebook, path)
