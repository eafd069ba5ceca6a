import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

import partition_reference as ref
from partition_lab.couplings import as_machine, fit_couplings
from partition_lab.data import shipped
from tests.reference import brute_force as brute

pytestmark = pytest.mark.filterwarnings("error")


def by_table(x, W, b, blocks):
    table = brute.machine_table(W, b, len(b)).reshape((2,) * len(b))
    logs = sum(table - logsumexp(table, tuple(block), keepdims=True) for block in blocks)
    return logs[tuple(x.astype(int).T)].mean()


def test_table_conditional_is_a_ratio_of_probabilities():
    table = np.random.default_rng(0).random((2, 4, 3))
    joint = table.sum(2) / table.sum()
    assert_allclose(ref.table_conditional(table, 2), joint[:, 2] / joint[:, 2].sum())


@pytest.mark.parametrize("scale", [1.5, 1e4])
def test_pseudo_log_likelihood_agrees_with_enumeration(scale):
    x, model = brute.random_rows(7, 4), brute.random_machine(4, scale)
    expected = by_table(x, *model, [[0], [1], [2], [3]])
    assert ref.pseudo_log_likelihood(x, *model) == pytest.approx(expected)


@pytest.mark.parametrize("scale", [1.5, 1e4])
@pytest.mark.parametrize("blocks", [[[2]], [[3, 0], [0, 1]], [[0, 1, 2, 3]]])
def test_blocks_agree_with_enumeration(blocks, scale):
    x, model = brute.random_rows(7, 4), brute.random_machine(4, scale)
    value = ref.block_pseudo_log_likelihood(x, *model, np.array(blocks))
    assert value == pytest.approx(by_table(x, *model, blocks))


def test_gradient_agrees_with_finite_differences():
    x, model = brute.random_rows(7, 4), brute.random_machine(4)
    lower, db = brute.finite_differences(  # the table reads each pair once, below the diagonal
        lambda W, b: by_table(x, W, b, [[0], [1], [2], [3]]), model
    )
    brute.assert_parts_close(ref.pseudo_gradient(x, *model), (lower + lower.T, db))


def test_the_figures_worked_by_hand():
    case = np.array([[1.0, 0]]), np.array([[0.0, 2], [2, 0]]), np.array([-1.0, -1])
    joint = ref.block_pseudo_log_likelihood(*case, np.array([[0, 1]]))
    assert (ref.pseudo_log_likelihood(*case), joint) == pytest.approx((-2.627, -2.006), abs=5e-4)
    dW, db = ref.pseudo_gradient(*case)
    assert_allclose([dW[0, 1], *db], [-0.731, 0.731, -0.731], atol=5e-4)


def test_spins_and_units_give_the_same_distribution():
    J, fields = brute.random_machine(4)
    s = 2 * brute.states(4) - 1
    expected = softmax(np.einsum("ri,ij,rj->r", s, J, s) / 2 + s @ fields)
    assert_allclose(softmax(brute.machine_table(*as_machine(J, fields), 4).ravel()), expected)


def test_fit_couplings_reaches_the_maximum_that_scipy_finds():
    x, upper = shipped("spin_glasses")["x"][:250].astype(float), np.triu_indices(16, 1)

    def loss(theta):
        W = np.zeros((16, 16))
        W[upper] = theta[16:]
        dW, db = ref.pseudo_gradient(x, W + W.T, theta[:16])
        return -ref.pseudo_log_likelihood(x, W + W.T, theta[:16]), -np.append(db, dW[upper])

    best = minimize(loss, np.zeros(136), jac=True, method="L-BFGS-B", tol=1e-13).x
    assert_allclose(fit_couplings(ref.pseudo_gradient, x)[upper], best[16:] / 4, atol=2e-3)


def test_the_shipped_fit_is_where_the_exact_gradient_vanishes():
    glass = shipped("spin_glasses")
    x, J = glass["x"].astype(float), glass["ml_J"][-1]

    def loss(b):  # only the couplings are shipped, so find the biases that go with them
        scores = ref.boltzmann_log_p_tilde(x, 4 * J, b)
        _, db = ref.boltzmann_gradient(x, 4 * J, b)
        return ref.boltzmann_log_z(4 * J, b) - scores.mean(), -db

    b = minimize(loss, as_machine(J)[1], jac=True, method="L-BFGS-B", tol=1e-9).x
    assert np.abs(ref.boltzmann_gradient(x, 4 * J, b)[0]).max() < 1e-4


def test_pseudolikelihood_recovers_the_large_grid():
    glass = shipped("spin_glasses")
    fit = fit_couplings(ref.pseudo_gradient, glass["large_x"])
    assert np.array_equal(np.sign(fit) * (np.abs(fit) >= 0.2), np.sign(glass["large_J"]))
