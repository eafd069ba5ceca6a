import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter

import partition_reference as ref
from partition_lab import tug

WIDGET = "application/vnd.jupyter.widget-view+json"
SHOW = """
from partition_lab.tug import tug_of_war
from partition_reference import log_linear_gradient, log_z_gradient
tug_of_war(log_linear_gradient, log_z_gradient)
"""
HIDE_WIDGETS = "import sys; sys.modules['ipywidgets'] = None"
FIND_CONTROLS = """
import gc, ipywidgets
play, step, data = next(x for x in gc.get_objects() if type(x) is ipywidgets.HBox).children
"""


def pictures(cell):
    return [o.data["image/png"] for o in cell.outputs if "image/png" in o.get("data", {})]


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """One kernel's notebook, and the first cell's pictures after each cell has run."""
    sources = [SHOW, FIND_CONTROLS + "play.value = 4", "data.index = 1", HIDE_WIDGETS + SHOW]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    seen = []
    NotebookClient(
        notebook,
        timeout=120,
        store_widget_state=False,  # as JupyterLab saves by default
        resources={"metadata": {"path": tmp_path_factory.mktemp("tug")}},
        on_cell_executed=lambda **_: seen.append(pictures(notebook.cells[0])),
    ).execute()
    return notebook, seen


def test_each_control_redraws_the_one_picture(session):
    notebook, seen = session
    assert WIDGET in notebook.cells[0].outputs[0].data
    assert [len(shown) for shown in seen] == [1, 1, 1, 1]
    assert len({shown[0] for shown in seen[:3]}) == 3
    assert notebook.cells[1].outputs == notebook.cells[2].outputs == []


def test_without_ipywidgets_the_same_picture_stands_still(session):
    notebook, seen = session
    note, _ = notebook.cells[3].outputs
    assert "still picture" in note.text
    assert pictures(notebook.cells[3]) == seen[0]


def test_a_saved_notebook_converts_with_its_last_picture(session):
    notebook, seen = session
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(
        nbformat.v4.new_notebook(cells=notebook.cells[:1])
    )
    assert seen[-1][0].strip() in page
    assert "still picture" in page


@pytest.mark.parametrize("counts", tug.COUNTS.values(), ids=list(tug.COUNTS))
def test_both_models_come_to_rest_but_only_the_free_one_equals_the_data(counts):
    free, limited = (
        tug.train(ref.log_linear_gradient, ref.log_z_gradient, features, counts)
        for features in tug.FEATURES.values()
    )
    for run in (free, limited):
        assert np.abs(run.gradient[-1]).max() < 1e-3
        np.testing.assert_allclose(run.up[-1], run.shares)
    np.testing.assert_allclose(free.down[-1], free.shares, atol=1e-3)
    assert np.abs(limited.down[-1] - limited.shares).max() > 0.02


def test_the_students_own_gradient_drives_it():
    def downhill(*args):
        return list(-ref.log_linear_gradient(*args))

    run = tug.train(downhill, ref.log_z_gradient, np.eye(9), tug.COUNTS["one spike"])
    assert run.down[-1][np.argmax(run.shares)] < 1e-6
