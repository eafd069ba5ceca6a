"""Scores at many levels of noise, against the closed forms of a Gaussian."""

import numpy as np
import pytest

import partition_reference as ref
from partition_grader.authoring.shipped import noise_levels
from partition_lab.data import shipped


def standard_score(y, sigma):
    return -y / (1 + sigma**2)


def test_mode_shares_count_empty_modes():
    x, centres = np.array([[0.0], [1], [2], [9]]), np.array([[0.0], [5], [20]])
    assert ref.mode_shares(x, centres).tolist() == [0.75, 0.25, 0]


def test_each_level_takes_steps_of_its_own_size():
    rng, start = np.random.default_rng(0), np.full((100_000, 1), 10.0)
    x = ref.annealed_langevin(start, lambda x, _: -x, np.array([2.0, 1.0]), 0.1, 1, rng)
    assert (x.mean(), x.var()) == pytest.approx((10 * 0.6 * 0.9, 0.8 * 0.9**2 + 0.2), abs=0.015)


def test_the_sliced_loss_is_the_fisher_divergence_less_a_constant():
    x, v = np.random.default_rng(0).normal(size=(2, 400_000, 2))
    A = np.array([[2.0, 0.5], [0.5, 0.7]])
    divergence, constant = np.sum((A - np.eye(2)) ** 2) / 2, 1
    assert ref.sliced_loss(-x @ A, v, -v @ A) == pytest.approx(divergence - constant, abs=0.03)


@pytest.mark.parametrize("sigma", [0.1, 3.0])
def test_the_denoising_loss_of_no_score_and_of_the_true_one(sigma):
    x, *noise = np.random.default_rng(0).normal(size=(3, 50_000, 2))
    for score, loss in [(lambda y, _: 0 * y, 1), (standard_score, 1 / (1 + sigma**2))]:
        found = ref.denoising_loss(x, np.array(noise), score, np.full(2, sigma))
        assert found == pytest.approx(loss, rel=0.02)


def test_diffusion_steps_shrink_a_gaussian_to_the_data_and_one_step_gives_the_clean_mean():
    y, sigmas = np.array([[5.0]]), np.linspace(2, 0, 2001)
    assert ref.diffusion_step(y, standard_score, 2, 0) == pytest.approx(1)
    for levels in zip(sigmas, sigmas[1:], strict=False):
        y = ref.diffusion_step(y, standard_score, *levels)
    assert y == pytest.approx(5 / 5**0.5, rel=1e-3)


def test_the_shipped_networks_are_those_that_their_recipe_makes():
    saved = shipped("noise_levels")
    for name, array in noise_levels.build().items():
        assert saved[name] == pytest.approx(array, abs=1e-4)
