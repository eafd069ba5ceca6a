"""The handout, in a real kernel in which nothing of ours is installed."""

import shutil
import subprocess
import sys
import zipfile

import nbclient
import nbformat
import pytest
from jupyter_client import AsyncKernelManager

from tests.course.helpers import new_course
from tests.lms.bare import lend_libraries
from tests.lms.classroom import LESSON, NOTEBOOK, WRITTEN_LESSON, run
from tests.running import text_of

COLAB = """
import shutil, sys, types
for name in "google", "google.colab", "google.colab.files":
    sys.modules[name] = types.ModuleType(name)
sys.modules["google.colab.files"].upload = lambda: shutil.copy({!r}, ".")
"""
ANSWER = "def normalize(scores):\n    return scores / scores.sum()\ncheck('normalize')"


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    course = new_course(tmp_path_factory.getbasetemp())
    run("handout", "--course", course.root)
    made = sorted(path.name for path in (course.root / "handouts").iterdir())
    assert made == [f"{LESSON}.zip", f"{WRITTEN_LESSON}.zip"]
    return course.root / "handouts" / f"{LESSON}.zip"


@pytest.fixture(scope="module")
def start(handout, tmp_path_factory):
    """Run the notebook's first cell, and then an answer and its check."""
    venv = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    lend_libraries(venv)
    released = nbformat.reads(zipfile.ZipFile(handout).read(NOTEBOOK).decode(), 4)
    first = next(cell.source for cell in released.cells if cell.cell_type == "code")

    def start(folder, before=""):
        manager = AsyncKernelManager(kernel_name="python3")
        manager.kernel_spec.argv[0] = str(venv / "bin/python")
        cells = [nbformat.v4.new_code_cell(source) for source in (before, first, ANSWER)]
        client = nbclient.NotebookClient(nbformat.v4.new_notebook(cells=cells), manager)
        client.allow_errors = True
        return client.execute(cwd=str(folder), cleanup_kc=True).cells[1:]

    return start


def passes(cells):
    failed = any(output.output_type == "error" for cell in cells for output in cell.outputs)
    return not failed and "✓ normalize" in text_of(cells[1]) and "practice" in text_of(cells[1])


def test_it_holds_the_notebook_and_the_helper_and_no_answer(handout):
    archive = zipfile.ZipFile(handout)
    assert {name.split("/")[0] for name in archive.namelist()} == {NOTEBOOK, "partition_lab"}
    notebook = archive.read(NOTEBOOK).decode()
    assert "YOUR CODE HERE" in notebook
    assert "SOLUTION" not in notebook and "hidden_test" not in notebook


def test_unzipped(handout, start, tmp_path):
    zipfile.ZipFile(shutil.copy(handout, tmp_path)).extractall(tmp_path)
    newer = tmp_path / "partition_lab/data.py"
    newer.write_text("# newer than the zip")
    assert passes(start(tmp_path))
    assert newer.read_text() == "# newer than the zip"


def test_beside_the_zip_as_a_browser_renames_it(handout, start, tmp_path):
    shutil.copy(handout, tmp_path / f"{LESSON} (1).zip")
    (tmp_path / NOTEBOOK).write_text("my answers")
    assert passes(start(tmp_path))
    assert (tmp_path / NOTEBOOK).read_text() == "my answers"


def test_alone_it_says_what_to_do(start, tmp_path):
    error = next(out for out in start(tmp_path)[0].outputs if out.output_type == "error")
    assert f"Put {LESSON}.zip" in error.evalue


@pytest.mark.parametrize("slash", ["/", "\\"])
def test_zipped_again_with_a_top_folder(handout, start, tmp_path, slash):
    old = zipfile.ZipFile(handout)
    with zipfile.ZipFile(tmp_path / f"{LESSON} 2.zip", "w") as new:
        for name in old.namelist():
            new.writestr(f"{LESSON}/{name}".replace("/", slash), old.read(name))
        new.writestr(f"__MACOSX/{LESSON}/partition_lab/practice/._normalize.cases", "junk")
    assert passes(start(tmp_path))
    assert not list(tmp_path.rglob("._*"))


def test_on_colab_beside_another_lessons_helper(handout, start, tmp_path):
    other = shutil.copy(handout.with_stem(WRITTEN_LESSON), tmp_path)
    zipfile.ZipFile(other).extractall(tmp_path)
    assert "came with another lesson" in text_of(start(tmp_path)[1])
    assert passes(start(tmp_path, COLAB.format(str(handout))))


def test_on_colab_it_asks_for_the_zip(handout, start, tmp_path):
    cells = start(tmp_path, COLAB.format(str(handout)))
    assert f"Choose {LESSON}.zip" in text_of(cells[0]) and passes(cells)
