import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp, softmax

import partition_reference as ref
from tests.reference import brute_force as brute

pytestmark = pytest.mark.filterwarnings("error")
HINTON = np.array([[0.0, 0, 2, 0], [0, 0, 0, 1], [2, 0, 0, -1], [0, 1, -1, 0]]), np.zeros(4)


@pytest.mark.parametrize("scale", [1.5, 1e4])
def test_scores_and_log_z(scale):
    W, b = brute.random_machine(5, scale)
    scores = brute.machine_table(W, b, 5).ravel()
    assert_allclose(ref.boltzmann_log_p_tilde(brute.states(5), W, b), scores)
    assert ref.boltzmann_log_z(W, b) == pytest.approx(logsumexp(scores))


@pytest.mark.parametrize("visible", [1, 3, 4])
@pytest.mark.parametrize("scale", [1.5, 300])
def test_gradient_agrees_with_finite_differences(visible, scale):
    model, data = brute.random_machine(4, scale), brute.random_rows(7, visible)
    lower, db = brute.finite_differences(  # the table reads each pair once, below the diagonal
        lambda W, b: brute.log_likelihood(data, brute.machine_table(W, b, visible)), model
    )
    gradient = ref.boltzmann_gradient(data, *model)
    brute.assert_parts_close(gradient, (lower + lower.T, db))
    assert_array_equal(gradient[0], gradient[0].T)


def test_a_sweep_updates_one_unit_after_another():
    W, b = brute.random_machine(4)
    p, T = softmax(brute.machine_table(W, b, 4).ravel()), np.eye(16)
    for bit in (8, 4, 2, 1):
        allowed = p * (np.arange(16)[:, None] | bit == np.arange(16) | bit)
        T = T @ (allowed / allowed.sum(axis=1, keepdims=True))
    assert_allclose(ref.boltzmann_sweep_transition(W, b), T)
    start = np.tile([0, 1, 1, 0], (40_000, 1))
    samples = ref.boltzmann_gibbs_sweep(start, W, b, np.random.default_rng(0))
    assert_allclose(brute.frequencies(samples), T[0b0110], atol=0.01)


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_kaufmans_formula_agrees_with_enumeration(size):
    s = 2 * brute.states(size**2).reshape(-1, size, size) - 1
    bonds = (s * (np.roll(s, 1, axis=1) + np.roll(s, 1, axis=2))).sum(axis=(1, 2))
    couplings = [0, 1e-9, 0.2, 0.44, ref.CRITICAL_COUPLING, 0.441, 1, 1e4]
    for K in couplings + ([] if size % 2 else [-0.3, -2]):
        assert ref.ising_log_z(size, K) == pytest.approx(logsumexp(K * bonds), rel=1e-12)


def test_a_large_torus_approaches_onsagers_limit():
    catalan = 0.915965594177219
    per_spin = ref.ising_log_z(2000, ref.CRITICAL_COUPLING) / 2000**2
    assert per_spin == pytest.approx(np.log(2) / 2 + 2 * catalan / np.pi, rel=1e-6)


@pytest.mark.parametrize(("size", "coupling"), [(0, 1), (3, -1)])
def test_kaufmans_formula_refuses_what_it_does_not_cover(size, coupling):
    with pytest.raises(ValueError, match="size"):
        ref.ising_log_z(size, coupling)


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
