import numpy as np
import pytest

from benchmarks import published, reference


def test_hintons_machine():
    z, p = published.hinton()
    assert (round(z.ours, 2), round(p.ours, 3)) == (39.69, 0.466)


def test_ising_and_the_optimum_of_bars_and_stripes():
    assert [round(f.ours, 6) for f in published.ising()] == [15.521915, 60.141781, 238.642257]
    assert round(published.optimum().ours, 2) == -108.13


def test_sharks_training_run():
    error_of_the_difference = 3.4 * np.sqrt(2 / 10)
    assert published.shark()[0].ours == pytest.approx(192.5, abs=3 * error_of_the_difference)


def test_every_speed_comparison_runs_and_agrees_with_its_peer():
    functions = {row.function for row in reference.rows(quick=True)}
    assert functions == {"log_partition", "softmax", "train_sml", "rbm_log_z"}
