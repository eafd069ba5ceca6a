import importlib.util
import json
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from partition_grader.errors import UserError
from partition_grader.language_models.measuring import measure_model
from partition_lab.vocabulary import profile_table, real_models
from partition_lab.vocabulary.difficulty import profile
from tests.needs import need
from tests.running import partition_lab


def test_a_model_that_can_be_done_by_hand():
    p = np.array([0.6, 0.25, 0.1, 0.045, 0.005])
    found = profile("toy", np.log([p, p]) + [[1000.0], [-3.0]], 0.5, 0.25)
    assert_allclose(found.log_z, [1000, -3])
    assert found.words_holding.tolist() == [[1, 1], [3, 3], [4, 4]]
    assert_allclose(found.error_fitted, 0, atol=1e-9)  # the proposal is p itself
    # The mean absolute value of a normal error is sqrt(2 / pi) of its standard deviation.
    expected = np.sqrt(2 / np.pi * (5 * p @ p - 1) / np.array([50, 500, 5000]))
    assert_allclose(found.error_uniform, expected, rtol=0.3)


def test_the_figures_that_the_lessons_quote():
    small, large = real_models()
    assert (small.words, large.words) == (50_257, 250_002)
    assert large.time_share > 0.5
    assert np.median(large.words_holding[2]) == pytest.approx(10, abs=0.5)
    assert [round(100 * model.error_fitted[1]) for model in (small, large)] == [19, 31]
    assert all(7 < model.log_z.std() < 13 for model in (small, large))
    assert max(map(len, profile_table([small, large]).splitlines())) <= 80


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(UserError, match=r"\.\[models\]"):
        measure_model("distilbert/distilgpt2")


@pytest.mark.slow
def test_distilgpt2_gives_the_shipped_measurements(tmp_path):
    need(importlib.util.find_spec("transformers"), "the models extra")
    command = "demo", "vocabulary", "--json", "--plot", "p.png", "--model", "distilbert/distilgpt2"
    done = partition_lab(*command, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    found, shipped = json.loads(done.stdout), real_models()[0]
    assert_allclose(found["log_z"], shipped.log_z, atol=0.01)
    assert_allclose(found["error_fitted"], shipped.error_fitted, rtol=0.2)
    assert found["weight_share"] == pytest.approx(50_257 * 768 / 81_912_576)
    assert 0.1 < found["time_share"] < 0.9
    assert (tmp_path / "p.png").stat().st_size > 10_000
    with pytest.raises(UserError, match="cannot be loaded"):
        measure_model(str(tmp_path))
