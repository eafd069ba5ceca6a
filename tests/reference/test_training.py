import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

import partition_reference as ref
from partition_lab.data import bars_and_stripes
from tests.reference import brute_force as brute

pytestmark = pytest.mark.filterwarnings("error")

W = np.array([[4.0, -3], [3, 4], [-4, 2]])  # strong, so that the chain mixes slowly
MODEL = W, -W.sum(axis=1) / 2, np.array([-0.5, -2.5])
DATA = np.tile([[1.0, 1, 0], [1, 0, 0]], (20_000, 1))
TABLE, V, H = brute.rbm_table(*MODEL), brute.states(3), brute.states(2)


def law_after(start, k):
    return start @ np.linalg.matrix_power(softmax(TABLE, axis=1) @ softmax(TABLE.T, axis=1), k)


def expected_gradient(start, k):
    joint = (brute.frequencies(DATA) - law_after(start, k))[:, None] * softmax(TABLE, axis=1)
    return V.T @ joint @ H, joint.sum(axis=1) @ V, joint.sum(axis=0) @ H


@pytest.mark.parametrize("k", [1, 3])
def test_each_gradient_has_its_exact_mean(k):
    rng, chains = np.random.default_rng(0), np.tile([0.0, 0, 1], (30_000, 1))
    sml, moved = ref.sml_gradient(DATA, chains, *MODEL, k, rng)
    for gradient, start in [
        (ref.cd_gradient(DATA, *MODEL, k, rng), brute.frequencies(DATA)),
        (ref.naive_mcmc_gradient(DATA, *MODEL, k, rng), np.full(8, 1 / 8)),
        (sml, brute.frequencies(chains)),
    ]:
        brute.assert_parts_close(gradient, expected_gradient(start, k), atol=0.01)
    assert_allclose(brute.frequencies(moved), law_after(brute.frequencies(chains), k), atol=0.01)
    brute.assert_parts_close(sml, expected_gradient(brute.frequencies(moved), 0), atol=1e-10)


def test_train_sml_is_repeated_sml_gradient():
    data, start = brute.random_rows(5, 3), brute.random_rows(7, 3, seed=1)
    rng, model, chains = np.random.default_rng(0), MODEL, start
    for _ in range(4):
        gradient, chains = ref.sml_gradient(data, chains, *model, 2, rng)
        model = [p + 0.3 * d for p, d in zip(model, gradient, strict=True)]
    ours, our_chains = ref.train_sml(data, start, *MODEL, 2, 0.3, 4, np.random.default_rng(0))
    brute.assert_parts_close(ours, model, atol=1e-12)
    assert_array_equal(our_chains, chains)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_train_sml_learns_in_the_precision_it_is_given(dtype):
    data, rng = bars_and_stripes().astype(bool), np.random.default_rng(0)
    start = [p.astype(dtype) for p in brute.random_rbm(16, 12, scale=0.3)]
    model, chains = ref.train_sml(data, data, *start, 1, np.float64(0.1), 2000, rng)
    assert {x.dtype for x in (*model, chains)} == {np.dtype(dtype)}
    assert ref.rbm_log_likelihood(data, *model) > -6.5  # chance is -11.1


def test_extreme_weights_give_finite_gradients():
    model = brute.random_rbm(3, 2, scale=1e6)
    gradient = ref.cd_gradient(V, *model, 2, np.random.default_rng(0))
    assert all(np.abs(part).max() <= 1 for part in gradient)
