import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_digits

from partition_lab import data, plots

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def pyplot():
    matplotlib.use("agg")
    import matplotlib.pyplot as plt

    yield plt
    plt.close("all")


def test_bars_and_stripes():
    images = data.bars_and_stripes().reshape(32, 4, 4)
    assert all((x == x[0]).all() or (x.T[0] == x.T).all() for x in images)
    assert len(np.unique(images, axis=0)) == 30


def test_digits_are_scikit_learns_thresholded():
    original = load_digits()
    assert_array_equal(data.digits(), (original.data >= 8).astype(float), strict=True)
    assert_array_equal(data.digit_labels(), original.target)
    assert (data.digits().sum(axis=0) == 0).sum() == 10


def test_shipped(tmp_path, monkeypatch):
    (tmp_path / "shipped").mkdir()
    np.savez(tmp_path / "shipped" / "curves.npz", steps=[1, 2])
    monkeypatch.setattr(data, "_HERE", tmp_path)
    assert data.shipped("curves")["steps"].tolist() == [1, 2]
    with pytest.raises(ValueError, match=r"'curve'.*\['curves'\]"):
        data.shipped("curve")


def test_matplotlib_is_not_imported_until_something_is_drawn():
    code = (
        "import sys; from partition_lab import data, plots, scoring, vocabulary;"
        "print('matplotlib' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_figures_are_opaque_and_use_our_colours(pyplot):
    with matplotlib.rc_context({"figure.facecolor": "none"}):
        fig, axes = plots.figure(1, 2, figsize=(4, 2))
    assert fig.get_facecolor() == (1, 1, 1, 1)
    assert axes[1].plot([0, 1])[0].get_color() == plots.COLOURS["blue"]


def test_tiles_puts_each_row_in_its_place(pyplot):
    rows, ax = np.arange(18).reshape(3, 6), plots.figure()[1]
    grid = plots.tiles(ax, rows, (2, 3), columns=2, vmax=17).get_array()
    assert_array_equal(grid[1:3, 5:8], rows[1].reshape(2, 3))
    assert_array_equal(grid[4:6, 1:4], rows[2].reshape(2, 3))
    assert grid.count() == 18
    with pytest.raises(ValueError, match=r"\(rows, 4\)"):
        plots.tiles(ax, rows, (2, 2))
