from itertools import product

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from scipy.stats import chisquare

import partition_reference as ref


@pytest.fixture
def rbm():
    rng = np.random.default_rng(0)
    return rng.normal(size=(3, 2)), rng.normal(size=3), rng.normal(size=2)


def test_log_linear_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    theta, features, data = rng.normal(size=3), rng.normal(size=(5, 3)), np.array([4, 0, 4, 1])
    slope = approx_fprime(theta, lambda t: log_softmax(features @ t)[data].mean())
    np.testing.assert_allclose(ref.log_linear_gradient(theta, features, data), slope, atol=1e-6)


def test_fantasy_particles_follow_the_law_found_by_listing_both_layers(rbm):
    W, b, c = rbm
    v, h = (np.array(list(product([0, 1], repeat=n))) for n in W.shape)
    scores = np.array([sum(np.exp(x @ b + y @ c + x @ W @ y) for y in h) for x in v])
    particles = ref.fantasy_particles(W, b, c, 20_000, np.random.default_rng(1))
    counts = [np.all(particles == x, axis=1).sum() for x in v]
    assert chisquare(counts, 20_000 * scores / scores.sum()).pvalue > 0.001


def test_monte_carlo_gradient_averages_to_the_exact_one(rbm):
    W, b, c = rbm
    v = np.array([[1.0, 0, 1], [0, 1, 1]])
    each = [ref.monte_carlo_gradient(v, x[None], W, c) for x in ref.all_states(3)]
    exact = ref.rbm_log_likelihood_gradient(v, W, b, c)
    for estimates, part in zip(zip(*each, strict=True), exact, strict=True):
        mean = np.average(estimates, axis=0, weights=ref.rbm_visible_law(W, b, c))
        np.testing.assert_allclose(mean, part)
