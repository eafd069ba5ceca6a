import numpy as np
import pytest

import partition_reference as ref
from partition_lab.data import bars_and_stripes, digits
from partition_lab.scoring import couple, exact_log_likelihood
from tests.reference import brute_force as brute

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("visible", [1, 4, 6])
@pytest.mark.parametrize("density", [0, 0.4, 1])
@pytest.mark.parametrize("scale", [1.5, 1e4])
def test_any_pairwise_model_agrees_with_enumeration(visible, density, scale):
    J, bias = brute.random_machine(6, scale)
    kept = np.triu(np.random.default_rng(1).random((6, 6)) < density)
    J, data = J * (kept | kept.T), brute.random_rows(5, visible)
    expected = brute.log_likelihood(data, brute.machine_table(J, bias, visible))
    assert exact_log_likelihood(data, J, bias) == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize(
    ("load", "hidden"), [(digits, 16), (bars_and_stripes, 16), (bars_and_stripes, 200)]
)
def test_rbms_of_real_size(load, hidden):
    data = load()
    model = brute.random_rbm(data.shape[1], hidden)
    expected = ref.rbm_log_likelihood(data, *model)
    assert exact_log_likelihood(data, *couple(*model)) == pytest.approx(expected, rel=1e-12)


def test_a_model_that_blew_up_scores_nan():
    assert np.isnan(exact_log_likelihood([[1]], *couple([[np.inf]], [0], [0])))


@pytest.mark.parametrize(
    ("data", "model", "message"),
    [
        (np.ones((1, 64)), couple(*brute.random_rbm(64, 40)), r"2\^40 states"),
        (np.ones((2000, 2)), brute.random_machine(23), "too large"),
        ([[1, 0]], (np.triu(np.ones((3, 3)), 1), np.ones(3)), "symmetric"),
        ([[1, 0]], (np.eye(3), np.ones(3)), "zero diagonal"),
        ([[1, 0]], (np.zeros((3, 3)), np.ones(2)), r"\(n, n\)"),
        ([[1, -1]], brute.random_machine(3), "only 0 and 1"),
        ([1, 0], brute.random_machine(3), "rows"),
        ([[1, 0, 1, 1]], brute.random_machine(3), "at most 3 units"),
    ],
)
def test_refusals(data, model, message):
    with pytest.raises(ValueError, match=message):
        exact_log_likelihood(data, *model)


def test_couple_notices_transposed_weights():
    W, b, c = brute.random_rbm(4, 3)
    with pytest.raises(ValueError, match=r"call for \(4, 3\)"):
        couple(W.T, b, c)
