"""Other Python environments, which uv fills from the package index."""

import os
import shutil
import subprocess
import sys

import nbclient
from jupyter_client import AsyncKernelManager

from partition_grader.lessons.assembling import source_notebook
from partition_grader.lessons.helper import copy_helper
from partition_grader.lessons.markers import released_source
from tests.needs import need
from tests.running import text_of

UV = sys.executable, "-m", "uv"
ENV = os.environ | {"UV_PYTHON_DOWNLOADS": "never", "UV_NO_PROGRESS": "1"}


def run(*command, cwd=None, env=ENV):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    need("error sending request" not in done.stderr, f"the package index: {done.stderr}")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def new_environment(folder, version, *install):
    """Its Python, which is of that version if this machine has it."""
    found = subprocess.run([*UV, "python", "find", version], env=ENV, capture_output=True)
    run(*UV, "venv", "--python", sys.executable if found.returncode else version, folder)
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    run(*UV, "pip", "install", "--python", python, *install)
    return python


def assert_a_solved_handout_runs(python, lesson, folder):
    """With only its zip beside it, every check passes and every demo draws."""
    copy_helper(folder / "handout", lesson.exercises + lesson.questions)
    shutil.make_archive(folder / lesson.name, "zip", folder / "handout")
    notebook = source_notebook(lesson)
    for cell in notebook.cells:
        cell.source = released_source(cell) if cell.id.startswith("test_") else cell.source
    manager = AsyncKernelManager(kernel_name="python3")
    manager.kernel_spec.argv[0] = str(python)
    nbclient.NotebookClient(notebook, manager).execute(cwd=str(folder), cleanup_kc=True)

    cells = {cell.id: cell for cell in notebook.cells}
    for name in lesson.exercises:
        assert f"✓ {name}" in text_of(cells[f"test_{name}"])
    outputs = [o for c in notebook.cells if c.source.startswith("%%demo") for o in c.outputs]
    assert [o.text for o in outputs if "This demo" in o.get("text", "")] == []
    assert [o.text for o in outputs if o.get("name") == "stderr"] == []
    assert any("image/png" in output.get("data", {}) for output in outputs)
    return outputs
