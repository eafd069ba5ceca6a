import numpy as np
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax
from scipy.stats import chisquare

import partition_reference as ref
from tests.reference import brute_force as brute


def test_log_linear_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    theta, features, data = rng.normal(size=3), rng.normal(size=(5, 3)), np.array([4, 0, 4, 1])
    slope = approx_fprime(theta, lambda t: log_softmax(features @ t)[data].mean())
    np.testing.assert_allclose(ref.log_linear_gradient(theta, features, data), slope, atol=1e-6)


def test_fantasy_particles_follow_the_law_found_by_listing_both_layers():
    model = brute.random_rbm(3, 2, scale=1)
    particles = ref.fantasy_particles(*model, 20_000, np.random.default_rng(1))
    law = softmax(brute.rbm_table(*model)).sum(axis=1)
    assert chisquare(20_000 * brute.frequencies(particles), 20_000 * law).pvalue > 0.001


def test_monte_carlo_gradient_averages_to_the_exact_one():
    W, b, c = brute.random_rbm(3, 2, scale=1)
    v = np.array([[1.0, 0, 1], [0, 1, 1]])
    each = [ref.monte_carlo_gradient(v, x[None], W, c) for x in ref.all_states(3)]
    exact = ref.rbm_log_likelihood_gradient(v, W, b, c)
    for estimates, part in zip(zip(*each, strict=True), exact, strict=True):
        mean = np.average(estimates, axis=0, weights=ref.rbm_visible_law(W, b, c))
        np.testing.assert_allclose(mean, part)
