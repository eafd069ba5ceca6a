import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp, softmax
from sklearn.neural_network import BernoulliRBM

import partition_reference as ref
from partition_lab.vocabulary.measuring import peak_bytes
from tests.reference import brute_force as brute

pytestmark = pytest.mark.filterwarnings("error")
shapes = pytest.mark.parametrize("shape", [(1, 1), (4, 3), (2, 5)])


@shapes
@pytest.mark.parametrize("scale", [0, 1.5, 1e4])
def test_agrees_with_enumeration(shape, scale):
    W, b, c = brute.random_rbm(*shape, scale)
    table, v, h = brute.rbm_table(W, b, c), brute.states(len(b)), brute.states(len(c))
    joint, h_given_v, v_given_h = softmax(table), softmax(table, axis=1), softmax(table.T, axis=1)
    data = brute.random_rows(6, len(b))
    assert ref.rbm_log_z(W, b, c) == pytest.approx(logsumexp(table), rel=1e-12)
    assert ref.rbm_log_likelihood(data, W, b, c) == pytest.approx(brute.log_likelihood(data, table))
    pairs = [
        (ref.free_energy(v, W, b, c), -logsumexp(table, axis=1)),
        (ref.hidden_probabilities(v, W, c), h_given_v @ h),
        (ref.visible_probabilities(h, W, b), v_given_h @ v),
        (ref.rbm_visible_law(W, b, c), joint.sum(axis=1)),
        (ref.gibbs_transition(W, b, c), h_given_v @ v_given_h),
    ]
    brute.assert_parts_close(*zip(*pairs, strict=True))
    means = v.T @ joint @ h, joint.sum(axis=1) @ v, joint.sum(axis=0) @ h
    brute.assert_parts_close(ref.rbm_log_z_gradient(W, b, c), means)


@shapes
def test_gradient_agrees_with_finite_differences(shape):
    model, data = brute.random_rbm(*shape), brute.random_rows(6, shape[0])
    expected = brute.finite_differences(
        lambda *moved: brute.log_likelihood(data, brute.rbm_table(*moved)), model
    )
    brute.assert_parts_close(ref.rbm_log_likelihood_gradient(data, *model), expected)


def test_agrees_with_scikit_learn():
    data = brute.random_rows(40, 30)
    peer = BernoulliRBM(7, random_state=0).fit(data)
    W, b, c = peer.components_.T, peer.intercept_visible_, peer.intercept_hidden_
    assert_allclose(ref.hidden_probabilities(data, W, c), peer.transform(data))
    assert_allclose(ref.free_energy(data, W, b, c), peer._free_energy(data))


def test_gibbs_step_has_the_law_of_scikit_learns():
    W, b, c = brute.random_rbm(3, 2)
    peer = BernoulliRBM(2, random_state=0)
    peer.components_, peer.intercept_visible_, peer.intercept_hidden_ = W.T, b, c
    v, law = np.tile([1.0, 1, 0], (40_000, 1)), ref.gibbs_transition(W, b, c)[0b110]
    for samples in (peer.gibbs(v), ref.gibbs_step(v, W, b, c, np.random.default_rng(0))):
        assert_allclose(brute.frequencies(samples), law, atol=0.01)


@pytest.mark.parametrize("transposed", [False, True])
def test_real_sizes_are_summed_in_blocks(transposed):
    W, b, c = brute.random_rbm(784, 11, scale=0.2)
    h = brute.states(11)
    log_p_tilde = h @ c + np.logaddexp(0, h @ W.T + b).sum(axis=1)
    model = (W.T, c, b) if transposed else (W, b, c)
    assert ref.rbm_log_z(*model) == pytest.approx(logsumexp(log_p_tilde), rel=1e-13)
    assert_allclose(
        ref.rbm_log_z_gradient(*model)[1 if transposed else 2], softmax(log_p_tilde) @ h
    )
    assert peak_bytes(lambda: ref.rbm_log_z(*model)) < 3e6


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3000, 2)])
def test_zero_parameters_give_every_state_the_score_one(shape):
    assert ref.rbm_log_z(*brute.random_rbm(*shape, 0)) == pytest.approx(sum(shape) * np.log(2))


def test_two_large_layers_are_refused():
    with pytest.raises(ValueError, match=r"2\^256 states"):
        ref.rbm_log_z(*brute.random_rbm(784, 256))
