import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

import partition_reference as ref
from tests.reference import brute_force as brute

HINTON = np.array([[0.0, 0, 2, 0], [0, 0, 0, 1], [2, 0, 0, -1], [0, 1, -1, 0]]), np.zeros(4)


def test_energy_agrees_with_a_sum_over_pairs():
    W, b = brute.random_machine(5)
    energies = ref.boltzmann_energy(brute.states(5), W, b)
    assert_allclose(energies, -brute.machine_table(W, b, 5).ravel())


@pytest.mark.parametrize("clamped", range(5))
def test_clamped_means_agree_with_enumeration(clamped):
    (W, b), v = brute.random_machine(4), np.array([1.0, 0, 1, 1])[:clamped]
    p = softmax(brute.machine_table(W, b, clamped)[brute.row_of([0, *v])])
    states = [np.concatenate([v, h]) for h in brute.states(4 - clamped)]
    expected = np.tensordot(p, [np.outer(s, s) for s in states], 1), p @ states
    brute.assert_parts_close(ref.clamped_means(v, W, b), expected)


def test_the_figures_worked_by_hand():
    on = np.ones(2)
    assert ref.clamped_means(on, *HINTON)[0][0, 2] == pytest.approx(0.799, abs=5e-4)
    free = ref.clamped_means(on[:0], *HINTON)[0]
    assert (free[0, 2], free[0, 1]) == pytest.approx((0.627, 0.466), abs=5e-4)
    dW, db = ref.boltzmann_gradient(on[None], *HINTON)
    assert (dW[0, 2], db[0]) == pytest.approx((0.172, 0.229), abs=5e-4)
    dw = ref.chain_gradient(np.array([[1.0, -1]]), np.array([0.0, 1]))
    assert_allclose(dw, [-0.762, 0], atol=5e-4)


@pytest.mark.parametrize("links", [1, 2, 5])
def test_chain_gradient_agrees_with_finite_differences(links):
    s, ends = 2 * brute.states(links + 1) - 1, 2 * brute.random_rows(7, 2) - 1
    w = np.random.default_rng(links).normal(0, 1.5, links)

    def log_likelihood(w):
        p = softmax(s[:, 1:] * s[:, :-1] @ w)
        return np.mean([np.log(p[(s[:, [0, -1]] == row).all(1)].sum()) for row in ends])

    (expected,) = brute.finite_differences(log_likelihood, [w])
    assert_allclose(ref.chain_gradient(ends, w), expected, atol=1e-7)


@pytest.mark.parametrize("w3", [-2, -0.1, 0.1, 2])
def test_the_middle_weight_sets_the_sign_of_the_first_gradient(w3):
    dw = ref.chain_gradient(np.array([[1.0, -1], [-1, 1]]), np.array([1, 1, w3, 1, 1]))
    assert np.sign(dw[0]) == -np.sign(w3)
