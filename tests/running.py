"""Run the real command and real kernels."""

import subprocess
import sys

import nbclient
import nbformat


def partition_lab(*args, cwd=None):
    command = [sys.executable, "-m", "partition_grader", *map(str, args)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")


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
